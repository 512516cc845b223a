//! SPRING, and LAE's keys.

use crate::{Random, seal};
use masked_aead::{
    lae_spring::{self, InvalidLength, KeyInit, Lae1, Lae1Mac, Lae2, Lae3, Mac, hazmat::Spring},
    masking::gray,
};
use testkit::catalog::Tier;
use testkit::reference::pattern;

fn on_every_back_end(key: &[u8]) -> Vec<Spring> {
    let build = |(tier, _): (Tier, _)| tier.limit(|| Spring::from_expanded_key(key).unwrap());
    Tier::distinct(lae_spring::backend).into_iter().map(build).collect()
}

/// Both ways in, against multiplication modulo 514.
fn check_against_schoolbook(key: &[u8], inputs: &[[u8; 16]]) {
    let reference = testkit::reference::spring::Spring::from_bytes(key);
    let expected = Vec::from_iter(inputs.iter().map(|&input| reference.eval(input)));
    let counted = [0, 1].map(|i: u128| reference.eval(i.to_be_bytes()));
    for spring in on_every_back_end(key) {
        let (mut outputs, mut stream) = (inputs.to_vec(), [[0; 16]; 2]);
        spring.evaluate_each(&mut outputs);
        spring.evaluate_counter(&[0; 12], 0, &mut stream).unwrap();
        assert_eq!((&outputs, stream), (&expected, counted));
    }
}

#[test]
fn random_keys_and_inputs() {
    let mut random = Random::new();
    for count in [6, 7] {
        check_against_schoolbook(
            &random.bytes(Spring::EXPANDED_KEY_LEN),
            random.bytes(16 * count).as_chunks().0,
        );
    }
}

/// Values of ±128 everywhere make the transform's sums as large as they get. Signs that follow one bit of the place
/// move the largest difference to each stage in turn.
#[test]
fn extreme_keys() {
    let logarithm =
        |value: u32| (0..=255).find(|&e| (0..e).fold(1, |power, _| power * 3 % 257) == value).unwrap();
    let extremes: [u8; 2] = [logarithm(128), logarithm(257 - 128)];
    // a alone has the pattern. Each s_j flips every sign, or none.
    let mut key = [[128; 144], [0; 144]].concat().repeat(65)[..Spring::EXPANDED_KEY_LEN].to_vec();
    for sign_bits in [0, 1, 2, 4, 8, 16, 32, 64, 127u8] {
        for (k, exponent) in (0..).zip(&mut key[..128]) {
            *exponent = extremes[(k & sign_bits).count_ones() as usize % 2];
        }
        check_against_schoolbook(&key, &[0, 1, u128::MAX].map(u128::to_be_bytes));
    }
    check_against_schoolbook(&[0xff; Spring::EXPANDED_KEY_LEN], &[[0xff; 16]]);
}

#[test]
fn counter_mode_equals_direct_evaluation() {
    for spring in on_every_back_end(&Random::new().bytes(Spring::EXPANDED_KEY_LEN)) {
        for first in [0, 1, 29, 4090, (1 << 31) - 37, u32::MAX - 99] {
            let mut outputs = [[0; 16]; 100];
            spring.evaluate_counter(&[9; 12], first, &mut outputs).unwrap();
            for (index, output) in (u64::from(first)..).zip(outputs) {
                let input = [&[9; 12][..], &(gray(index) as u32).to_be_bytes()].concat();
                assert_eq!(output, spring.evaluate(input[..].try_into().unwrap()), "at {index}");
            }
        }
        assert!(spring.evaluate_counter(&[9; 12], u32::MAX, &mut [[0; 16]; 2]).is_err());
    }
}

#[test]
fn expanded_keys() {
    macro_rules! check {
        ($($type:ident $label:literal $len:literal;)+) => {$(
            let bytes = testkit::reference::spring::expand($label, &[7; 32], $len + 1);
            let sealed = |cipher: &$type| seal(cipher, &[1; 12], b"header", &pattern(300, 0));
            let expected = sealed(&$type::new(&[7; 32].into()));
            assert_eq!(sealed(&$type::from_expanded_key(&bytes[..$len]).unwrap()), expected);
            assert_eq!(sealed($type::new_in(&mut Some($type::new(&[8; 32].into())), &[7; 32].into())), expected);
            for len in [0, $len - 1, $len + 1] {
                assert_eq!($type::from_expanded_key(&bytes[..len]).err(), Some(InvalidLength));
            }
        )+};
    }
    check! {
        Lae1 b"LAE1" 37168;
        Lae2 b"LAE2" 18592;
        Lae3 b"LAE3" 18576;
    }
    let given =
        Lae1Mac::from_expanded_key(&testkit::reference::spring::expand(b"LAE1", &[7; 32], 37168)).unwrap();
    assert!(given.finalize() == Lae1Mac::new(&[7; 32].into()).finalize());
}

#[test]
fn keyed_objects_have_their_documented_sizes() {
    let sizes = [size_of::<Lae1>(), size_of::<Lae2>(), size_of::<Lae3>(), size_of::<Lae1Mac>()];
    assert_eq!(sizes.map(|size| (size + 512) / 1024), [57, 33, 24, 24]);
}

#[test]
fn an_announced_length_is_held_to() {
    let (cipher, nonce) = (Lae3::new(&[7; 32].into()), [1; 12].into());
    let mut header = cipher.start_with_length(&nonce, 5).unwrap();
    assert!(header.update(b"sixsix").is_err() && header.update(b"four").is_ok());
    assert!(header.finish().is_err());
}
