//! BLAKE2b's instances, made as a user's own, are the named types.

use masked_aead::{
    aead::{
        Aead, KeyInit, Payload,
        consts::{U16, U32},
    },
    masking::Lfsr1024x64,
    opp_mro::{Mro4, Mrs4, Mrso4, Opp4, hazmat::*},
};
use testkit::reference::{opp_mro, pattern};

#[derive(Default)]
struct FourRounds;

impl Permutation for FourRounds {
    type Block = [u8; 128];

    fn permute(&self, block: &mut Self::Block) {
        Blake2b::<4>.permute(block);
    }
}

impl InvertiblePermutation for FourRounds {
    fn unpermute(&self, block: &mut Self::Block) {
        Blake2b::<4>.unpermute(block);
    }
}

impl Instance for FourRounds {
    type Lfsr = Lfsr1024x64;
    type KeySize = U32;
    type NonceSize = U16;
    type TagSize = U32;
    const PARAMETERS: &[u8] = &(4 | 256u128 << 64).to_le_bytes();
}

#[test]
fn each_mode_over_blake2b_equals_its_named_type() {
    fn check<Over: Aead + KeyInit, Named: Aead<NonceSize = Over::NonceSize> + KeyInit>() {
        let key = pattern(32, 17);
        let (over, named) = (Over::new_from_slice(&key).unwrap(), Named::new_from_slice(&key).unwrap());
        let nonce = &pattern(16, 201)[..].try_into().unwrap();
        for len in (0..5000).step_by(96).chain([1, 127, 128, 129]) {
            let (msg, aad) = (&pattern(len, 0), &pattern(len / 3, 100));
            let sealed = named.encrypt(nonce, Payload { msg, aad }).unwrap();
            assert!(over.encrypt(nonce, Payload { msg, aad }).unwrap() == sealed, "{len}");
            assert!(over.decrypt(nonce, Payload { msg: &sealed, aad }).unwrap() == *msg, "{len}");
        }
    }
    check::<OppOver<FourRounds>, Opp4>();
    check::<MroOver<FourRounds>, Mro4>();
    check::<MrsOver<FourRounds>, Mrs4>();
    check::<MrsoOver<FourRounds>, Mrso4>();
}

#[test]
fn blake2b_takes_any_round_count() {
    fn check<const ROUNDS: usize>() {
        let input = pattern(128, ROUNDS);
        let mut block = input[..].try_into().unwrap();
        Blake2b::<ROUNDS>.permute(&mut block);
        assert_eq!(block[..], opp_mro::permute(ROUNDS, &input));
        Blake2b::<ROUNDS>.unpermute(&mut block);
        assert_eq!(block[..], input);
    }
    check::<1>();
    check::<5>();
    check::<12>();
}
