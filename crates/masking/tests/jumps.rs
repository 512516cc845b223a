//! Jumps against repeated steps, and against each other at indices that steps cannot reach.

use core::{array, fmt::Debug};
use masking::*;

/// A generator's output with no pattern that a mask sequence could share.
fn scramble(index: u64) -> u64 {
    (index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

fn check<T: Copy + PartialEq + Debug>(start: T, step: impl Fn(T) -> T, jump: impl Fn(T, u64) -> T) {
    // Every short jump, then a sample up to several times the widest state.
    let mut mask = start;
    for steps in 0..10_000 {
        if steps < 300 || steps % 97 == 0 {
            assert_eq!(jump(start, steps), mask, "{steps} steps");
        }
        mask = step(mask);
    }

    // By induction from a single step, this ties every power of two to stepping.
    for bit in 0..63 {
        let half = 1 << bit;
        assert_eq!(jump(jump(start, half), half), jump(start, 2 * half), "2^{bit} steps twice");
    }

    for shift in 1..40 {
        let a = scramble(shift) >> shift;
        let b = scramble(100 + shift) >> shift;
        assert_eq!(jump(jump(start, a), b), jump(start, a + b), "{a} + {b} steps");
    }
    assert_eq!(step(jump(start, u64::MAX)), jump(jump(start, 1 << 63), 1 << 63));
}

macro_rules! check_lfsr {
    ($lfsr:ty) => {
        check(
            array::from_fn(|word| scramble(word as u64) as _),
            |words| *<$lfsr>::from_words(words).step().words(),
            |words, steps| *<$lfsr>::from_words(words).jump(steps).words(),
        )
    };
}

#[test]
fn tower_fields() {
    fn check_field<F: Field>() {
        let block = (u128::from(scramble(0)) << 64) | u128::from(scramble(1));
        check(block, F::double, F::jump);
        assert_eq!(F::halve(F::jump(block, 1 << 40)), F::jump(block, (1 << 40) - 1));
    }
    check_field::<Type0>();
    check_field::<Type1>();
    check_field::<Type2>();
    check_field::<Type3>();
    check_field::<Type4>();
}

#[test]
fn lfsrs_of_128_bits() {
    check_lfsr!(Lfsr128x8);
    check_lfsr!(Lfsr128x32a);
    check_lfsr!(Lfsr128x32b);
    check_lfsr!(Lfsr128x64);
}

#[test]
fn wider_lfsrs() {
    check_lfsr!(Lfsr256x32);
    check_lfsr!(Lfsr256x64);
    check_lfsr!(Lfsr512x32);
    check_lfsr!(Lfsr512x64);
    check_lfsr!(Lfsr800x32);
    check_lfsr!(Lfsr1024x8);
    check_lfsr!(Lfsr1024x64);
    check_lfsr!(Lfsr1600x32);
    check_lfsr!(Lfsr1600x64a);
    check_lfsr!(Lfsr1600x64b);
}

/// A bare rotation has the polynomial x^b + 1, of full degree at any size.
#[cfg(feature = "hazmat")]
#[test]
fn custom_lfsrs_from_the_smallest_size_to_the_largest() {
    struct Rotation;
    impl Feedback for Rotation {
        const TAPS: &[hazmat::Tap] = &[hazmat::Tap::Rotl(0, 1)];
    }
    check_lfsr!(Lfsr<u8, 1, Rotation>);
    check_lfsr!(Lfsr<u8, 9, Rotation>);
    check_lfsr!(Lfsr<u16, 3, Rotation>);
    check_lfsr!(Lfsr<u16, 8, Rotation>);
    check_lfsr!(Lfsr<u64, 32, Rotation>);
}
