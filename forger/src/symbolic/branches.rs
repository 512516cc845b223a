//! A depth-first walk over the attacker's decisions. Each branch plays the game again from its start.

/// The repeats that narrow branching tries for one call. In counter mode, a call can repeat every earlier one.
const NARROW_REPEATS: usize = 2;

/// Which decisions are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branching {
    /// Each call is tried as every repeat that it can be, and as a fresh call.
    Exhaustive,
    /// Each call is tried as its first two repeats, and is fresh only if it has none. Long strings allow no more.
    Narrow,
}

/// One way through the decisions.
pub struct Branch {
    branching: Branching,
    decisions: Vec<Decision>,
    /// How many of them the current play has met.
    met: usize,
}

struct Decision {
    taken: usize,
    options: usize,
}

impl Branch {
    pub fn first(branching: Branching) -> Self {
        Self { branching, decisions: vec![], met: 0 }
    }

    /// One of the `repeats` that a call can be, or `None` for a fresh call.
    pub fn pick(&mut self, repeats: impl Iterator<Item = usize>) -> Option<usize> {
        let options: Vec<_> = match self.branching {
            Branching::Exhaustive => repeats.map(Some).chain([None]).collect(),
            Branching::Narrow => repeats.map(Some).take(NARROW_REPEATS).collect(),
        };
        if self.met == self.decisions.len() {
            self.decisions.push(Decision { taken: 0, options: options.len() });
        }
        let taken = self.decisions[self.met].taken;
        self.met += 1;
        options.get(taken).copied().flatten()
    }

    /// The branch that moves on at the last decision with an option left.
    pub fn next(mut self) -> Option<Self> {
        let last_open = self.decisions.iter().rposition(|decision| decision.taken + 1 < decision.options)?;
        self.decisions.truncate(last_open + 1);
        self.decisions[last_open].taken += 1;
        Some(Self { met: 0, ..self })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The picks of every branch, for two calls of which the first can be three repeats and the second one.
    fn walk(branching: Branching) -> Vec<[Option<usize>; 2]> {
        let mut walked = vec![];
        let mut next = Some(Branch::first(branching));
        while let Some(mut branch) = next {
            walked.push([branch.pick(0..3), branch.pick(0..1)]);
            next = branch.next();
        }
        walked
    }

    #[test]
    fn exhaustive_branching_walks_every_branch_once() {
        let expected = [Some(0), Some(1), Some(2), None].map(|first| [[first, Some(0)], [first, None]]);
        assert_eq!(walk(Branching::Exhaustive), expected.concat());
    }

    #[test]
    fn narrow_branching_walks_the_first_repeats() {
        assert_eq!(walk(Branching::Narrow), [[Some(0), Some(0)], [Some(1), Some(0)]]);
    }
}
