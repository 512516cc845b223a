//! The plans that a search covers.

use crate::{
    plan::{Length, Plan, Query, Shape},
    scheme::Mode,
    symbolic::Branching,
};

/// How far a search goes. The bounds are the same for every scheme, and long enough for the known attacks.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The shapes of one sealing and a forgery.
    one_sealing: Shapes,
    /// The shapes of two sealings and a forgery.
    two_sealings: Shapes,
    /// The most whole blocks in one long string, which is either the message or the associated data.
    long_blocks: usize,
    /// The forgery of a long string has at most this many blocks, or differs from it by at most this many.
    long_distance: usize,
    long_tails: &'static [Tail],
}

/// Every shape with at most so many whole blocks, and with one of these tails.
#[derive(Clone, Copy, Debug)]
struct Shapes {
    aad_blocks: usize,
    text_blocks: usize,
    tails: &'static [Tail],
}

/// The tails that are tried, of those that make a string whole bytes.
#[derive(Clone, Copy, Debug)]
enum Tail {
    None,
    Shortest,
    Longest,
}

const ONE_TAIL: &[Tail] = &[Tail::None, Tail::Shortest];
const ALL_TAILS: &[Tail] = &[Tail::None, Tail::Shortest, Tail::Longest];

/// A part of the search.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    /// One short sealing.
    OneSealing,
    /// Two short sealings, of which the second may depend on the first.
    TwoSealings,
    /// One long sealing.
    Long,
}

impl Stage {
    /// The stages, in the order in which they are searched.
    pub const ALL: [Self; 3] = [Self::OneSealing, Self::TwoSealings, Self::Long];

    pub(crate) fn branching(self) -> Branching {
        match self {
            Self::OneSealing | Self::TwoSealings => Branching::Exhaustive,
            Self::Long => Branching::Narrow,
        }
    }
}

impl Bounds {
    /// The program's bounds.
    pub const FULL: Self = Self {
        one_sealing: Shapes { aad_blocks: 2, text_blocks: 4, tails: ALL_TAILS },
        two_sealings: Shapes { aad_blocks: 1, text_blocks: 2, tails: ONE_TAIL },
        long_blocks: 260,
        long_distance: 2,
        long_tails: ONE_TAIL,
    };

    /// The tests' bounds, which lie within the program's.
    pub const QUICK: Self = Self {
        one_sealing: Shapes { aad_blocks: 1, text_blocks: 2, tails: ALL_TAILS },
        two_sealings: Shapes { aad_blocks: 0, text_blocks: 1, tails: ONE_TAIL },
        long_distance: 1,
        long_tails: &[Tail::None],
        ..Self::FULL
    };

    /// These bounds, with long strings of at most `long_blocks` whole blocks.
    pub const fn up_to(self, long_blocks: usize) -> Self {
        Self { long_blocks, ..self }
    }

    pub(crate) fn plans(&self, mode: Mode, stage: Stage) -> Vec<Plan> {
        let mut plans = vec![];
        let mut add = |sealed: &[Shape], forged: Shape| plans.extend(with_nonces(mode, sealed, forged));
        match stage {
            Stage::OneSealing => {
                let shapes = self.one_sealing.list(mode);
                pairs(&shapes, &shapes).for_each(|(sealed, forged)| add(&[sealed], forged));
            }
            Stage::TwoSealings => {
                let shapes = self.two_sealings.list(mode);
                for (first, second) in pairs(&shapes, &shapes) {
                    shapes.iter().for_each(|&forged| add(&[first, second], forged));
                }
            }
            Stage::Long => return self.long_plans(mode),
        }
        plans
    }

    /// These keep to one nonce: a long string is there for relations among the masks of one secret.
    fn long_plans(&self, mode: Mode) -> Vec<Plan> {
        let mut plans = vec![];
        for string in [Input::Text, Input::Aad].into_iter().filter(|string| string.is_in(mode)) {
            for blocks in 0..=self.long_blocks {
                let is_near = |&forged: &usize| forged.min(forged.abs_diff(blocks)) <= self.long_distance;
                let near = (0..=blocks + self.long_distance).filter(is_near);
                let sealed = string.lengths(mode, [blocks], self.long_tails);
                let forged = string.lengths(mode, near, self.long_tails);
                let query = |length| Query { nonce: 0, shape: string.alone(length) };
                let plan = |(sealed, forged)| Plan { sealings: vec![query(sealed)], forgery: query(forged) };
                plans.extend(pairs(&sealed, &forged).map(plan));
            }
        }
        plans
    }
}

impl Shapes {
    fn list(&self, mode: Mode) -> Vec<Shape> {
        // A MAC's input takes the place of a message.
        let aad_blocks = if mode.is_mac() { self.text_blocks } else { self.aad_blocks };
        let aads = Input::Aad.lengths(mode, 0..=aad_blocks, self.tails);
        let texts = Input::Text.lengths(mode, 0..=self.text_blocks, self.tails);
        pairs(&aads, &texts).map(|(aad, text)| Shape { aad, text }).collect()
    }
}

/// One of a query's two strings.
#[derive(Clone, Copy, PartialEq)]
enum Input {
    Aad,
    Text,
}

impl Input {
    fn is_in(self, mode: Mode) -> bool {
        match self {
            Self::Aad => mode.takes_aad(),
            Self::Text => !mode.is_mac(),
        }
    }

    fn alone(self, length: Length) -> Shape {
        match self {
            Self::Aad => Shape { aad: length, ..Shape::default() },
            Self::Text => Shape { text: length, ..Shape::default() },
        }
    }

    fn lengths(self, mode: Mode, counts: impl IntoIterator<Item = usize>, tails: &[Tail]) -> Vec<Length> {
        if !self.is_in(mode) {
            return vec![Length::default()];
        }
        let width = mode.width();
        // LAE's messages are bit strings in its paper, but our associated data has its length counted in bytes.
        let needs_whole_bytes = self == Self::Aad && !mode.is_mac();
        let mut lengths = vec![];
        for blocks in counts {
            let start = blocks * width;
            for tail in tails {
                let end = match tail {
                    Tail::None if needs_whole_bytes && !start.is_multiple_of(8) => continue,
                    Tail::None => start,
                    Tail::Shortest => (start + 1).next_multiple_of(8),
                    Tail::Longest => (start + width - 1) / 8 * 8,
                };
                lengths.push(Length { blocks, tail: end - start });
            }
        }
        lengths
    }
}

/// These shapes under every pattern of nonces that the mode allows. The forgery's is a sealing's, or a fresh one.
fn with_nonces(mode: Mode, sealed: &[Shape], forged: Shape) -> Vec<Plan> {
    let has_nonce = mode.nonce_len() > 0;
    let mut patterns = vec![];
    if has_nonce {
        patterns.push((0..sealed.len() as u8).collect());
    }
    if mode.nonces_may_repeat() {
        patterns.push(vec![0; sealed.len()]);
    }
    patterns.dedup();

    let mut plans = vec![];
    for nonces in patterns {
        let sealings: Vec<_> =
            nonces.iter().zip(sealed).map(|(&nonce, &shape)| Query { nonce, shape }).collect();
        let last_nonce = nonces[nonces.len() - 1] + u8::from(has_nonce);
        let plan = |nonce| Plan { sealings: sealings.clone(), forgery: Query { nonce, shape: forged } };
        plans.extend((0..=last_nonce).map(plan));
    }
    plans
}

fn pairs<T: Copy>(firsts: &[T], seconds: &[T]) -> impl Iterator<Item = (T, T)> {
    firsts.iter().flat_map(move |&first| seconds.iter().map(move |&second| (first, second)))
}
