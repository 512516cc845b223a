//! A block of real bits, of any of the modes' widths.

use fastrand::Rng;
use std::{array, ops::BitXor};

/// The bytes in the widest block, which is BLAKE2b's.
const CAPACITY: usize = 128;

/// A bit string followed by zeros. Bit 0 is the top bit of byte 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits([u8; CAPACITY]);

impl Bits {
    pub const ZERO: Self = Self([0; CAPACITY]);

    pub fn new(bytes: &[u8]) -> Self {
        Self::at(0, bytes)
    }

    /// zeros(`offset`) ‖ `bytes`.
    pub fn at(offset: usize, bytes: &[u8]) -> Self {
        let mut bits = Self::ZERO;
        bits.0[offset..][..bytes.len()].copy_from_slice(bytes);
        bits
    }

    /// The block with a single one, at `position`.
    pub fn one_at(position: usize) -> Self {
        Self::at(position / 8, &[0x80 >> (position % 8)])
    }

    pub fn random(rng: &mut Rng, len: usize) -> Self {
        let mut bits = Self::ZERO;
        rng.fill(&mut bits.0[..len.div_ceil(8)]);
        bits.head(len)
    }

    /// The `len` bits of `string` from bit `start` on. LAE's blocks do not fall on byte boundaries.
    pub fn read(string: &[u8], start: usize, len: usize) -> Self {
        let byte = |index: usize| string.get(start / 8 + index).copied().unwrap_or(0);
        let mut bits = Self::ZERO;
        for index in 0..len.div_ceil(8) {
            let pair = u16::from_be_bytes([byte(index), byte(index + 1)]);
            bits.0[index] = (pair >> (8 - start % 8)) as u8;
        }
        bits.head(len)
    }

    /// Undoes [`Self::read`], into a part of `string` that is zero.
    pub fn write(&self, string: &mut [u8], start: usize, len: usize) {
        for index in 0..len.div_ceil(8) {
            let pair = (u16::from(self.0[index]) << (8 - start % 8)).to_be_bytes();
            for (target, byte) in string[start / 8 + index..].iter_mut().zip(pair) {
                *target |= byte;
            }
        }
    }

    /// The first `len` bits, and then zeros.
    pub fn head(mut self, len: usize) -> Self {
        if let Some((split_byte, rest)) = self.0[len / 8..].split_first_mut() {
            *split_byte &= !(0xff >> (len % 8));
            rest.fill(0);
        }
        self
    }

    pub fn bytes(&self) -> &[u8; CAPACITY] {
        &self.0
    }

    /// The first `N` bytes.
    pub fn array<const N: usize>(&self) -> [u8; N] {
        array::from_fn(|index| self.0[index])
    }
}

impl BitXor for Bits {
    type Output = Self;

    fn bitxor(mut self, other: Self) -> Self {
        for index in 0..CAPACITY {
            self.0[index] ^= other.0[index];
        }
        self
    }
}
