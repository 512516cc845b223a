//! A 128-byte block: in memory, in rows, and sliced with others.

use crate::backend::{Lanes, Row};
use core::ops::{BitXor, BitXorAssign};
use mode::Buf;

pub const BLOCK_LEN: usize = 128;

/// A block as words, between kernels.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Stored(pub [u64; 16]);

impl BitXorAssign<&Self> for Stored {
    #[inline]
    fn bitxor_assign(&mut self, other: &Self) {
        for (ours, theirs) in self.0.iter_mut().zip(other.0) {
            *ours ^= theirs;
        }
    }
}

/// A block in registers.
#[derive(Clone, Copy)]
pub struct Block<R>(pub [R; 4]);

impl<R: Row> Block<R> {
    #[inline(always)]
    pub fn store(self) -> Stored {
        let mut stored = Stored::default();
        for row in 0..4 {
            stored.0.as_chunks_mut().0[row] = self.0[row].words();
        }
        stored
    }

    /// Its first 32 bytes, which make a tag.
    #[inline(always)]
    pub fn head(self) -> [u8; 32] {
        self.0[0].bytes()
    }

    #[inline(always)]
    pub fn write(self, bytes: &mut [u8; BLOCK_LEN]) {
        for row in 0..4 {
            bytes.as_chunks_mut().0[row] = self.0[row].bytes();
        }
    }
}

impl<R: Row> BitXor for Block<R> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([a ^ e, b ^ f, c ^ g, d ^ h])
    }
}

impl<R: Row> BitXorAssign for Block<R> {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}

/// Whole blocks, for any back end.
pub trait Blocks<const N: usize>: Lanes<N> {
    #[inline(always)]
    fn zero(self) -> Block<Self::Row> {
        Block([self.row([0; 4]); 4])
    }

    /// The first 16 of `words`.
    #[inline(always)]
    fn block(self, words: &[u64]) -> Block<Self::Row> {
        let rows = words[..16].as_chunks().0;
        Block([self.row(rows[0]), self.row(rows[1]), self.row(rows[2]), self.row(rows[3])])
    }

    #[inline(always)]
    fn read(self, bytes: &[u8; BLOCK_LEN]) -> Block<Self::Row> {
        let rows = bytes.as_chunks().0;
        Block([self.load(&rows[0]), self.load(&rows[1]), self.load(&rows[2]), self.load(&rows[3])])
    }

    /// Up to a block of bytes, then `marker` and zeros if there is room.
    #[inline(always)]
    fn read_padded(self, bytes: &[u8], marker: u8) -> Block<Self::Row> {
        let (whole, rest) = bytes.as_chunks();
        let mut block = self.zero();
        for row in 0..4 {
            if let Some(bytes) = whole.get(row) {
                block.0[row] = self.load(bytes);
            }
        }
        if let Some(row) = block.0.get_mut(whole.len()) {
            *row = self.load_part(rest, marker);
        }
        block
    }

    /// Writes the input XOR `stream`, for a buffer of up to a block.
    #[inline(always)]
    fn apply_stream(self, stream: &Block<Self::Row>, mut buffer: Buf<'_, '_>) {
        let whole = buffer.len() / 32;
        for row in 0..whole.min(4) {
            let output = self.load(&buffer.get_in().as_chunks().0[row]) ^ stream.0[row];
            buffer.get_out().as_chunks_mut().0[row] = output.bytes();
        }
        if buffer.len() % 32 != 0 {
            let output = self.load_part(&buffer.get_in()[32 * whole..], 0) ^ stream.0[whole];
            self.store_part(output, &mut buffer.get_out()[32 * whole..]);
        }
    }

    /// Mem(`mask`, `block`).
    #[inline(always)]
    fn mem(self, rounds: u64, mask: Block<Self::Row>, block: Block<Self::Row>) -> Block<Self::Row> {
        self.permute(rounds, block ^ mask) ^ mask
    }

    /// The XOR of the first `N` blocks of `bytes`.
    #[inline(always)]
    fn sum(self, bytes: &[u8]) -> Block<Self::Row> {
        let mut sum = self.zero();
        for block in &bytes.as_chunks().0[..N] {
            sum ^= self.read(block);
        }
        sum
    }

    /// The XOR of the sliced blocks.
    #[inline(always)]
    fn fold(self, slices: &[Self::Slice; 16]) -> Block<Self::Row> {
        let mut sum = self.zero();
        for row in 0..4 {
            for term in self.slices_to_rows(slices.as_chunks().0[row]) {
                sum.0[row] = sum.0[row] ^ term;
            }
        }
        sum
    }
}

impl<L: Lanes<N>, const N: usize> Blocks<N> for L {}
