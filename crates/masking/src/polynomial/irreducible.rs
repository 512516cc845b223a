//! Rabin's test of irreducibility: the part of the check in section 3.4 of the OPP paper that needs no factoring.

use super::Polynomial;
use crate::modulus::Modulus;

impl Polynomial {
    /// Whether this polynomial, of degree 2 or more, is irreducible. `modulus` is the same one, prepared.
    ///
    /// x^(2^d) + x is the product of the irreducible polynomials whose degree divides d. An irreducible polynomial
    /// therefore divides it when d is its own degree, and shares no factor with it when d is a proper divisor.
    pub fn is_irreducible(&self, modulus: &Modulus) -> bool {
        const X: u64 = 0b10;

        let degree = self.degree();
        let mut power = Self::from_bits(X);
        for d in 1..=degree {
            modulus.square(&mut power, false);
            if d < degree && degree.is_multiple_of(d) {
                let mut sum = power;
                sum.add_bits(X, 0);
                if !self.is_coprime_to(sum) {
                    return false;
                }
            }
        }
        power == Self::from_bits(X)
    }

    /// Euclid's algorithm, one leading term at a time.
    fn is_coprime_to(mut self, mut other: Self) -> bool {
        while other != Self::ZERO {
            let degree = other.degree();
            while self != Self::ZERO && self.degree() >= degree {
                self.add_shifted(&other, degree, self.degree() - degree);
            }
            core::mem::swap(&mut self, &mut other);
        }
        self == Self::ONE
    }
}
