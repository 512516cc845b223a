//! The two conditions that a user's own field must meet.

use crate::tower::{Field, power, product};
use core::{array, error, fmt, marker::PhantomData};

/// The prime factors of 2^128 - 1 that are small enough for discrete logarithms.
const SMALL_PRIMES: [u128; 8] = [3, 5, 17, 257, 641, 65537, 274177, 6700417];
const LARGE_PRIME: u128 = 67280421310721;

/// Twice the blocks of the longest message.
const FORGERY_REACH: u128 = 1 << 47;

/// Why a field is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldError {
    /// Doubling does not have order 2^128 - 1, so masks could repeat.
    NotPrimitive,
    /// x^`k` + x + 1 = 0, so one encryption of `k` blocks gives a forgery against PAE1.
    Forgeable {
        /// The exponent.
        k: u64,
    },
}

impl fmt::Display for FieldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotPrimitive => f.write_str("not primitive: doubling does not have order 2^128 - 1"),
            Self::Forgeable { k } => write!(f, "open to the PAE1 forgery: x^{k} + x + 1 = 0"),
        }
    }
}

impl error::Error for FieldError {}

/// Proof that the field `F` is safe to use.
///
/// ```
/// use masking::hazmat::{Checked, FieldError, Tower};
///
/// // x^128 + x^29 + x^27 + x^2 + 1
/// assert!(Checked::<Tower<1, 1, { 1 << 29 | 1 << 27 | 1 << 2 }>>::new().is_ok());
/// // x^128 + x + 1
/// assert_eq!(Checked::<Tower<1, 1, 0b10>>::new().err(), Some(FieldError::NotPrimitive));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Checked<F>(PhantomData<F>);

impl<F: Field> Checked<F> {
    /// Checks the field. This takes discrete logarithms, so do it once and keep the proof.
    ///
    /// # Errors
    /// The first condition that the field fails.
    pub fn new() -> Result<Self, FieldError> {
        let x = F::double(1);
        let mut primes = SMALL_PRIMES.into_iter().chain([LARGE_PRIME]);
        if power::<F>(x, u128::MAX) != 1 || primes.any(|p| power::<F>(x, u128::MAX / p) == 1) {
            return Err(FieldError::NotPrimitive);
        }
        // The small primes' product exceeds the reach, so a k within it equals its own residue.
        let k = small_logarithm::<F>(x ^ 1).ok_or(FieldError::NotPrimitive)?;
        if k <= FORGERY_REACH && power::<F>(x, k) == x ^ 1 {
            return Err(FieldError::Forgeable { k: k as u64 });
        }
        Ok(Self(PhantomData))
    }
}

/// The logarithm of `element` modulo the product of the small primes, by Pohlig and Hellman's method.
fn small_logarithm<F: Field>(element: u128) -> Option<u128> {
    let (mut logarithm, mut modulus) = (0, 1);
    for prime in SMALL_PRIMES {
        let project = |element| power::<F>(element, u128::MAX / prime);
        let residue = subgroup_logarithm::<F>(project(F::double(1)), project(element), prime)?;
        while logarithm % prime != residue {
            logarithm += modulus;
        }
        modulus *= prime;
    }
    Some(logarithm)
}

/// Baby steps and giant steps, with a table that fits a small stack.
fn subgroup_logarithm<F: Field>(base: u128, mut element: u128, order: u128) -> Option<u128> {
    const BABY_STEPS: usize = 256;
    let mut stride = 1;
    let table: [u128; BABY_STEPS] = array::from_fn(|_| {
        let next = product::<F>(stride, base);
        core::mem::replace(&mut stride, next)
    });
    let stride_back = power::<F>(stride, order - 1);
    for giant in (0..order).step_by(BABY_STEPS) {
        if let Some(baby) = table.iter().position(|&entry| entry == element) {
            return Some(giant + baby as u128);
        }
        element = product::<F>(element, stride_back);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Type0, Type1, Type2, Type3, Type4, hazmat::Tower};

    fn residue<F: Field>() -> u128 {
        assert!(Checked::<F>::new().is_ok());
        small_logarithm::<F>(F::double(1) ^ 1).unwrap()
    }

    #[test]
    fn the_named_fields_are_primitive_and_far_from_the_forgery() {
        let residues = [residue::<Type0>(), residue::<Type1>(), residue::<Type2>(), residue::<Type3>()];
        let tenths_of_bits = residues.map(|residue| (10.0 * (residue as f64).log2()).round());
        assert_eq!(tenths_of_bits, [796.0, 818.0, 813.0, 813.0]);
        assert_eq!(residue::<Type4>(), 1 << 64);
    }

    #[test]
    fn refusals_say_why() {
        type Weak = Tower<1, 1, 0x2499404a0792d7fade9aa14bf4bf71b4>;
        assert_eq!(Checked::<Weak>::new().err(), Some(FieldError::Forgeable { k: 214 }));
        // x^8 + 1 is no word field, and with ρ = α^8 doubling is not even invertible.
        assert_eq!(Checked::<Tower<8, 1, 0x82>>::new().err(), Some(FieldError::NotPrimitive));
        assert_eq!(Checked::<Tower<8, 0, 0x82>>::new().err(), Some(FieldError::NotPrimitive));
    }
}
