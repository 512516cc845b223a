//! From an element's values modulo 257 to the parities of its coefficients.
//!
//! A lane holds one element in 16 vectors. Place p, whose point is 3^(2·reverse(p) + 1), starts in vector p mod 16 as
//! word p div 16. Four stages of Gentleman-Sande butterflies therefore work between whole vectors, and after one
//! transposition so do the other three.
//!
//! Values start under 130 in size. A reduced product is again about that small, so only the sum of all 128 outgrows the
//! rounding's bound. The transform leaves out its division by 128, which is a factor of -1/2: just what rounding takes.

use super::modular::{Factor, parity_of_double, power_of_three};
use crate::backend::{Lane, Simd, Vector};
use cpu::bytes::array_at;

pub type Values<V> = [V; 16];

/// The seven bits of `index`, backwards.
pub const fn reverse(index: usize) -> usize {
    (index as u8).reverse_bits() as usize >> 1
}

/// The factors of the stages in turn: 8, 4, 2 and 1 that vary by word, and then 4, 2 and 1 that do not.
const TWIDDLES: [Factor<Lane>; 22] = {
    let mut table = [Factor::constant([0; 8]); 22];
    let mut next = 0;
    let mut stage = 0;
    while stage < 7 {
        let varies_by_word = stage < 4;
        let count = if varies_by_word { 8 >> stage } else { 64 >> stage };
        let mut group = 0;
        while group < count {
            let mut words = [0; 8];
            let mut word = 0;
            while word < 8 {
                // The butterfly's place in the tree of the polynomial's factors, whose root is node 1.
                let node = (64 >> stage) + group + if varies_by_word { word * count } else { 0 };
                words[word] = power_of_three(256 - reverse(node));
                word += 1;
            }
            table[next] = Factor::constant(words);
            next += 1;
            group += 1;
        }
        stage += 1;
    }
    table
};

/// Butterflies between the vectors that are `distance` apart.
#[inline(always)]
fn stage<S: Simd>(simd: S, values: &mut Values<S::Vector>, distance: usize, twiddles: &[Factor<Lane>]) {
    cpu::unroll!(8, |pair| {
        let first = pair / distance * 2 * distance + pair % distance;
        let (a, b) = (values[first], values[first + distance]);
        values[first] = a.add(b);
        values[first + distance] = twiddles[pair / distance].splat(simd).times(simd, a.sub(b));
    });
}

/// Transposes 8×8 words.
#[inline(always)]
fn transpose<V: Vector>(mut rows: [V; 8]) -> [V; 8] {
    cpu::unroll!(3, |_| {
        let before = rows;
        cpu::unroll!(4, |index| {
            [rows[2 * index], rows[2 * index + 1]] = before[index].zip(before[index + 4]);
        });
    });
    rows
}

/// Coefficient 8n + w is word w of vector n. Gathers their top bits into an integer, with coefficient 0 highest.
#[inline(always)]
fn gather_top_bits<S: Simd>(simd: S, vectors: &Values<S::Vector>) -> S::Vector {
    /// Transposing 8×8 bits swaps the corners of each 2×2 square, of each 4×4 one, and of the whole.
    const SWAPS: [(i32, u128); 3] =
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)];

    let mut sums = [simd.words(0); 4];
    cpu::unroll!(16, |n| {
        sums[n % 4] =
            sums[n % 4] ^ (vectors[n].shift_words(-(n as i32)) & simd.words((0x8000u16 >> n) as i16));
    });
    let mut bits = (sums[0] ^ sums[1]) ^ (sums[2] ^ sums[3]);
    // Each half is now an 8×8 matrix of bits, to be transposed.
    bits = bits.look_up(simd.splat(&[14, 12, 10, 8, 6, 4, 2, 0, 15, 13, 11, 9, 7, 5, 3, 1]));
    cpu::unroll!(3, |swap| {
        let (distance, mask) = SWAPS[swap];
        let moved = (bits ^ bits.shift_halves(-distance)) & simd.splat(&(mask << 64 | mask).to_le_bytes());
        bits = bits ^ moved ^ moved.shift_halves(distance);
    });
    bits
}

/// The parities of the 128 coefficients taken in -128..128, as an integer with coefficient 0's highest.
#[inline(always)]
pub fn parities<S: Simd>(simd: S, mut values: Values<S::Vector>) -> S::Vector {
    stage(simd, &mut values, 1, &TWIDDLES);
    stage(simd, &mut values, 2, &TWIDDLES[8..]);
    stage(simd, &mut values, 4, &TWIDDLES[12..]);
    stage(simd, &mut values, 8, &TWIDDLES[14..]);
    let halves = [transpose(*array_at(&values, 0)), transpose(*array_at(&values, 8))];
    cpu::unroll!(16, |index| {
        values[index] = halves[index % 2][index / 2];
    });
    stage(simd, &mut values, 2, &TWIDDLES[15..]);
    stage(simd, &mut values, 4, &TWIDDLES[19..]);
    cpu::unroll!(8, |first| {
        let (a, b) = (values[first], values[first + 8]);
        values[first] = a.add(b);
        // The last factor is 16 in size. From pair 2 on, one of the two stages before has reduced the terms, so they
        // differ by under 600 and the plain product is within the rounding's bound.
        values[first + 8] = if first < 2 {
            TWIDDLES[21].splat(simd).times(simd, a.sub(b))
        } else {
            a.sub(b).mul_low(simd.words(const { power_of_three(256 - reverse(1)) }))
        };
    });

    values[0] = const { Factor::constant([1; 8]) }.splat(simd).times(simd, values[0]);
    cpu::unroll!(16, |index| {
        values[index] = parity_of_double(simd, values[index]);
    });
    gather_top_bits(simd, &values)
}
