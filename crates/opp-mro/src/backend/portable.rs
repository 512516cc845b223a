//! One block at a time, in general registers.

use super::{Lanes, ROW_LEN, Row, Several, Words};
use cpu::{
    Portable,
    bytes::{array_at, array_at_mut},
    unrolled,
};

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

/// A row is four such words.
type PortableRow = Several<u64, 4>;

impl Row for PortableRow {
    #[inline(always)]
    fn shl(mut self, bits: u32) -> Self {
        unrolled!(for index in 0..4 {
            self.0[index] <<= bits;
        });
        self
    }

    #[inline(always)]
    fn window(self, next: Self, start: usize) -> Self {
        let ([_, b, c, d], [e, f, g, _]) = (self.0, next.0);
        Self(match start {
            1 => [b, c, d, e],
            2 => [c, d, e, f],
            _ => [d, e, f, g],
        })
    }

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        self.0
    }

    #[inline(always)]
    fn bytes(self) -> [u8; ROW_LEN] {
        let mut bytes = [0; ROW_LEN];
        unrolled!(for index in 0..4 {
            *array_at_mut(&mut bytes, 8 * index) = self.0[index].to_le_bytes();
        });
        bytes
    }
}

impl Lanes<1> for Portable {
    type Slice = u64;
    type Row = PortableRow;

    #[inline(always)]
    fn row(self, words: [u64; 4]) -> PortableRow {
        Several(words)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; ROW_LEN]) -> PortableRow {
        let mut words = [0; 4];
        unrolled!(for index in 0..4 {
            words[index] = u64::from_le_bytes(*array_at(bytes, 8 * index));
        });
        Several(words)
    }

    #[inline(always)]
    fn slice(self, [word]: [u64; 1]) -> u64 {
        word
    }

    #[inline(always)]
    fn rows_to_slices(self, [row]: [PortableRow; 1]) -> [u64; 4] {
        row.0
    }

    #[inline(always)]
    fn slices_to_rows(self, slices: [u64; 4]) -> [PortableRow; 1] {
        [Several(slices)]
    }
}
