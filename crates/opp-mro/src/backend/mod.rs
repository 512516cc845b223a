//! Vectors of 64-bit words.
//!
//! Blocks are held in two ways. *Rows* are a block's four quarters, in order, and suit a few blocks. *Slices* hold one
//! word of each of `N` blocks, so that the permutation needs no shuffles.

#![allow(unsafe_code)]

#[cfg(x86_vectors)]
mod avx2;
#[cfg(x86_vectors)]
mod avx512;
#[cfg(arm_vectors)]
mod neon;
mod queue;

use crate::blake2b::{BLOCK_LEN, MixWord};
use cpu::{
    Buf, Token,
    bytes::{array_at, array_at_mut, load_short, store_short},
    unroll,
};

#[cfg(x86_vectors)]
pub use avx512::EightLanes;

pub use queue::Queue;

/// The bytes in a row.
pub const ROW_LEN: usize = 32;

/// A block as sixteen words, between a kernel and its loops. Aligning it aligns a kernel's frame, and so keeps each
/// spill within a cache line.
#[derive(Clone, Copy, Default)]
#[cfg_attr(x86_vectors, repr(align(64)))]
pub struct Stored(pub [u64; 16]);

/// What is written over the input.
#[derive(Clone, Copy)]
pub enum Output<'m> {
    /// The blocks themselves.
    Blocks,
    /// The input XOR the blocks XOR one mask for them all.
    Stream(&'m Stored),
}

/// Four words of one block.
pub trait Row: MixWord {
    fn shl(self, bits: u32) -> Self;
    /// Words `start` to `start + 3` of `self` followed by `next`, for `start` from 1 to 3.
    fn window(self, next: Self, start: usize) -> Self;
    fn words(self) -> [u64; 4];
    fn bytes(self) -> [u8; ROW_LEN];
}

/// A back end that slices `N` blocks at a time.
pub trait Lanes<const N: usize>: Token {
    type Slice: MixWord;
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
        unroll!(2, |row| {
            let mut rows = [self.row([0; 4]); N];
            unroll!(N, |block| {
                rows[block] = self.load(array_at(bytes, block * BLOCK_LEN + (2 * half + row) * ROW_LEN));
            });
            *array_at_mut(&mut slices, 4 * row) = self.rows_to_slices(rows);
        });
        slices
    }

    /// Writes such halves.
    #[inline(always)]
    fn write_half(self, slices: [Self::Slice; 8], output: Output<'_>, buffer: &mut Buf<'_, '_>, half: usize) {
        unroll!(2, |row| {
            let mut rows = self.slices_to_rows(*array_at(&slices, 4 * row));
            unroll!(N, |block| {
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
