//! Vectors of 64-bit words.
//!
//! Blocks are held in two ways. *Rows* are a block's four quarters, in order, and suit a few blocks. *Slices* hold one
//! word of each of `N` blocks, so that the permutation needs no shuffles.

#![allow(unsafe_code)]

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx2;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod portable;

use crate::block::Block;
use core::ops::BitXor;
use cpu::{
    Backend, Buf, Token,
    bytes::{array_at, array_at_mut, load_short, store_short},
    unrolled,
};

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub use avx512::EightLanes;

/// The bytes in a block.
pub const BLOCK_LEN: usize = 128;
/// The bytes in a row.
pub const ROW_LEN: usize = 32;

#[inline]
pub fn best() -> Backend {
    cpu::best!([Avx512, Avx2], [Neon])
}

/// Evaluates `body` in a kernel, with `lanes` bound to a back end's token.
macro_rules! dispatch {
    ($backend:expr, |$lanes:ident| $body:expr) => {
        cpu::dispatch!($backend, [Avx512, Avx2], [Neon], |$lanes| $body)
    };
}

/// What is written over the input.
#[derive(Clone, Copy)]
pub enum Output<'m> {
    /// The blocks themselves.
    Blocks,
    /// The input XOR the blocks XOR one mask for them all.
    Stream(&'m Block),
}

/// Word-by-word arithmetic. A value exists only if the CPU can work on it.
pub trait Words: Copy + BitXor<Output = Self> {
    /// Whether the four Gs of a half round should advance in step. That feeds the CPU's scheduler best, but only pays where
    /// the registers hold the whole state.
    const IN_STEP: bool = false;

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn rotr(self, bits: u32) -> Self;
}

/// Vectors that act as one wider vector.
#[derive(Clone, Copy)]
pub struct Several<W, const COUNT: usize>(pub [W; COUNT]);

impl<W: Words, const COUNT: usize> BitXor for Several<W, COUNT> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(mut self, other: Self) -> Self {
        unrolled!(for index in 0..COUNT {
            self.0[index] = self.0[index] ^ other.0[index];
        });
        self
    }
}

impl<W: Words, const COUNT: usize> Words for Several<W, COUNT> {
    const IN_STEP: bool = W::IN_STEP;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        unrolled!(for index in 0..COUNT {
            self.0[index] = self.0[index].add(other.0[index]);
        });
        self
    }

    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        unrolled!(for index in 0..COUNT {
            self.0[index] = self.0[index].sub(other.0[index]);
        });
        self
    }

    #[inline(always)]
    fn rotr(mut self, bits: u32) -> Self {
        unrolled!(for index in 0..COUNT {
            self.0[index] = self.0[index].rotr(bits);
        });
        self
    }
}

/// Four words of one block.
pub trait Row: Words {
    fn shl(self, bits: u32) -> Self;
    /// Words `start` to `start + 3` of `self` followed by `next`, for `start` from 1 to 3.
    fn window(self, next: Self, start: usize) -> Self;
    fn words(self) -> [u64; 4];
    fn bytes(self) -> [u8; ROW_LEN];
}

/// A back end that slices `N` blocks at a time.
pub trait Lanes<const N: usize>: Token {
    type Slice: Words;
    type Row: Row;

    fn row(self, words: [u64; 4]) -> Self::Row;
    fn load(self, bytes: &[u8; ROW_LEN]) -> Self::Row;
    fn slice(self, words: [u64; N]) -> Self::Slice;
    /// The same row of `N` blocks, as four slices.
    fn rows_to_slices(self, rows: [Self::Row; N]) -> [Self::Slice; 4];
    fn slices_to_rows(self, slices: [Self::Slice; 4]) -> [Self::Row; N];

    /// Adds `terms` to a sum of which only the XOR of all the lanes matters.
    #[inline(always)]
    fn accumulate(self, sum: Self::Slice, terms: Self::Slice) -> Self::Slice {
        sum ^ terms
    }

    /// One half of each of the first `N` blocks of `bytes`, as eight slices.
    #[inline(always)]
    fn read_half(self, bytes: &[u8], half: usize) -> [Self::Slice; 8] {
        let mut slices = [self.slice([0; N]); 8];
        unrolled!(for row in 0..2 {
            let mut rows = [self.row([0; 4]); N];
            unrolled!(for block in 0..N {
                rows[block] = self.load(array_at(bytes, block * BLOCK_LEN + (2 * half + row) * ROW_LEN));
            });
            *array_at_mut(&mut slices, 4 * row) = self.rows_to_slices(rows);
        });
        slices
    }

    /// Writes such halves.
    #[inline(always)]
    fn write_half(self, slices: [Self::Slice; 8], output: Output<'_>, buffer: &mut Buf<'_, '_>, half: usize) {
        unrolled!(for row in 0..2 {
            let mut rows = self.slices_to_rows(*array_at(&slices, 4 * row));
            unrolled!(for block in 0..N {
                let offset = block * BLOCK_LEN + (2 * half + row) * ROW_LEN;
                if let Output::Stream(mask) = output {
                    let mask = self.row(*array_at(&mask.0, 4 * (2 * half + row)));
                    rows[block] = rows[block] ^ mask ^ self.load(array_at(buffer.get_in(), offset));
                }
                *array_at_mut(buffer.get_out(), offset) = rows[block].bytes();
            });
        });
    }

    /// Under 32 bytes, then the byte `marker`, then zeros.
    #[inline(always)]
    fn load_part(self, bytes: &[u8], marker: u8) -> Self::Row {
        let (whole, rest) = bytes.as_chunks::<16>();
        let last = load_short(rest) | u128::from(marker) << (8 * rest.len());
        let [low, high] = match whole.first() {
            Some(first) => [u128::from_le_bytes(*first), last],
            None => [last, 0],
        };
        self.row([low as u64, (low >> 64) as u64, high as u64, (high >> 64) as u64])
    }

    /// The row's first bytes, under 32 of them.
    #[inline(always)]
    fn store_part(self, row: Self::Row, bytes: &mut [u8]) {
        let [a, b, c, d] = row.words();
        let mut last = u128::from(a) | u128::from(b) << 64;
        let (whole, rest) = bytes.as_chunks_mut::<16>();
        if let Some(first) = whole.first_mut() {
            *first = last.to_le_bytes();
            last = u128::from(c) | u128::from(d) << 64;
        }
        store_short(last, rest);
    }
}
