//! Whether an LFSR gives every tweak its own mask ("Tweak spaces" in the specification).
//!
//! Two tweaks share a mask only if x^i (x + 1)^j (x² + x + 1)^k = 1 for their differences. With l1 and l2 the logarithms
//! of those two factors in the subgroup of a prime order q, i + j·l1 + k·l2 is then 0 modulo q. Q is a product of such.

use super::{Feedback, Lfsr, Word};
use crate::{
    checked::Check,
    logarithm::{Group, logarithm},
    modulus::Modulus,
    polynomial::Polynomial,
};
use core::{error, fmt};

/// The largest j and k of a tweak, which are what OPP needs.
pub const MAX_J: u8 = 3;
pub const MAX_K: u8 = 1;

/// No two values of i are this far apart.
const REACH: u128 = 1 << 64;

/// Q is a product of primes under this, in whose subgroups a logarithm takes little time.
const PRIME_BOUND: u64 = 7_000_000;
/// No more primes are taken once Q has passed this.
const ENOUGH: u128 = 1 << 80;
/// Any 20 odd primes pass it.
const MOST_PRIMES: usize = 20;

/// The polynomials of φ, β and γ.
pub(super) const PHI: Polynomial = Polynomial::from_bits(0b10);
pub(super) const BETA: Polynomial = Polynomial::from_bits(0b11);
pub(super) const GAMMA: Polynomial = Polynomial::from_bits(0b111);

/// Why an LFSR is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LfsrError {
    /// The feedback's polynomial is reducible, so some keys would give masks that repeat.
    Reducible,
    /// Two tweaks may share a mask. The check cannot rule that out, as for any width of 64 bits or less.
    TweaksMayCollide,
}

impl fmt::Display for LfsrError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Reducible => "the feedback's polynomial is reducible",
            Self::TweaksMayCollide => "the masks of different tweaks cannot be shown to differ",
        })
    }
}

impl error::Error for LfsrError {}

impl<W: Word, const N: usize, F: Feedback> Check for Lfsr<W, N, F> {
    type Error = LfsrError;

    fn check() -> Result<(), LfsrError> {
        if !Self::is_irreducible() {
            return Err(LfsrError::Reducible);
        }
        match Self::field().least_distance() {
            Some(REACH..) => Ok(()),
            _ => Err(LfsrError::TweaksMayCollide),
        }
    }
}

impl<W: Word, const N: usize, F: Feedback> Lfsr<W, N, F> {
    pub(super) fn field() -> Remainders<'static> {
        Remainders { modulus: Self::MODULUS, degree: Self::BITS }
    }
}

/// The polynomials modulo an irreducible one, whose group has the order 2^`degree` - 1.
pub(super) struct Remainders<'m> {
    pub modulus: &'m Modulus,
    pub degree: usize,
}

impl Remainders<'_> {
    /// A bound on the steps of φ between two masks that differ in j or k, and on φ's period.
    pub fn least_distance(&self) -> Option<u128> {
        let mut primes = [0; MOST_PRIMES];
        let mut count = 0;
        let mut q = 1;
        for prime in self.primes_in_the_order_of_x() {
            primes[count] = prime;
            count += 1;
            q *= i128::from(prime);
            if q as u128 > ENOUGH {
                break;
            }
        }
        let l1 = logarithm(self, &PHI, &BETA, &primes[..count])? as i128;
        let l2 = logarithm(self, &PHI, &GAMMA, &primes[..count])? as i128;

        let (max_j, max_k) = (i128::from(MAX_J), i128::from(MAX_K));
        // Each difference comes with its negative, so the least residue is the least distance on either side.
        let mut least = q;
        for j in -max_j..=max_j {
            for k in (-max_k..=max_k).filter(|&k| (j, k) != (0, 0)) {
                least = least.min((j * l1 + k * l2).rem_euclid(q));
            }
        }
        Some(least as u128)
    }

    fn primes_in_the_order_of_x(&self) -> impl Iterator<Item = u64> {
        (3..PRIME_BOUND)
            .step_by(2)
            .filter(|&candidate| two_to_the(self.degree, candidate) == 1)
            .filter(|&divisor| (2..=divisor.isqrt()).all(|factor| divisor % factor != 0))
            .filter(|&prime| self.project(&PHI, prime) != Polynomial::ONE)
    }
}

/// 2^`exponent` mod `modulus`.
fn two_to_the(exponent: usize, modulus: u64) -> u64 {
    (0..=exponent.ilog2()).rev().fold(1, |power, bit| ((power * power) << (exponent >> bit & 1)) % modulus)
}

impl Group for Remainders<'_> {
    type Element = Polynomial;
    const ONE: Polynomial = Polynomial::ONE;

    /// It is quickest when `b` has few terms.
    fn product(&self, a: &Polynomial, b: &Polynomial) -> Polynomial {
        let mut product = Polynomial::ZERO;
        for place in b.terms() {
            product.add_shifted(a, self.degree - 1, place);
        }
        self.modulus.reduce(&mut product);
        product
    }

    /// The order is all ones, so long division gives the exponent's bits in the order in which squaring takes them.
    fn project(&self, element: &Polynomial, prime: u64) -> Polynomial {
        let mut power = Polynomial::ONE;
        let mut remainder = 0;
        for _ in 0..self.degree {
            self.modulus.square(&mut power, false);
            remainder = 2 * remainder + 1;
            if remainder >= prime {
                remainder -= prime;
                power = self.product(&power, element);
            }
        }
        power
    }

    fn fingerprint(element: &Polynomial) -> u64 {
        element.limbs()[0]
    }
}
