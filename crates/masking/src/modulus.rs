//! x^i mod p for a sparse p of any degree: the public half of a jump (OPP paper, section 3.5).

use crate::polynomial::{LIMB_BITS, MAX_DEGREE, Polynomial, exponents, split_exponent};

/// A polynomial p, prepared for dividing by it a limb at a time.
///
/// A jump builds one while compiling and inlines its methods. The loop over a sparse p's terms then unrolls into
/// constant shifts.
pub struct Modulus {
    degree: usize,
    /// The exponents of p's terms fill the first `term_count` places.
    terms: [u16; MAX_DEGREE + 1],
    term_count: usize,
    /// Bit s is the coefficient of x^-s in the series x^`degree` / p.
    reciprocal: u64,
}

impl Modulus {
    pub const fn new(p: &Polynomial) -> Self {
        let degree = p.degree();
        let mut terms = [0; MAX_DEGREE + 1];
        let mut term_count = 0;
        // Bit s is the coefficient of x^(degree - s).
        let mut leading_terms = 0u64;
        let mut exponent = 0;
        while exponent <= degree {
            if p.has_term(exponent) {
                terms[term_count] = exponent as u16;
                term_count += 1;
                if degree - exponent < LIMB_BITS {
                    leading_terms |= 1 << (degree - exponent);
                }
            }
            exponent += 1;
        }
        Self { degree, terms, term_count, reciprocal: invert_series(leading_terms) }
    }

    /// x^`exponent` mod p.
    #[inline(always)]
    pub fn x_to_the(&self, exponent: u64) -> Polynomial {
        let (head, bits) = split_exponent(exponent, self.degree);
        let mut power = Polynomial::ZERO;
        power.add_bits(1, head);
        for bit in bits {
            self.square(&mut power, bit);
        }
        power
    }

    /// Squares a remainder modulo p, and multiplies it by x if `times_x`.
    #[inline(always)]
    pub fn square(&self, value: &mut Polynomial, times_x: bool) {
        value.square(self.limbs(), times_x);
        self.reduce(value);
    }

    /// Reduces a polynomial of less than twice p's degree, by long division with limbs as digits.
    #[inline(always)]
    pub fn reduce(&self, value: &mut Polynomial) {
        for limb in (0..self.limbs()).rev() {
            let excess = value.bits_at(LIMB_BITS * limb + self.degree);
            let digit = self.quotient_digit(excess);
            for &exponent in &self.terms[..self.term_count] {
                value.add_bits_from_limb(limb, digit, exponent.into());
            }
        }
    }

    /// The limb whose product with p has `excess` from x^`degree` up.
    ///
    /// That is `excess` itself unless p has other terms within a limb of its leading one. Those spill back into the
    /// limb being cleared, and the product with p's reciprocal allows for them, as in Barrett's reduction.
    #[inline(always)]
    fn quotient_digit(&self, excess: u64) -> u64 {
        exponents(self.reciprocal).fold(0, |digit, shift| digit ^ (excess >> shift))
    }

    /// The limbs of a remainder.
    #[inline(always)]
    fn limbs(&self) -> usize {
        self.degree.div_ceil(LIMB_BITS)
    }
}

/// The first 64 terms of 1 / `series`, by long division. Both have their constant term, 1, in bit 0.
const fn invert_series(series: u64) -> u64 {
    let mut inverse = 0;
    let mut remainder = 1;
    let mut place = 0;
    while place < LIMB_BITS {
        if (remainder >> place) & 1 == 1 {
            inverse |= 1 << place;
            remainder ^= series << place;
        }
        place += 1;
    }
    inverse
}
