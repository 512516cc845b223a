//! Many doublings at once ("Jumps" in the specification).
//!
//! Doubling is linear over GF(2), like an LFSR's step, so the method of section 3.5 of the OPP paper serves here too:
//! if p(ψ) = 0 and r = x^i mod p, then ψ^i = r(ψ). That takes no product in the tower.

use super::{BLOCK_BITS, Field};
use crate::modulus128::Modulus128;

/// The coefficients of r that are applied at once.
const DIGIT_BITS: u32 = 4;
const DIGIT_VALUES: usize = 1 << DIGIT_BITS;

/// ψ^`steps`(`block`).
pub fn jump<F: Field>(block: u128, steps: u64) -> u128 {
    // Each field gets its table only in a program that jumps in it.
    let modulus = const { &Modulus128::new(polynomial::<F>()) };
    apply::<F>(modulus.x_to_the(steps), block)
}

/// r(ψ) applied to `block`, by Horner's rule on r's digits. Only r, which is public, picks the table's entries.
fn apply<F: Field>(r: u128, block: u128) -> u128 {
    let multiples = small_multiples::<F>(block);
    let length = u128::BITS - r.leading_zeros();
    let mut sum = 0;
    for place in (0..length.div_ceil(DIGIT_BITS)).rev() {
        for _ in 0..DIGIT_BITS {
            sum = F::double(sum);
        }
        let digit = (r >> (DIGIT_BITS * place)) as usize % DIGIT_VALUES;
        sum ^= multiples[digit];
    }
    sum
}

/// d(ψ) applied to `block`, for each digit d.
#[inline(always)]
fn small_multiples<F: Field>(block: u128) -> [u128; DIGIT_VALUES] {
    let mut multiples = [0; DIGIT_VALUES];
    multiples[1] = block;
    for half in 1..DIGIT_VALUES / 2 {
        let even = F::double(multiples[half]);
        multiples[2 * half] = even;
        multiples[2 * half + 1] = even ^ block;
    }
    multiples
}

/// A polynomial p over GF(2) with p(ψ) = 0, without its leading term x^128.
///
/// Write μ as m(x) + α, where m has only the coefficients 0 and 1. In the tower μ = 0, so α = m(x). Also ρ(α) = 0,
/// which gives p = ρ(m(x)). This holds whether or not ρ and μ are irreducible.
const fn polynomial<F: Field>() -> u128 {
    // Horner's rule, from ρ's leading term down. Only the last product reaches x^128, which drops out.
    let mut p = 1;
    let mut exponent = F::WORD_BITS;
    while exponent > 0 {
        exponent -= 1;
        let coefficient = (F::RHO >> exponent) & 1;
        p = times_m::<F>(p) ^ coefficient as u128;
    }
    p
}

/// m(x)·`value` modulo x^128.
const fn times_m<F: Field>(value: u128) -> u128 {
    let degree = BLOCK_BITS / F::WORD_BITS;
    let mut product = value.unbounded_shl(degree);
    let mut exponent = 1;
    while exponent < degree {
        if (F::MU >> exponent) & 1 == 1 {
            product ^= value << exponent;
        }
        exponent += 1;
    }
    product
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Type0, Type1, Type2, Type3, Type4,
        tower::{
            Tower,
            product::{power, product},
        },
    };

    fn check<F: Field>() {
        let block = 0x0123_4567_89ab_cdef_f1e2_d3c4_b5a6_9788;
        let x = F::double(1);
        for steps in [1 << 30, (1 << 30) - 1, 0x9e37_79b9_7f4a_7c15, u64::MAX] {
            assert_eq!(jump::<F>(block, steps), product::<F>(block, power::<F>(x, steps.into())));
        }
    }

    #[test]
    fn far_jumps_agree_with_powers_in_the_tower() {
        check::<Type0>();
        check::<Type1>();
        check::<Type2>();
        check::<Type3>();
        check::<Type4>();
    }

    #[test]
    fn towers_that_are_no_fields_jump_too() {
        check::<Tower<1, 0, 0b10>>();
        check::<Tower<1, 1, { u128::MAX - 1 }>>();
        check::<Tower<8, 1, 0x82>>();
        check::<Tower<8, 0, 0>>();
        check::<Tower<64, { u64::MAX }, 0>>();
    }
}
