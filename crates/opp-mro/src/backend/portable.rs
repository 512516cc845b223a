//! One block at a time, in general registers.

use super::{Lanes, Row, Words};
use crate::{
    block::{Block, Blocks},
    permutation::{FORWARD, permute_slices},
};
use core::ops::BitXor;
use lanes::cpu::Portable;

impl Words for u64 {
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn rotr(self, bits: u32) -> Self {
        self.rotate_right(bits)
    }
}

#[derive(Clone, Copy)]
pub struct Quad([u64; 4]);

impl Quad {
    #[inline(always)]
    fn zip(self, other: Self, op: impl Fn(u64, u64) -> u64) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([op(a, e), op(b, f), op(c, g), op(d, h)])
    }
}

impl BitXor for Quad {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        self.zip(other, u64::bitxor)
    }
}

impl Words for Quad {
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, u64::wrapping_add)
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, u64::wrapping_sub)
    }

    #[inline(always)]
    fn rotr(self, bits: u32) -> Self {
        self.zip(self, |word, _| word.rotate_right(bits))
    }
}

impl Row for Quad {
    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        self.zip(self, |word, _| word << bits)
    }

    #[inline(always)]
    fn window(self, next: Self, start: usize) -> Self {
        let both = [self.0, next.0];
        let words = both.as_flattened();
        Self([words[start], words[start + 1], words[start + 2], words[start + 3]])
    }

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        self.0
    }

    #[inline(always)]
    fn bytes(self) -> [u8; 32] {
        let mut bytes = [0; 32];
        for (place, word) in bytes.as_chunks_mut().0.iter_mut().zip(self.0) {
            *place = word.to_le_bytes();
        }
        bytes
    }
}

impl Lanes<1> for Portable {
    type Slice = u64;
    type Row = Quad;

    #[inline(always)]
    fn row(self, words: [u64; 4]) -> Quad {
        Quad(words)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; 32]) -> Quad {
        let word = |index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        Quad([word(0), word(1), word(2), word(3)])
    }

    #[inline(always)]
    fn slice(self, [word]: [u64; 1]) -> u64 {
        word
    }

    #[inline(always)]
    fn rows_to_slices(self, [row]: [Quad; 1]) -> [u64; 4] {
        row.0
    }

    #[inline(always)]
    fn slices_to_rows(self, slices: [u64; 4]) -> [Quad; 1] {
        [Quad(slices)]
    }

    /// One G after another, which spills less than four in step.
    #[inline(always)]
    fn permute(self, rounds: u64, block: Block<Quad>) -> Block<Quad> {
        let mut words = block.store().0;
        permute_slices::<u64, FORWARD>(rounds, &mut words);
        self.block(&words)
    }
}
