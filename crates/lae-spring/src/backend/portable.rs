//! One lane, in loops that a compiler can vectorise.

use super::{Lane, Simd, TableLine, Vector};
use core::{
    array::from_fn,
    ops::{BitAnd, BitXor},
};
use cpu::Portable;

#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Words([i16; 8]);

impl Words {
    #[inline]
    fn from_bytes(lane: &Lane) -> Self {
        Self(from_fn(|index| i16::from_le_bytes(lane.as_chunks().0[index])))
    }

    #[inline]
    fn bytes(self) -> Lane {
        let mut lane = [0; 16];
        lane.copy_from_slice(self.0.map(i16::to_le_bytes).as_flattened());
        lane
    }

    #[inline]
    fn halves(self) -> [u64; 2] {
        from_fn(|index| u64::from_le_bytes(self.bytes().as_chunks().0[index]))
    }

    #[inline]
    fn with(self, other: Self, function: impl Fn(i16, i16) -> i16) -> Self {
        Self(from_fn(|index| function(self.0[index], other.0[index])))
    }
}

/// The carry-less product, from integer products of every fifth bit: their carries stay in the gaps.
fn carryless(a: u64, b: u64) -> u128 {
    const EVERY_FIFTH: u128 = (((1 << 125) - 1) / 31) << 5 | 1;
    let part = |value: u64, shift: usize| u128::from(value & (EVERY_FIFTH << shift) as u64);
    (0..5).fold(0, |product, shift| {
        let sum =
            (0..5).fold(0, |sum, first| sum ^ part(a, first).wrapping_mul(part(b, (5 + shift - first) % 5)));
        product | sum & EVERY_FIFTH << shift
    })
}

/// Keeps a compiler from seeing that a mask has one of two values, and branching on which.
#[inline]
fn hidden(mask: Words) -> Words {
    *core::hint::black_box(&mask)
}

impl BitXor for Words {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        self.with(other, BitXor::bitxor)
    }
}

impl BitAnd for Words {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.with(other, BitAnd::bitand)
    }
}

impl Vector for Words {
    const LANES: usize = 1;
    type Choice = Self;

    #[inline]
    fn add_bytes(self, other: Self) -> Self {
        const TOPS: i16 = 0x8080_u16 as i16;
        self.with(other, |a, b| (a & !TOPS).wrapping_add(b & !TOPS) ^ (a ^ b) & TOPS)
    }

    #[inline]
    fn add(self, other: Self) -> Self {
        self.with(other, i16::wrapping_add)
    }

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.with(other, i16::wrapping_sub)
    }

    #[inline]
    fn mul_low(self, other: Self) -> Self {
        self.with(other, i16::wrapping_mul)
    }

    #[inline]
    fn mul_high(self, other: Self) -> Self {
        self.with(other, |a, b| (i32::from(a).wrapping_mul(b.into()) >> 16) as i16)
    }

    #[inline]
    fn has_bit(self, bit: Self) -> Self {
        hidden(self.with(bit, |word, bit| (word & bit & 0xff).wrapping_neg() >> 15))
    }

    #[inline]
    fn shift_words(self, bits: i32) -> Self {
        Self(self.0.map(|word| if bits > 0 { word << bits } else { word >> -bits }))
    }

    #[inline]
    fn shift_halves(self, bits: i32) -> Self {
        let [low, high] =
            self.halves().map(|half| u128::from(if bits > 0 { half << bits } else { half >> -bits }));
        Self::from_bytes(&(low | high << 64).to_le_bytes())
    }

    #[inline]
    fn look_up(self, indices: Self) -> Self {
        let mut candidates = self.bytes().map(|entry| Self([i16::from_le_bytes([entry; 2]); 8]));
        cpu::unrolled!(for bit in 0..4 {
            let mask = hidden(indices.with(indices, |index, _| (index >> bit & 0x0101).wrapping_mul(0xff)));
            for pair in 0..8 >> bit {
                candidates[pair] =
                    candidates[2 * pair] ^ (mask & (candidates[2 * pair] ^ candidates[2 * pair + 1]));
            }
        });
        candidates[0]
    }

    #[inline]
    fn zip(self, other: Self) -> [Self; 2] {
        let [a, b, c, d, e, f, g, h] = self.0;
        let [s, t, u, v, w, x, y, z] = other.0;
        [Self([a, s, b, t, c, u, d, v]), Self([e, w, f, x, g, y, h, z])]
    }

    fn cyclic_product(self, other: Self) -> Self {
        let [a, b] = self.halves();
        let [c, d] = other.halves();
        // Karatsuba. With X^128 = 1, the top product wraps onto the bottom one.
        let outer = carryless(a, c) ^ carryless(b, d);
        let middle = carryless(a ^ b, c ^ d) ^ outer;
        Self::from_bytes(&(outer ^ middle.rotate_left(64)).to_le_bytes())
    }

    #[inline]
    fn swap_lanes(self, _: usize) -> Self {
        self
    }

    #[inline]
    fn to_line(self) -> TableLine {
        TableLine([self.bytes(); _])
    }
}

impl Simd for Portable {
    type Vector = Words;
    type Narrow = Self;

    #[inline]
    fn splat(self, lane: &Lane) -> Words {
        Words::from_bytes(lane)
    }

    #[inline]
    fn load(self, lanes: &[Lane], first: usize) -> Words {
        self.splat(&lanes[first])
    }

    #[inline]
    fn words(self, word: i16) -> Words {
        Words([word; 8])
    }
}
