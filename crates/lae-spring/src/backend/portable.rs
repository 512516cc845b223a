//! One lane, in loops that a compiler can vectorise.

use super::{Lane, Simd, TableLine, Vector};
use core::{
    array::from_fn,
    ops::{BitAnd, BitXor},
};
use cpu::Portable;

/// Whether the compiler may be expected to turn a loop over eight words into one instruction.
const IS_VECTORISED: bool = !cfg!(small_device)
    && cfg!(any(target_feature = "sse2", target_feature = "neon", target_arch = "powerpc64"));

/// Multiplying a byte by this repeats it.
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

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
    fn from_halves([low, high]: [u64; 2]) -> Self {
        Self::from_bytes(&(u128::from(low) | u128::from(high) << 64).to_le_bytes())
    }

    #[inline]
    fn halves(self) -> [u64; 2] {
        from_fn(|index| u64::from_le_bytes(self.bytes().as_chunks().0[index]))
    }

    #[inline]
    fn with(self, other: Self, function: impl Fn(i16, i16) -> i16) -> Self {
        Self(from_fn(|index| function(self.0[index], other.0[index])))
    }

    /// For a `function` in which no byte affects another. Without vectors, four words at a time are far quicker than one.
    #[inline]
    fn bytewise(self, other: Self, function: impl Fn(u64, u64) -> u64) -> Self {
        if IS_VECTORISED {
            return self.with(other, |a, b| function(a as u64, b as u64) as i16);
        }
        Self::from_halves(from_fn(|index| function(self.halves()[index], other.halves()[index])))
    }
}

/// The lower half of the carry-less product, from integer products of every fourth bit: their carries stay in the gaps.
/// Only the topmost sum can have sixteen terms, and its carry falls off the end.
#[inline]
fn lower_carryless(a: u64, b: u64) -> u64 {
    const EVERY_FOURTH: u64 = 0x1111_1111_1111_1111;
    let part = |value: u64, shift: usize| value & EVERY_FOURTH << shift;
    (0..4).fold(0, |product, shift| {
        let sum =
            (0..4).fold(0, |sum, first| sum ^ part(a, first).wrapping_mul(part(b, (4 + shift - first) % 4)));
        product | part(sum, shift)
    })
}

/// The lower halves of the bottom and the middle of the product of two pairs of words, by Karatsuba's method. With
/// X^128 = 1, the top wraps onto the bottom.
#[inline]
fn lower_halves([a, b]: [u64; 2], [c, d]: [u64; 2]) -> [u64; 2] {
    let outer = lower_carryless(a, c) ^ lower_carryless(b, d);
    [outer, lower_carryless(a ^ b, c ^ d) ^ outer]
}

/// Keeps a compiler from seeing that a mask has one of two values, and branching on which. It does so by a store.
#[inline]
fn hidden(words: Words) -> Words {
    *core::hint::black_box(&words)
}

impl BitXor for Words {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        self.bytewise(other, BitXor::bitxor)
    }
}

impl BitAnd for Words {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.bytewise(other, BitAnd::bitand)
    }
}

impl Vector for Words {
    const LANES: usize = 1;
    type Choice = Self;

    #[inline]
    fn add_bytes(self, other: Self) -> Self {
        const TOPS: u64 = 0x80 * EACH_BYTE;
        self.bytewise(other, |a, b| (a & !TOPS).wrapping_add(b & !TOPS) ^ (a ^ b) & TOPS)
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
        let product = self.with(other, |a, b| (i32::from(a).wrapping_mul(b.into()) >> 16) as i16);
        // LLVM vectorises backwards from a store, and not as far as a whole transform. `hidden` gives it one here.
        if IS_VECTORISED { hidden(product) } else { product }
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
        Self::from_halves(self.halves().map(|half| if bits > 0 { half << bits } else { half >> -bits }))
    }

    #[inline]
    fn look_up(self, indices: Self) -> Self {
        let mut candidates = self.bytes().map(|entry| Self::from_bytes(&[entry; 16]));
        cpu::unroll!(4, |bit| {
            let mask =
                hidden(indices.bytewise(indices, |index, _| (index >> bit & EACH_BYTE).wrapping_mul(0xff)));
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
        let [outer_lower, middle_lower] = lower_halves(self.halves(), other.halves());
        // WebAssembly and 32-bit CPUs have no product of 128 bits. But reversing two words reverses their product, of
        // 127 bits, so its upper half is a lower half too.
        let reversed = |words: Self| words.halves().map(u64::reverse_bits);
        let [outer_upper, middle_upper] =
            lower_halves(reversed(self), reversed(other)).map(|half| half.reverse_bits() >> 1);

        Self::from_halves([outer_lower ^ middle_upper, outer_upper ^ middle_lower])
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The committed vectors seldom have so many ones that a carry could cross a gap.
    #[test]
    fn cyclic_products_of_dense_operands() {
        let dense = (0..u128::BITS).flat_map(|bit| [u128::MAX << bit, u128::MAX >> bit, !(1 << bit)]);
        let words = |value: u128| Words::from_bytes(&value.to_le_bytes());
        for a in dense.clone() {
            for b in dense.clone().step_by(7) {
                let terms = (0..u128::BITS).filter(|bit| b >> bit & 1 == 1);
                let expected = terms.fold(0, |sum, bit| sum ^ a.rotate_left(bit));
                assert_eq!(words(a).cyclic_product(words(b)).bytes(), expected.to_le_bytes());
            }
        }
    }
}
