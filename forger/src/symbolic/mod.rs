//! The world of symbols, after Carmer and Rosulek's *Linicrypt*.
//!
//! The ideal primitive answers a fresh call with a new secret, and a repeated call as it did before. A call repeats
//! an earlier one if their inputs are equal, which is a linear equation. Where the attacker's choices can solve that
//! equation, the [`Branch`] decides whether they do.

mod branches;
mod equations;
mod form;

pub use branches::{Branch, Branching};
pub use form::{Symbol, Variable};

use crate::{
    bits::Bits,
    game::{Attacker, has_duplicates},
    masks::Mask,
    plan::Plan,
    scheme::Scheme,
    world::{Block, Primitive, World},
};
use equations::Equations;
use fastrand::Rng;
use form::{Form, Origin, Segment};
use std::mem;

/// Any seed serves. A fixed one makes the search repeatable.
const SAMPLE_SEED: u64 = 1;

/// One play of the game, along one branch.
pub struct Symbolic {
    width: usize,
    segments: Vec<Segment>,
    equations: Equations,
    /// All that the primitives have been asked. A permutation's call is here twice, once for each direction.
    calls: Vec<Call>,
    /// The number of each call of the current sealing, repeats included.
    sealing_calls: Vec<usize>,
    rng: Rng,
    key: Mask,
    /// The blocks that masks are computed from, each with the random sample that stands for it.
    samples: Vec<(Symbol, Mask)>,
    strategy: Strategy,
    branch: Branch,
}

struct Call {
    /// The place in `calls` of the direction that was called. Its inverse has the same number.
    number: usize,
    primitive: Primitive,
    /// Its secrets are kept reduced, for [`Symbol::may_equal`].
    input: Symbol,
    output: Symbol,
}

/// How to play the game again: each chosen block, in terms of the blocks seen before it and of free choices.
#[derive(Default)]
pub struct Strategy {
    pub chosen: Vec<Symbol>,
    pub seen: Vec<Symbol>,
}

impl Symbolic {
    pub fn new(scheme: Scheme, plan: &Plan, branch: Branch) -> Self {
        let width = scheme.mode.width();
        let mut cuts: Vec<_> = plan.tails().chain([0, scheme.tag_bits(), width]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let mut rng = Rng::with_seed(SAMPLE_SEED);
        Self {
            width,
            segments: cuts.windows(2).map(|ends| Segment { start: ends[0], end: ends[1] }).collect(),
            equations: Equations::default(),
            calls: vec![],
            sealing_calls: vec![],
            key: Mask(Bits::random(&mut rng, width)),
            rng,
            samples: vec![],
            strategy: Strategy::default(),
            branch,
        }
    }

    /// The strategy that the equations now describe.
    pub fn strategy(&mut self) -> &Strategy {
        self.strategy.chosen.iter_mut().for_each(|block| self.equations.reduce(block));
        &self.strategy
    }

    pub fn next_branch(self) -> Option<Branch> {
        self.branch.next()
    }

    /// The place in `calls` of the call that this one repeats, if it must or if the branch decides so.
    fn find_repeat(&mut self, primitive: Primitive, input: &Symbol) -> Option<usize> {
        let is_candidate = |call: &Call| call.primitive == primitive && call.input.may_equal(input);
        let candidates: Vec<_> =
            (0..self.calls.len()).filter(|&place| is_candidate(&self.calls[place])).collect();

        let forced = candidates.iter().find(|&&place| self.are_equal(input, &self.calls[place].input));
        if let Some(&place) = forced {
            return Some(place);
        }
        let difference = |place: usize| input.xor(&self.calls[place].input);
        let repeats = candidates.into_iter().filter(|&place| self.equations.allows(difference(place)));
        let place = self.branch.pick(repeats)?;
        self.equations.demand(difference(place)).then_some(place)
    }

    /// Answers a fresh call with a new secret, and gives its place in `calls`.
    fn add_call(&mut self, primitive: Primitive, input: Symbol) -> usize {
        let number = self.calls.len();
        let output = self.unknown(Origin::Secret, self.width);
        self.calls.push(Call { number, primitive, input: input.clone(), output: output.clone() });
        if let Some(inverse) = primitive.inverse() {
            self.calls.push(Call { number, primitive: inverse, input: output, output: input });
        }
        number
    }

    fn reduce_calls(&mut self) {
        self.calls.iter_mut().for_each(|call| self.equations.reduce(&mut call.input));
    }

    /// `len` new unknown bits, and then zeros.
    fn unknown(&mut self, origin: Origin, len: usize) -> Symbol {
        let mut symbol = self.zero();
        for form in symbol.0.iter_mut().filter(|form| form.segment.end <= len) {
            form.variables.push(self.equations.new_variable(origin));
        }
        symbol
    }
}

impl World for Symbolic {
    type Block = Symbol;

    fn width(&self) -> usize {
        self.width
    }

    fn constant(&self, bits: Bits) -> Symbol {
        let form = |&segment: &Segment| Form { constant: segment.select(bits), ..Form::zero(segment) };
        Symbol(self.segments.iter().map(form).collect())
    }

    fn key(&self) -> Mask {
        self.key
    }

    fn secret(&mut self, block: &Symbol) -> Mask {
        if let Some(&(_, sample)) = self.samples.iter().find(|(earlier, _)| self.are_equal(earlier, block)) {
            return sample;
        }
        let sample = Mask(Bits::random(&mut self.rng, self.width));
        self.samples.push((block.clone(), sample));
        self.equations.define(self.masked(block, sample));
        self.reduce_calls();
        sample
    }

    fn mask(&self, mask: Mask) -> Symbol {
        let words = mask.0.bytes().as_chunks().0;
        let digest = words.iter().fold(0, |digest, &word| digest ^ u128::from_le_bytes(word));
        Symbol(self.segments.iter().map(|&segment| Form { mask: digest, ..Form::zero(segment) }).collect())
    }

    fn call(&mut self, primitive: Primitive, inputs: &[&Symbol]) -> Symbol {
        let mut input = Symbol(inputs.iter().flat_map(|block| block.0.iter().cloned()).collect());
        self.equations.reduce(&mut input);
        let place = self.find_repeat(primitive, &input).unwrap_or_else(|| self.add_call(primitive, input));
        self.sealing_calls.push(self.calls[place].number);
        self.calls[place].output.clone()
    }
}

impl Attacker for Symbolic {
    type World = Self;

    fn world(&mut self) -> &mut Self {
        self
    }

    fn choose(&mut self, len: usize) -> Symbol {
        let chosen = self.unknown(Origin::Chosen, len);
        self.strategy.chosen.push(chosen.clone());
        chosen
    }

    fn see(&mut self, block: &Symbol, len: usize) {
        let seen = self.unknown(Origin::Seen, len);
        self.equations.define(block.xor(&seen));
        self.strategy.seen.push(seen);
    }

    fn end_sealing(&mut self) -> bool {
        // What was seen has solved for some secrets.
        self.reduce_calls();
        has_duplicates(mem::take(&mut self.sealing_calls))
    }

    fn make_equal(&mut self, a: &Symbol, b: &Symbol) -> bool {
        self.equations.demand(a.xor(b))
    }

    fn are_equal(&self, a: &Symbol, b: &Symbol) -> bool {
        self.equations.is_zero(a.xor(b))
    }
}
