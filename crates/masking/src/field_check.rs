//! The two conditions that a user's own field must meet ("Tower-field doubling" in the specification).

use crate::{
    checked::Check,
    logarithm::{Group, logarithm},
    tower::{
        Field,
        product::{power, product},
    },
};
use core::{error, fmt, marker::PhantomData};

/// The order of the field's multiplicative group, 2^128 - 1.
const ORDER: u128 = u128::MAX;

/// The prime factors of 2^128 - 1 that are small enough for discrete logarithms.
const SMALL_PRIMES: [u64; 8] = [3, 5, 17, 257, 641, 65537, 274177, 6700417];
/// The one other prime factor.
const LARGE_PRIME: u64 = 67280421310721;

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

impl<F: Field> Check for F {
    type Error = FieldError;

    fn check() -> Result<(), FieldError> {
        if !is_primitive::<F>() {
            return Err(FieldError::NotPrimitive);
        }
        let x = F::double(1);
        let x_plus_1 = x ^ 1;
        // The small primes' product exceeds the reach, so a k within it equals its own residue.
        let k = small_logarithm::<F>(x_plus_1).ok_or(FieldError::NotPrimitive)?;
        if k <= FORGERY_REACH && power::<F>(x, k) == x_plus_1 {
            return Err(FieldError::Forgeable { k: k as u64 });
        }
        Ok(())
    }
}

/// Whether x has the full order: its order divides that, and divides none of its largest proper divisors.
fn is_primitive<F: Field>() -> bool {
    let x = F::double(1);
    let order_divides = |exponent| power::<F>(x, exponent) == 1;
    let mut primes = SMALL_PRIMES.into_iter().chain([LARGE_PRIME]);
    order_divides(ORDER) && !primes.any(|prime| order_divides(ORDER / u128::from(prime)))
}

/// The logarithm of `element` modulo the product of the small primes.
fn small_logarithm<F: Field>(element: u128) -> Option<u128> {
    logarithm(&Units::<F>(PhantomData), &F::double(1), &element, &SMALL_PRIMES)
}

/// The field without zero.
struct Units<F>(PhantomData<F>);

impl<F: Field> Group for Units<F> {
    type Element = u128;
    const ONE: u128 = 1;

    fn product(&self, a: &u128, b: &u128) -> u128 {
        product::<F>(*a, *b)
    }

    fn project(&self, element: &u128, prime: u64) -> u128 {
        power::<F>(*element, ORDER / u128::from(prime))
    }

    fn fingerprint(element: &u128) -> u64 {
        *element as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Type0, Type1, Type2, Type3, Type4,
        hazmat::{Checked, Tower},
    };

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
