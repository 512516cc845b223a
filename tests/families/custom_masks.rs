//! A mask generator of a user's own.

use crate::{Random, seal};
use aes::Aes128;
use masked_aead::gocb::{
    self, Aes128Gocb1, KeyInit,
    hazmat::{CustomGocb, MaskGenerator, Part},
};
use testkit::catalog::Tier;

type Encrypt<'a> = &'a dyn Fn([u8; 16]) -> [u8; 16];

/// A1 as the specification writes it. It keeps H.
#[derive(Clone)]
struct A1(u128);

impl MaskGenerator for A1 {
    const MAX_LEN: u64 = 1 << 40;
    type State = u128;

    fn new(encrypt: Encrypt<'_>, _: usize) -> Self {
        Self(u128::from_be_bytes(encrypt([0; 16])))
    }

    fn start(&self, _: Encrypt<'_>, nonce: &[u8]) -> u128 {
        nonce.iter().fold(0, |value, &byte| value << 8 | u128::from(byte)) << 32
    }

    fn mask(&self, encrypt: Encrypt<'_>, nonce: &mut u128, part: Part, index: u64, role: u8) -> [u8; 16] {
        let chunk = (index - u64::from(role == 0)) / 64;
        let key = encrypt((*nonce | 1 << 31 | u128::from(chunk)).to_be_bytes());
        let mask = u128::from_be_bytes(
            testkit::reference::gocb::aes1(&key, (4 * index) as u8 + role).try_into().unwrap(),
        );
        (mask ^ if part == Part::Header { self.0 } else { 0 }).to_be_bytes()
    }
}

#[test]
fn a1_written_by_a_user_equals_gocb1() {
    let (mut random, key) = (Random::new(), [7; 16].into());
    for (tier, _) in Tier::distinct(gocb::backend) {
        let custom = tier.limit(|| CustomGocb::<Aes128, A1>::new(&key));
        let (nonce, header, message) = (random.bytes(12), random.bytes(1111), random.bytes(2222));
        assert_eq!(
            seal(&custom, &nonce, &header, &message),
            seal(&Aes128Gocb1::new(&key), &nonce, &header, &message)
        );
    }
}
