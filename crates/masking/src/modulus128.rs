//! x^i mod p for any p of degree 128: the public half of a jump (OPP paper, section 3.5).
//!
//! The polynomials of the 128-bit masks can be dense, so dividing by them term by term is slow. But squaring modulo p
//! is linear over GF(2), and at this size a table of it is small.

use crate::polynomial::{LIMB_BITS, split_exponent, square_limb};

pub const DEGREE: usize = u128::BITS as usize;

/// The coefficients looked up at once. Four make a table of 4 KiB.
const DIGIT_BITS: usize = 4;
const DIGIT_VALUES: usize = 1 << DIGIT_BITS;

/// Only the upper limb of a remainder needs the table, since the lower one's square has a degree under 128.
const DIGITS: usize = LIMB_BITS / DIGIT_BITS;

/// A polynomial p of degree 128, prepared for squaring. Bit i of a `u128` is the coefficient of x^i.
pub struct Modulus128 {
    /// p without its leading term.
    tail: u128,
    /// The square, modulo p, of each value of each digit of the upper limb.
    squares: [[u128; DIGIT_VALUES]; DIGITS],
}

impl Modulus128 {
    /// Prepares p = x^128 + `tail`.
    pub const fn new(tail: u128) -> Self {
        let mut squares = [[0; DIGIT_VALUES]; DIGITS];
        // The square of the upper limb's bit `bit`. The first is x^128, and each is x^2 times the one before.
        let mut square = tail;
        let mut bit = 0;
        while bit < LIMB_BITS {
            let row = &mut squares[bit / DIGIT_BITS];
            let weight = 1 << (bit % DIGIT_BITS);
            let mut lower_bits = 0;
            while lower_bits < weight {
                row[weight + lower_bits] = square ^ row[lower_bits];
                lower_bits += 1;
            }
            square = times_x(times_x(square, tail), tail);
            bit += 1;
        }
        Self { tail, squares }
    }

    /// x^`exponent` mod p.
    pub fn x_to_the(&self, exponent: u64) -> u128 {
        let (head, bits) = split_exponent(exponent, DEGREE);
        let mut power = 1 << head;
        for bit in bits {
            let square = self.square(power);
            // The bits are public, but a branch on them would be mispredicted half of the time.
            power = core::hint::select_unpredictable(bit, times_x(square, self.tail), square);
        }
        power
    }

    fn square(&self, value: u128) -> u128 {
        let mut square = square_limb(value as u64);
        let mut upper = (value >> LIMB_BITS) as u64;
        for row in &self.squares {
            square ^= row[upper as usize % DIGIT_VALUES];
            upper >>= DIGIT_BITS;
        }
        square
    }
}

/// x·`value` modulo x^128 + `tail`.
const fn times_x(value: u128, tail: u128) -> u128 {
    let overflow = value >> (DEGREE - 1);
    (value << 1) ^ (overflow.wrapping_neg() & tail)
}
