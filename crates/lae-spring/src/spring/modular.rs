//! Arithmetic modulo 257, on words that are only partly reduced.

use crate::backend::{Lane, Simd, Vector};

/// The inverse of 257 modulo 2^16.
const INVERSE: i16 = -255;

/// 3^`exponent`, from -128 to 128. The exponent is public.
pub const fn power_of_three(exponent: usize) -> i16 {
    let mut power = 1;
    let mut steps = exponent % 256;
    while steps > 0 {
        power = power * 3 % 257;
        steps -= 1;
    }
    (power + 128) % 257 - 128
}

/// A factor in each word, with its product with [`INVERSE`].
#[derive(Clone, Copy)]
pub struct Factor<V>([V; 2]);

impl Factor<Lane> {
    pub const fn constant(words: [i16; 8]) -> Self {
        let mut lanes = [[0; 16]; 2];
        let mut index = 0;
        while index < 8 {
            [lanes[0][2 * index], lanes[0][2 * index + 1]] = words[index].to_le_bytes();
            [lanes[1][2 * index], lanes[1][2 * index + 1]] = words[index].wrapping_mul(INVERSE).to_le_bytes();
            index += 1;
        }
        Self(lanes)
    }

    #[inline(always)]
    pub fn splat<S: Simd>(&self, simd: S) -> Factor<S::Vector> {
        Factor([simd.splat(&self.0[0]), simd.splat(&self.0[1])])
    }
}

impl<V: Vector> Factor<V> {
    #[inline(always)]
    pub fn new<S: Simd<Vector = V>>(simd: S, words: V) -> Self {
        Self([words, words.mul_low(simd.words(INVERSE))])
    }

    /// Montgomery's product, which needs no correction because 2^16 = 1. Its size is at most 129 plus the plain
    /// product's over 2^16.
    #[inline(always)]
    pub fn times<S: Simd<Vector = V>>(self, simd: S, words: V) -> V {
        words.mul_high(self.0[0]).sub(words.mul_low(self.0[1]).mul_high(simd.words(257)))
    }
}

/// 3^(`first` + `step`·i) for each i, as signed bytes.
const fn powers(first: usize, step: usize) -> Lane {
    let mut table = [0; 16];
    let mut index = 0;
    while index < 16 {
        let power = power_of_three(first + step * index);
        assert!(power != 128);
        table[index] = power as u8;
        index += 1;
    }
    table
}

/// 3^e for each secret byte e: the even bytes' powers, and the odd bytes'. Each is at most 129 in size.
#[inline(always)]
pub fn exponentiate<S: Simd>(simd: S, exponents: S::Vector) -> [S::Vector; 2] {
    // The powers of 3^16 include 128, which is no signed byte. So one factor of 3 moves between the tables.
    let nibble = simd.words(0x0f0f);
    let low = simd.splat(const { &powers(255, 1) }).look_up(exponents & nibble);
    let high = simd.splat(const { &powers(1, 16) }).look_up(exponents.shift_words(-4) & nibble);
    let mut halves = [low; 2];
    cpu::unroll!(2, |half| {
        // The chosen byte goes to the top of its word, and comes down with its sign.
        let up = if half == 0 { 8 } else { 0 };
        let low = low.shift_words(up).shift_words(-8);
        let high = high.shift_words(up).shift_words(-8);
        halves[half] = Factor::new(simd, low).times(simd, high);
    });
    halves
}

/// In each word's top bit: for `words` = ±b/2, at most 16,000 in size, the parity of b taken in -128..128.
///
/// An even b has its half within 64 of a multiple of 257, and multiplying by 255 scales 257 to 2^16 - 1.
#[inline(always)]
pub fn parity_of_double<S: Simd>(simd: S, words: S::Vector) -> S::Vector {
    words.mul_low(simd.words(255)).add(simd.words(1 << 14))
}

#[cfg(test)]
mod tests {
    use super::*;
    use cpu::Portable;

    fn first(vector: impl Vector) -> i32 {
        i16::from_le_bytes(vector.to_line().0[0].as_chunks().0[0]).into()
    }

    #[test]
    fn parity_holds_up_to_its_bound() {
        for half in -16_000..=16_000 {
            let b = (2 * i32::from(half) + 128).rem_euclid(257) - 128;
            assert_eq!(first(parity_of_double(Portable, Portable.words(half))) < 0, b % 2 != 0, "{half}");
        }
    }

    #[test]
    fn products_keep_to_their_bound() {
        for factor in -129..=129 {
            for word in (i16::MIN..=i16::MAX).step_by(37) {
                let plain = i32::from(factor) * i32::from(word);
                let product = first(
                    Factor::new(Portable, Portable.words(factor)).times(Portable, Portable.words(word)),
                );
                assert!(
                    (plain - product) % 257 == 0 && product.abs() <= 129 + plain.abs() / 65536,
                    "{factor}·{word}"
                );
            }
        }
    }
}
