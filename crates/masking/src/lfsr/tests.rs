//! The LFSRs' algebra, derived from their own code.

extern crate std;

use crate::{lfsr::Tap, polynomial::Polynomial, *};
use num_bigint::BigUint;
use std::{collections::HashMap, vec::Vec};

/// The prime factors of the Fermat numbers F0 to F9, but for the largest of each.
const FERMAT_FACTORS: [&[&str]; 10] = [
    &[],
    &[],
    &[],
    &[],
    &[],
    &["641"],
    &["274177"],
    &["59649589127497217"],
    &["1238926361552897"],
    &["2424833", "7455602825647884208337395736200454918783366342657"],
];

fn group_order(bits: usize) -> BigUint {
    (BigUint::from(1u8) << bits) - 1u8
}

/// The prime factors of 2^bits - 1, for a power of two up to 1024.
fn primes(bits: usize) -> Vec<BigUint> {
    let mut primes = Vec::new();
    for (index, factors) in FERMAT_FACTORS[..bits.ilog2() as usize].iter().enumerate() {
        let factors: Vec<BigUint> = factors.iter().map(|text| text.parse().unwrap()).collect();
        primes.push((group_order(1 << index) + 2u8) / factors.iter().product::<BigUint>());
        primes.extend(factors);
    }
    assert_eq!(primes.iter().product::<BigUint>(), group_order(bits));
    primes
}

fn is_primitive(modulus: &Polynomial) -> bool {
    let order = group_order(modulus.degree());
    let is_one = |exponent: BigUint| modulus.x_to_the(&exponent.to_u64_digits()) == Polynomial::from_bits(1);
    is_one(order.clone()) && !primes(modulus.degree()).iter().any(|prime| is_one(&order / prime))
}

#[test]
fn known_minimal_polynomials() {
    assert!(Lfsr512x32::POLYNOMIAL.terms().eq([0, 67, 201, 335, 512]));
    assert!(Lfsr1024x64::POLYNOMIAL.terms().eq([0, 163, 203, 366, 409, 572, 695, 901, 1024]));
}

#[test]
fn every_row_is_irreducible_and_primitive_where_the_factors_are_known() {
    macro_rules! check {
        ($($row:ident)*) => {$(
            assert_eq!($row::POLYNOMIAL.degree(), $row::BITS);
            assert!($row::POLYNOMIAL.is_irreducible(), stringify!($row));
            assert!(!$row::BITS.is_power_of_two() || is_primitive(&$row::POLYNOMIAL), stringify!($row));
        )*};
    }
    check!(Lfsr128x8 Lfsr128x32a Lfsr128x32b Lfsr128x64 Lfsr256x32 Lfsr256x64 Lfsr512x32 Lfsr512x64);
    check!(Lfsr800x32 Lfsr1024x8 Lfsr1024x64 Lfsr1600x32 Lfsr1600x64a Lfsr1600x64b);
}

#[test]
fn a_rotation_in_place_of_a_shift_is_reducible() {
    struct Misread;
    impl Feedback for Misread {
        const TAPS: &[Tap] = &[Tap::Rotl(0, 3), Tap::Rotl(3, 59)];
    }
    let polynomial = Lfsr::<u64, 4, Misread>::POLYNOMIAL;
    assert!(!polynomial.is_irreducible());
    // x^8 + x^4 + x^3 + x + 1 is irreducible, but x has order 51.
    assert!(Polynomial::from_bits(0x11b).is_irreducible() && !is_primitive(&Polynomial::from_bits(0x11b)));
}

fn multiply(a: &Polynomial, b: &Polynomial) -> Polynomial {
    let mut product = Polynomial::ZERO;
    a.terms().for_each(|place| product.add_shifted(b, 1023, place));
    Lfsr1024x64::POLYNOMIAL.reduce(product)
}

fn power(base: &Polynomial, exponent: &BigUint) -> Polynomial {
    (0..exponent.bits()).rev().fold(Polynomial::from_bits(1), |power, bit| {
        let square = multiply(&power, &power);
        if exponent.bit(bit) { multiply(&square, base) } else { square }
    })
}

const SMALL_PRIMES: [u128; 8] = [3, 5, 17, 257, 641, 65537, 274177, 6700417];

/// The logarithm in OPP's field, modulo the small primes' product.
fn logarithm(element: u64) -> u128 {
    let (mut logarithm, mut modulus) = (0, 1);
    for prime in SMALL_PRIMES {
        let project = |bits| power(&Polynomial::from_bits(bits), &(group_order(1024) / prime));
        let (base, stride) = (project(2), prime.isqrt() + 1);
        let walk = |from, by| std::iter::successors(Some(from), move |at| Some(multiply(at, &by)));
        let babies: HashMap<_, _> = walk(project(element), base).zip(0..stride).collect();
        let residue = walk(Polynomial::from_bits(1), power(&base, &stride.into()))
            .zip(0..=stride)
            .find_map(|(at, giant)| Some((giant * stride + prime - babies.get(&at)?) % prime))
            .unwrap();
        while logarithm % prime != residue {
            logarithm += modulus;
        }
        modulus *= prime;
    }
    logarithm
}

#[test]
fn opp_tweak_classes_lie_far_apart() {
    let modulus: u128 = SMALL_PRIMES.iter().product();
    let (beta, gamma) = (logarithm(0b11), logarithm(0b111));
    let mut classes: Vec<u128> =
        (0..8).map(|class| (class % 4 * beta + class / 4 * gamma) % modulus).collect();
    classes.push(modulus);
    classes.sort();
    assert_eq!(classes.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap().ilog2(), 77);
}
