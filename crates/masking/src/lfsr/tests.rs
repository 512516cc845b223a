//! The LFSRs' algebra, derived from their own code: the claims of sections 3.4 to 3.6 of the OPP paper, and what
//! the specification adds to them.

extern crate std;

use super::tweak_space::{BETA, GAMMA, PHI, Remainders};
use crate::{
    hazmat::{Checked, LfsrError},
    lfsr::Tap,
    logarithm::logarithm,
    modulus::Modulus,
    polynomial::Polynomial,
    *,
};
use num_bigint::BigUint;
use std::vec::Vec;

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
        let fermat_number = group_order(1 << index) + 2u8;
        primes.push(fermat_number / factors.iter().product::<BigUint>());
        primes.extend(factors);
    }
    assert_eq!(primes.iter().product::<BigUint>(), group_order(bits));
    primes
}

impl Remainders<'_> {
    fn x_to_the(&self, exponent: &BigUint) -> Polynomial {
        let mut power = Polynomial::ONE;
        for bit in (0..exponent.bits()).rev() {
            self.modulus.square(&mut power, exponent.bit(bit));
        }
        power
    }

    /// Whether the order of x divides 2^degree - 1, and is a multiple of each prime factor of that.
    fn is_primitive(&self) -> bool {
        let order = group_order(self.degree);
        let is_needed = |prime| self.x_to_the(&(&order / prime)) != Polynomial::ONE;
        self.x_to_the(&order) == Polynomial::ONE && primes(self.degree).iter().all(is_needed)
    }
}

#[test]
fn known_minimal_polynomials() {
    assert!(Lfsr512x32::POLYNOMIAL.terms().eq([0, 67, 201, 335, 512]));
    assert!(Lfsr1024x64::POLYNOMIAL.terms().eq([0, 163, 203, 366, 409, 572, 695, 901, 1024]));
}

/// The row's field, once its polynomial has passed for irreducible and of full degree.
macro_rules! field {
    ($row:ident) => {{
        assert_eq!($row::POLYNOMIAL.degree(), $row::BITS, stringify!($row));
        assert!($row::POLYNOMIAL.is_irreducible($row::MODULUS), stringify!($row));
        $row::field()
    }};
}

#[test]
fn rows_are_primitive_where_all_the_factors_are_known() {
    macro_rules! check {
        ($($row:ident)*) => {$(
            assert!(field!($row).is_primitive(), stringify!($row));
        )*};
    }
    check!(Lfsr128x8 Lfsr128x32a Lfsr128x32b Lfsr128x64 Lfsr256x32 Lfsr256x64 Lfsr512x32 Lfsr512x64);
    check!(Lfsr1024x8 Lfsr1024x64);
}

/// Two separate programs found 2^70 or more for each.
#[test]
fn every_row_has_the_whole_tweak_space() {
    macro_rules! check {
        ($($row:ident)*) => {$(
            assert!(field!($row).least_distance() >= Some(1 << 70), stringify!($row));
        )*};
    }
    check!(Lfsr128x8 Lfsr128x32a Lfsr128x32b Lfsr128x64 Lfsr256x32 Lfsr256x64 Lfsr512x32 Lfsr512x64);
    check!(Lfsr800x32 Lfsr1024x8 Lfsr1024x64 Lfsr1600x32 Lfsr1600x64a Lfsr1600x64b);
}

#[test]
fn tweaks_that_collide_are_found() {
    // The field that PAE1's forgery needs: x is primitive, and x^214 = x + 1, so β is φ^214.
    let mut p = Polynomial::from_bits(0xde9aa14bf4bf71b5);
    p.add_bits(0x2499404a0792d7fa, 64);
    p.add_bits(1, 128);
    let field = Remainders { modulus: &Modulus::new(&p), degree: 128 };
    assert_eq!(field.x_to_the(&214u8.into()), BETA);
    assert_eq!(field.least_distance(), Some(214));
}

#[test]
fn a_narrow_lfsr_is_refused() {
    struct Narrow;
    impl Feedback for Narrow {
        const TAPS: &[Tap] = &[Tap::Rotl(0, 27), Tap::Shl(1, 7)];
    }
    assert_eq!(Checked::<Lfsr<u32, 2, Narrow>>::new().err(), Some(LfsrError::TweaksMayCollide));
}

#[test]
fn a_rotation_in_place_of_a_shift_is_reducible() {
    struct Misread;
    impl Feedback for Misread {
        const TAPS: &[Tap] = &[Tap::Rotl(0, 3), Tap::Rotl(3, 59)];
    }
    assert_eq!(Checked::<Lfsr<u64, 4, Misread>>::new().err(), Some(LfsrError::Reducible));
}

#[test]
fn irreducible_is_not_yet_primitive() {
    // x^8 + x^4 + x^3 + x + 1, modulo which x has order 51.
    let p = Polynomial::from_bits(0x11b);
    assert!(p.is_irreducible(&Modulus::new(&p)));
    assert!(!Remainders { modulus: &Modulus::new(&p), degree: 8 }.is_primitive());
}

#[test]
fn irreducible_polynomials_come_in_the_numbers_that_gauss_gives() {
    for (degree, expected) in [(2, 1), (3, 2), (6, 9), (8, 30), (10, 99)] {
        let candidates = (1 << degree..2 << degree).map(Polynomial::from_bits);
        assert_eq!(candidates.filter(|p| p.is_irreducible(&Modulus::new(p))).count(), expected);
    }
}

/// The fewest steps between two of the classes β^j γ^k for j < 4 and k < 2, given the logarithms of β and γ.
fn least_distance(beta: &BigUint, gamma: &BigUint, modulus: BigUint) -> BigUint {
    let mut classes = Vec::new();
    for j in 0..4u8 {
        for k in 0..2u8 {
            classes.push((beta * j + gamma * k) % &modulus);
        }
    }
    classes.push(modulus);
    classes.sort();
    classes.windows(2).map(|pair| &pair[1] - &pair[0]).min().unwrap()
}

// The logarithms for 1024/64.
const LOG_BETA_1024: &str = concat!(
    "35603138107023801689418950680617688467686528799165242796753456565509842707655755",
    "41375310062097902188572019667853514803076973117094568313720185984991744411961470",
    "33260221616158337836258365757075663102493592798424982722386995285762306852428057",
    "63938951155448126495512475014867387149681903876406067502645471152193",
);
const LOG_GAMMA_1024: &str = concat!(
    "16100564391890287934521444613155584470201173764326425524859486238161374654279717",
    "80030070613674960763060149673626737775471400899387001441124240813887118712907973",
    "31925162962836139826735188094806916145979305225719071179482911643233555281698543",
    "543964820295077819472534171313076937775797909159788879361876099888834",
);

#[test]
fn the_full_logarithms_set_the_1024_bit_tweak_classes_far_apart() {
    const PRIMES: [u64; 6] = [3, 5, 17, 257, 641, 65537];
    let field = Lfsr1024x64::field();
    let beta: BigUint = LOG_BETA_1024.parse().unwrap();
    let gamma: BigUint = LOG_GAMMA_1024.parse().unwrap();
    for (full, element) in [(&beta, BETA), (&gamma, GAMMA)] {
        assert_eq!(field.x_to_the(full), element);
        // The check's own logarithms are these, modulo its primes.
        let residue = logarithm(&field, &PHI, &element, &PRIMES).unwrap();
        assert_eq!(full % PRIMES.iter().product::<u64>(), residue.into());
    }
    assert!(least_distance(&beta, &gamma, group_order(1024)).bits() > 1016);
}

// The logarithms for 512/32, from section 3.6.3 of the OPP paper.
const LOG_BETA_512: &str = concat!(
    "50163230286657067056366097095502896190369019796688734872643788516514405882411611",
    "15592058268630926672385451223577928705426532802261055149398490181820929802",
);
const LOG_GAMMA_512: &str = concat!(
    "77897950545970351229609335026530822098657247807843812166626513019333878034142500",
    "47794195008130367563340111859664658120077665654853201902548299365773789462",
);

#[test]
fn the_papers_logarithms_set_the_512_bit_tweak_classes_far_apart() {
    let field = Lfsr512x32::field();
    let beta = LOG_BETA_512.parse().unwrap();
    let gamma = LOG_GAMMA_512.parse().unwrap();
    assert_eq!(field.x_to_the(&beta), BETA);
    assert_eq!(field.x_to_the(&gamma), GAMMA);
    assert_eq!(least_distance(&beta, &gamma, group_order(512)).bits() - 1, 507);
}
