//! A block in a back end's rows.

use crate::{
    backend::{Lanes, ROW_LEN, Row, Stored},
    blake2b::BLOCK_LEN,
};
use core::ops::{BitXor, BitXorAssign};
use cpu::{
    Buf,
    bytes::{array_at, array_at_mut},
    unroll,
};
use masking::Lfsr1024x64;
use mode::{Direction, Job};

/// In the place of `PAD`, for a block that is only filled with zeros.
pub const NO_PAD: u8 = 0;

/// A block as four rows, within a kernel.
#[derive(Clone, Copy)]
pub struct Rows<R>(pub [R; 4]);

impl<R: Row> Rows<R> {
    #[inline(always)]
    pub fn store(self) -> Stored {
        let mut block = Stored::default();
        unroll!(4, |row| {
            *array_at_mut(&mut block.0, 4 * row) = self.0[row].words();
        });
        block
    }

    #[inline(always)]
    pub fn mask(self) -> Lfsr1024x64 {
        Lfsr1024x64::from_words(self.store().0)
    }

    #[inline(always)]
    pub fn bytes(self) -> [u8; BLOCK_LEN] {
        let mut bytes = [0; BLOCK_LEN];
        self.write(&mut bytes, 0);
        bytes
    }

    /// Its first row, which is all that a tag takes.
    #[inline(always)]
    pub fn head(self) -> R {
        self.0[0]
    }

    /// Writes it at `offset` in `bytes`.
    #[cfg_attr(favours_speed, inline(always))]
    pub fn write(self, bytes: &mut [u8], offset: usize) {
        let block: &mut [u8; BLOCK_LEN] = array_at_mut(bytes, offset);
        unroll!(4, |row| {
            *array_at_mut(block, row * ROW_LEN) = self.0[row].bytes();
        });
    }
}

impl<R: Row> BitXor for Rows<R> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(mut self, other: Self) -> Self {
        self ^= other;
        self
    }
}

impl<R: Row> BitXorAssign for Rows<R> {
    #[cfg_attr(favours_speed, inline(always))]
    fn bitxor_assign(&mut self, other: Self) {
        unroll!(4, |row| self.0[row] = self.0[row] ^ other.0[row]);
    }
}

/// Whole blocks, for any back end.
pub trait Blocks<const N: usize>: Lanes<N> {
    #[inline(always)]
    fn zero(self) -> Rows<Self::Row> {
        Rows([self.row([0; 4]); 4])
    }

    #[inline(always)]
    fn rows(self, words: &[u64; 16]) -> Rows<Self::Row> {
        let mut rows = self.zero();
        unroll!(4, |row| {
            rows.0[row] = self.row(*array_at(words, 4 * row));
        });
        rows
    }

    /// The block at `offset` in `bytes`.
    #[cfg_attr(favours_speed, inline(always))]
    fn read(self, bytes: &[u8], offset: usize) -> Rows<Self::Row> {
        let block: &[u8; BLOCK_LEN] = array_at(bytes, offset);
        let mut rows = self.zero();
        unroll!(4, |row| {
            rows.0[row] = self.load(array_at(block, row * ROW_LEN));
        });
        rows
    }

    /// The first block of `bytes`. If that is short, `marker` and zeros follow it.
    #[cfg_attr(favours_speed, inline(always))]
    fn read_padded(self, bytes: &[u8], marker: u8) -> Rows<Self::Row> {
        if bytes.len() >= BLOCK_LEN {
            return self.read(bytes, 0);
        }
        let whole_rows = bytes.len() / ROW_LEN;
        let last = self.load_part(&bytes[whole_rows * ROW_LEN..], marker);
        let mut rows = self.zero();
        unroll!(4, |row| {
            if row < whole_rows {
                rows.0[row] = self.load(array_at(bytes, row * ROW_LEN));
            } else if row == whole_rows {
                rows.0[row] = last;
            }
        });
        rows
    }

    /// The first `len` bytes of `block`, and then zeros.
    #[cfg_attr(favours_speed, inline(always))]
    fn truncate(self, block: Rows<Self::Row>, len: usize) -> Rows<Self::Row> {
        let whole_rows = len / ROW_LEN;
        let mut rows = self.zero();
        unroll!(4, |row| {
            if row < whole_rows {
                rows.0[row] = block.0[row];
            } else if row == whole_rows && !len.is_multiple_of(ROW_LEN) {
                rows.0[row] = self.load_part(&block.0[row].bytes()[..len % ROW_LEN], NO_PAD);
            }
        });
        rows
    }

    /// Writes the input XOR `stream`, for a buffer of up to a block.
    #[cfg_attr(favours_speed, inline(always))]
    fn apply_stream(self, stream: Rows<Self::Row>, mut buffer: Buf<'_, '_>) {
        let whole_rows = buffer.len() / ROW_LEN;
        let mut last = stream.0[0];
        unroll!(4, |row| {
            if row < whole_rows {
                let output = self.load(array_at(buffer.get_in(), row * ROW_LEN)) ^ stream.0[row];
                *array_at_mut(buffer.get_out(), row * ROW_LEN) = output.bytes();
            } else if row == whole_rows {
                last = stream.0[row];
            }
        });
        let done = whole_rows * ROW_LEN;
        if done < buffer.len() {
            let output = self.load_part(&buffer.get_in()[done..], NO_PAD) ^ last;
            self.store_part(output, &mut buffer.get_out()[done..]);
        }
    }
}

impl<L: Lanes<N>, const N: usize> Blocks<N> for L {}

/// A job's plaintext, which when opening must have been decrypted.
#[inline(always)]
pub fn plaintext<'j>(job: &'j mut Job<'_>, direction: Direction) -> &'j [u8] {
    if direction == Direction::Seal { job.buffer.get_in() } else { job.buffer.get_out() }
}
