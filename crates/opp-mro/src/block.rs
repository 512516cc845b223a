//! A 128-byte block: in memory, and in a back end's rows.

use crate::backend::{BLOCK_LEN, Lanes, ROW_LEN, Row};
use core::ops::{BitXor, BitXorAssign};
use cpu::{
    Buf,
    bytes::{array_at, array_at_mut},
    unrolled,
};

/// The byte that ends a short block: pad1 in the specification.
pub const PAD: u8 = 1;
/// In its place, for a block that is only filled with zeros.
pub const NO_PAD: u8 = 0;

/// A block as sixteen words, between kernels. Aligning it aligns a kernel's frame, and so keeps each spill within a
/// cache line.
#[derive(Clone, Copy, Default)]
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
pub struct Block(pub [u64; 16]);

impl BitXorAssign<&Self> for Block {
    fn bitxor_assign(&mut self, other: &Self) {
        for (ours, theirs) in self.0.iter_mut().zip(other.0) {
            *ours ^= theirs;
        }
    }
}

/// A block as four rows, within a kernel.
#[derive(Clone, Copy)]
pub struct Rows<R>(pub [R; 4]);

impl<R: Row> Rows<R> {
    #[inline(always)]
    pub fn store(self) -> Block {
        let mut block = Block::default();
        unrolled!(for row in 0..4 {
            *array_at_mut(&mut block.0, 4 * row) = self.0[row].words();
        });
        block
    }

    /// Its first row, which is all that a tag takes.
    #[inline(always)]
    pub fn head(self) -> R {
        self.0[0]
    }

    /// Writes it at `offset` in `bytes`.
    #[inline(always)]
    pub fn write(self, bytes: &mut [u8], offset: usize) {
        cpu::subroutine!({
            let block: &mut [u8; BLOCK_LEN] = array_at_mut(bytes, offset);
            unrolled!(for row in 0..4 {
                *array_at_mut(block, row * ROW_LEN) = self.0[row].bytes();
            });
        })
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
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        cpu::subroutine!(unrolled!(for row in 0..4 {
            self.0[row] = self.0[row] ^ other.0[row];
        }));
    }
}

/// Whole blocks, for any back end.
pub trait Blocks<const N: usize>: Lanes<N> {
    #[inline(always)]
    fn zero(self) -> Rows<Self::Row> {
        Rows([self.row([0; 4]); 4])
    }

    #[inline(always)]
    fn rows(self, block: &Block) -> Rows<Self::Row> {
        let mut rows = self.zero();
        unrolled!(for row in 0..4 {
            rows.0[row] = self.row(*array_at(&block.0, 4 * row));
        });
        rows
    }

    /// The block at `offset` in `bytes`.
    #[inline(always)]
    fn read(self, bytes: &[u8], offset: usize) -> Rows<Self::Row> {
        cpu::subroutine!({
            let block: &[u8; BLOCK_LEN] = array_at(bytes, offset);
            let mut rows = self.zero();
            unrolled!(for row in 0..4 {
                rows.0[row] = self.load(array_at(block, row * ROW_LEN));
            });
            rows
        })
    }

    /// The first block of `bytes`. If that is short, `marker` and zeros follow it.
    #[inline(always)]
    fn read_padded(self, bytes: &[u8], marker: u8) -> Rows<Self::Row> {
        cpu::subroutine!({
            if bytes.len() >= BLOCK_LEN {
                return self.read(bytes, 0);
            }
            let whole_rows = bytes.len() / ROW_LEN;
            let last = self.load_part(&bytes[whole_rows * ROW_LEN..], marker);
            let mut rows = self.zero();
            unrolled!(for row in 0..4 {
                if row < whole_rows {
                    rows.0[row] = self.load(array_at(bytes, row * ROW_LEN));
                } else if row == whole_rows {
                    rows.0[row] = last;
                }
            });
            rows
        })
    }

    /// The first `len` bytes of `block`, and then zeros.
    #[inline(always)]
    fn truncate(self, block: Rows<Self::Row>, len: usize) -> Rows<Self::Row> {
        cpu::subroutine!({
            let whole_rows = len / ROW_LEN;
            let mut rows = self.zero();
            unrolled!(for row in 0..4 {
                if row < whole_rows {
                    rows.0[row] = block.0[row];
                } else if row == whole_rows && !len.is_multiple_of(ROW_LEN) {
                    rows.0[row] = self.load_part(&block.0[row].bytes()[..len % ROW_LEN], NO_PAD);
                }
            });
            rows
        })
    }

    /// Writes the input XOR `stream`, for a buffer of up to a block.
    #[inline(always)]
    fn apply_stream(self, stream: Rows<Self::Row>, mut buffer: Buf<'_, '_>) {
        cpu::subroutine!({
            let whole_rows = buffer.len() / ROW_LEN;
            let mut last = stream.0[0];
            unrolled!(for row in 0..4 {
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
        })
    }
}

impl<L: Lanes<N>, const N: usize> Blocks<N> for L {}
