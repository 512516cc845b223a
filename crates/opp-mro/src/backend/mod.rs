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

use crate::{
    block::Block,
    permutation::{FORWARD, permute_batch, permute_rows},
};
use core::ops::BitXor;
use lanes::{
    Buf,
    bytes::{load_short, store_short},
    cpu::{Backend, Token, has_quick_vectors},
};

#[inline]
pub fn best() -> Backend {
    lanes::best!([Avx512, Avx2], [Neon])
}

macro_rules! dispatch {
    ($key:expr, |$lanes:ident| $body:expr) => {
        lanes::dispatch!($key.backend, [Avx512, Avx2], [Neon], |$lanes| $body)
    };
}

/// The back end for one block at a time, where only latency counts.
#[inline]
pub fn best_for_chains() -> Backend {
    if has_quick_vectors() { best() } else { Backend::Portable }
}

macro_rules! dispatch_chain {
    ($key:expr, |$lanes:ident| $body:expr) => {
        lanes::dispatch!($key.chain_backend, [Avx512, Avx2], [], |$lanes| $body)
    };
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
        for index in 0..COUNT {
            self.0[index] = self.0[index] ^ other.0[index];
        }
        self
    }
}

impl<W: Words, const COUNT: usize> Words for Several<W, COUNT> {
    const IN_STEP: bool = W::IN_STEP;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for index in 0..COUNT {
            self.0[index] = self.0[index].add(other.0[index]);
        }
        self
    }

    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        for index in 0..COUNT {
            self.0[index] = self.0[index].sub(other.0[index]);
        }
        self
    }

    #[inline(always)]
    fn rotr(mut self, bits: u32) -> Self {
        for index in 0..COUNT {
            self.0[index] = self.0[index].rotr(bits);
        }
        self
    }
}

/// Four words of one block.
pub trait Row: Words {
    fn shl(self, bits: u32) -> Self;
    /// Words `start` to `start + 3` of `self` followed by `next`, for `start` from 1 to 3.
    fn window(self, next: Self, start: usize) -> Self;
    fn words(self) -> [u64; 4];
    fn bytes(self) -> [u8; 32];
}

/// A back end that slices `N` blocks at a time.
pub trait Lanes<const N: usize>: Token {
    type Slice: Words;
    type Row: Row;

    fn row(self, words: [u64; 4]) -> Self::Row;
    fn load(self, bytes: &[u8; 32]) -> Self::Row;
    fn slice(self, words: [u64; N]) -> Self::Slice;
    /// The same row of `N` blocks, as four slices.
    fn rows_to_slices(self, rows: [Self::Row; N]) -> [Self::Slice; 4];
    fn slices_to_rows(self, slices: [Self::Slice; 4]) -> [Self::Row; N];

    /// One half of each of the first `N` blocks of `bytes`, as eight slices.
    #[inline(always)]
    fn read_half(self, bytes: &[u8], half: usize) -> [Self::Slice; 8] {
        let (mut slices, stored) = ([self.slice([0; N]); 8], &bytes.as_chunks().0[..4 * N]);
        for row in 0..2 {
            let mut rows = [self.row([0; 4]); N];
            for (block, loaded) in rows.iter_mut().enumerate() {
                *loaded = self.load(&stored[4 * block + 2 * half + row]);
            }
            slices.as_chunks_mut().0[row] = self.rows_to_slices(rows);
        }
        slices
    }

    /// Writes such halves, XOR the input's if `AS_STREAM`.
    #[inline(always)]
    fn write_half<const AS_STREAM: bool>(
        self,
        slices: [Self::Slice; 8],
        buffer: &mut Buf<'_, '_>,
        half: usize,
    ) {
        for (row, slices) in slices.as_chunks().0.iter().enumerate() {
            for (block, mut output) in self.slices_to_rows(*slices).into_iter().enumerate() {
                let place = 4 * block + 2 * half + row;
                if AS_STREAM {
                    output = output ^ self.load(&buffer.get_in().as_chunks().0[place]);
                }
                buffer.get_out().as_chunks_mut().0[place] = output.bytes();
            }
        }
    }

    /// P on one block.
    #[inline(always)]
    fn permute(self, rounds: u64, block: Block<Self::Row>) -> Block<Self::Row> {
        permute_rows::<_, 1, FORWARD>(rounds, [block])[0]
    }

    /// Permutes up to `N` blocks side by side.
    #[inline(always)]
    fn permute_several<const INVERSE: bool>(self, rounds: u64, blocks: &mut [Block<Self::Row>]) {
        permute_batch::<Self, N, INVERSE>(self, rounds, blocks);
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
