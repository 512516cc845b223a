//! The LFSRs' algebra, derived from their own code: the claims of sections 3.4 to 3.6 of the OPP paper, and what
//! the specification adds to them.

extern crate std;

use crate::{lfsr::Tap, modulus::Modulus, polynomial::Polynomial, *};
use num_bigint::BigUint;
use std::{collections::HashMap, vec::Vec};

// The polynomials of φ, β and γ.
const PHI: u64 = 0b10;
const BETA: u64 = 0b11;
const GAMMA: u64 = 0b111;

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

fn terms(polynomial: &Polynomial) -> impl Iterator<Item = usize> {
    (0..=polynomial.degree()).filter(|&exponent| polynomial.has_term(exponent))
}

/// The polynomials modulo one of them.
struct Ring {
    modulus: Modulus,
    degree: usize,
}

impl Ring {
    fn new(p: &Polynomial) -> Self {
        Self { modulus: Modulus::new(p), degree: p.degree() }
    }

    fn product(&self, a: &Polynomial, b: &Polynomial) -> Polynomial {
        let mut product = Polynomial::ZERO;
        for place in terms(a) {
            product.add_shifted(b, self.degree - 1, place);
        }
        self.modulus.reduce(&mut product);
        product
    }

    fn power(&self, base: &Polynomial, exponent: &BigUint) -> Polynomial {
        let mut power = Polynomial::ONE;
        for bit in (0..exponent.bits()).rev() {
            self.modulus.square(&mut power, false);
            if exponent.bit(bit) {
                power = self.product(base, &power);
            }
        }
        power
    }

    fn x_to_the(&self, exponent: &BigUint) -> Polynomial {
        self.power(&Polynomial::from_bits(PHI), exponent)
    }

    /// Whether the order of x divides 2^degree - 1, and is a multiple of each of these prime factors of that.
    fn order_has_factors(&self, primes: &[BigUint]) -> bool {
        let order = group_order(self.degree);
        let is_needed = |prime| self.x_to_the(&(&order / prime)) != Polynomial::ONE;
        self.x_to_the(&order) == Polynomial::ONE && primes.iter().all(is_needed)
    }

    fn is_primitive(&self) -> bool {
        self.order_has_factors(&primes(self.degree))
    }

    /// The logarithm of `element` modulo a prime factor of the group's order, by baby steps and giant steps.
    fn logarithm_modulo(&self, element: u64, prime: u128) -> u128 {
        let project = |bits| self.power(&Polynomial::from_bits(bits), &(group_order(self.degree) / prime));
        let walk = |from, by| std::iter::successors(Some(from), move |at| Some(self.product(at, &by)));
        let base = project(PHI);
        let stride = prime.isqrt() + 1;
        let babies: HashMap<_, _> = walk(project(element), base).zip(0..stride).collect();
        let giants = walk(Polynomial::ONE, self.power(&base, &stride.into()));
        giants
            .zip(0..=stride)
            .find_map(|(at, giant)| Some((giant * stride + prime - babies.get(&at)?) % prime))
            .unwrap()
    }

    /// The logarithm of `element` modulo the small primes' product.
    fn small_logarithm(&self, element: u64) -> u128 {
        let mut logarithm = 0;
        let mut modulus = 1;
        for prime in SMALL_PRIMES {
            let residue = self.logarithm_modulo(element, prime);
            while logarithm % prime != residue {
                logarithm += modulus;
            }
            modulus *= prime;
        }
        logarithm
    }
}

const SMALL_PRIMES: [u128; 8] = [3, 5, 17, 257, 641, 65537, 274177, 6700417];

/// Two prime factors of 2^160 - 1, which divides both 2^800 - 1 and 2^1600 - 1.
const WIDE_PRIMES: [u64; 2] = [4278255361, 44479210368001];

#[test]
fn known_minimal_polynomials() {
    assert!(terms(Lfsr512x32::POLYNOMIAL).eq([0, 67, 201, 335, 512]));
    assert!(terms(Lfsr1024x64::POLYNOMIAL).eq([0, 163, 203, 366, 409, 572, 695, 901, 1024]));
}

/// The row's field, once its polynomial has passed for irreducible and of full degree.
macro_rules! field {
    ($row:ident) => {{
        assert_eq!($row::POLYNOMIAL.degree(), $row::BITS, stringify!($row));
        assert!($row::POLYNOMIAL.is_irreducible($row::MODULUS), stringify!($row));
        Ring::new($row::POLYNOMIAL)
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

#[test]
fn the_other_rows_have_periods_beyond_any_index() {
    for prime in WIDE_PRIMES {
        assert!((2..=prime.isqrt()).all(|divisor| prime % divisor != 0));
        assert_eq!(group_order(160) % prime, BigUint::ZERO);
    }
    assert_eq!(WIDE_PRIMES.map(u128::from).iter().product::<u128>().ilog2(), 77);

    macro_rules! check {
        ($($row:ident)*) => {$(
            assert!(field!($row).order_has_factors(&WIDE_PRIMES.map(BigUint::from)), stringify!($row));
        )*};
    }
    check!(Lfsr800x32 Lfsr1600x32 Lfsr1600x64a Lfsr1600x64b);
}

#[test]
fn a_rotation_in_place_of_a_shift_is_reducible() {
    struct Misread;
    impl Feedback for Misread {
        const TAPS: &[Tap] = &[Tap::Rotl(0, 3), Tap::Rotl(3, 59)];
    }
    type Row = Lfsr<u64, 4, Misread>;
    assert!(!Row::POLYNOMIAL.is_irreducible(Row::MODULUS));
}

#[test]
fn irreducible_is_not_yet_primitive() {
    // x^8 + x^4 + x^3 + x + 1, modulo which x has order 51.
    let p = Polynomial::from_bits(0x11b);
    assert!(p.is_irreducible(&Modulus::new(&p)));
    assert!(!Ring::new(&p).is_primitive());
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

#[test]
fn opp_tweak_classes_lie_far_apart() {
    let field = Ring::new(Lfsr1024x64::POLYNOMIAL);
    let beta = field.small_logarithm(BETA).into();
    let gamma = field.small_logarithm(GAMMA).into();
    let modulus: u128 = SMALL_PRIMES.iter().product();
    assert_eq!(least_distance(&beta, &gamma, modulus.into()).bits() - 1, 77);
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
    let field = Ring::new(Lfsr512x32::POLYNOMIAL);
    let beta = LOG_BETA_512.parse().unwrap();
    let gamma = LOG_GAMMA_512.parse().unwrap();
    assert_eq!(field.x_to_the(&beta), Polynomial::from_bits(BETA));
    assert_eq!(field.x_to_the(&gamma), Polynomial::from_bits(GAMMA));
    assert_eq!(least_distance(&beta, &gamma, group_order(512)).bits() - 1, 507);
}
