//! Plays a strategy on real bytes, under a key that the strategy never sees.

use crate::{
    bits::Bits,
    game::{self, Attacker, Outcome, has_duplicates},
    plan::Plan,
    real::Real,
    scheme::Scheme,
    symbolic::{Strategy, Symbol, Variable},
    world::World,
};
use fastrand::Rng;
use std::{collections::HashMap, slice};

/// Any seed serves, but for the one of the search's samples.
const REPLAY_SEED: u64 = 2;

pub fn replay(scheme: Scheme, plan: &Plan, strategy: &Strategy) -> Outcome {
    let mut rng = Rng::with_seed(REPLAY_SEED);
    let mut key = vec![0; scheme.mode.key_len()];
    rng.fill(&mut key);
    let mut real = Real::new(scheme, &key);
    real.log = Some(vec![]);
    let (chosen, seen) = (strategy.chosen.iter(), strategy.seen.iter());
    game::play(&mut Replay { real, rng, chosen, seen, values: HashMap::new() }, scheme, plan)
}

struct Replay<'a> {
    real: Real,
    rng: Rng,
    chosen: slice::Iter<'a, Symbol>,
    seen: slice::Iter<'a, Symbol>,
    /// For each variable met so far, the block that it is a segment of.
    values: HashMap<Variable, Bits>,
}

impl Attacker for Replay<'_> {
    type World = Real;

    fn world(&mut self) -> &mut Real {
        &mut self.real
    }

    fn choose(&mut self, len: usize) -> Bits {
        let width = self.real.width();
        let mut block = Bits::ZERO;
        for form in &self.chosen.next().expect("the search played the same game").0 {
            let mut sum = form.constant;
            for &variable in &form.variables {
                // A variable without a value is a free choice.
                sum =
                    sum ^ *self.values.entry(variable).or_insert_with(|| Bits::random(&mut self.rng, width));
            }
            block = block ^ form.segment.select(sum);
        }
        block.head(len)
    }

    fn see(&mut self, block: &Bits, len: usize) {
        for form in &self.seen.next().expect("the search played the same game").0 {
            self.values.extend(form.variables.iter().map(|&variable| (variable, block.head(len))));
        }
    }

    fn end_sealing(&mut self) -> bool {
        self.real.log.replace(vec![]).is_some_and(has_duplicates)
    }

    fn make_equal(&mut self, a: &Bits, b: &Bits) -> bool {
        a == b
    }

    fn are_equal(&self, a: &Bits, b: &Bits) -> bool {
        a == b
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        plan::{Length, Query, Shape},
        scheme::{Fault, Mode},
        symbolic::{Branch, Branching, Symbolic},
    };

    #[test]
    fn a_strategy_fails_once_the_fault_is_mended() {
        let query =
            |blocks| Query { nonce: 0, shape: Shape { aad: Length { blocks, tail: 0 }, ..Shape::default() } };
        let plan = Plan { sealings: vec![query(2)], forgery: query(0) };
        let sound = Scheme::new(Mode::Ocb3);
        let faulty = Scheme { fault: Some(Fault::SharedMask), ..sound };
        let mut attacker = Symbolic::new(faulty, &plan, Branch::first(Branching::Narrow));
        game::play(&mut attacker, faulty, &plan);

        let Outcome { forgery, collision } = replay(faulty, &plan, attacker.strategy());
        assert!(forgery && collision);
        let Outcome { forgery, collision } = replay(sound, &plan, attacker.strategy());
        assert!(!forgery && !collision);
    }
}
