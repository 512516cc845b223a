//! A symbolic block: for each run of its bits, an XOR of unknowns.

use crate::{bits::Bits, world::Block};
use smallvec::SmallVec;
use std::cmp::Ordering;

/// A run of bits in a block. Blocks are cut wherever a tail or the tag ends, so short blocks are modelled exactly.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Segment {
    pub start: usize,
    pub end: usize,
}

impl Segment {
    /// `bits`, with zeros outside the segment.
    pub fn select(self, bits: Bits) -> Bits {
        bits.head(self.end) ^ bits.head(self.start)
    }
}

/// Where a variable comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The attacker picks it: plaintext, associated data, or a part of the forgery.
    Chosen,
    /// A sealing gave it out.
    Seen,
    /// The ideal primitive gave it, so it is random.
    Secret,
}

/// One segment of one unknown block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variable {
    pub origin: Origin,
    /// How many variables were made before it.
    pub index: u32,
}

/// The order in which the attacker comes to know them: by time, with the secrets after all others.
impl Ord for Variable {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.is_secret(), self.index).cmp(&(other.is_secret(), other.index))
    }
}

impl PartialOrd for Variable {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Variable {
    pub fn is_secret(&self) -> bool {
        self.origin == Origin::Secret
    }
}

/// One segment of a block: the XOR of a constant, a mask and variables.
#[derive(Clone, PartialEq, Eq)]
pub struct Form {
    pub segment: Segment,
    /// A linear digest of the mask's sample. Masks are compared whole, even in a segment of one bit.
    pub mask: u128,
    /// In rising order.
    pub variables: SmallVec<[Variable; 4]>,
    pub constant: Bits,
}

impl Form {
    pub fn zero(segment: Segment) -> Self {
        Self { segment, mask: 0, variables: SmallVec::new(), constant: Bits::ZERO }
    }

    pub fn is_zero(&self) -> bool {
        self.mask == 0 && self.variables.is_empty() && self.constant == Bits::ZERO
    }

    pub fn add(&mut self, other: &Self) {
        self.constant = self.constant ^ other.constant;
        self.mask ^= other.mask;
        for &variable in &other.variables {
            match self.variables.binary_search(&variable) {
                Ok(place) => _ = self.variables.remove(place),
                Err(place) => self.variables.insert(place, variable),
            }
        }
    }

    fn secrets(&self) -> impl Iterator<Item = &Variable> {
        self.variables.iter().rev().take_while(|variable| variable.is_secret())
    }

    /// A quick test, which two reduced forms pass if any choice makes them equal.
    fn may_equal(&self, other: &Self) -> bool {
        self.mask == other.mask
            && self.secrets().eq(other.secrets())
            && (self.variables != other.variables || self.constant == other.constant)
    }
}

/// A block, as one form for each segment. The inputs of one call are joined into one symbol.
#[derive(Clone)]
pub struct Symbol(pub Vec<Form>);

impl Symbol {
    pub fn may_equal(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| ours.may_equal(theirs))
    }
}

impl Block for Symbol {
    fn xor(&self, other: &Self) -> Self {
        let mut sum = self.clone();
        sum.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| ours.add(theirs));
        sum
    }

    fn head(&self, len: usize) -> Self {
        let mut head = self.clone();
        for form in head.0.iter_mut().filter(|form| form.segment.end > len) {
            assert!(form.segment.start >= len, "no segment ends at bit {len}");
            *form = Form::zero(form.segment);
        }
        head
    }
}
