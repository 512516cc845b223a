//! p-OMD's table of calls, seen through a compression function that records them.

use crate::{instance, seal};
use masked_aead::{
    aead::{
        AeadInOut, KeyInit, KeySizeUser,
        array::Array,
        consts::{U24, U32},
    },
    masking::{Be256, Double, gray},
    pomd::{
        self, Pomd, PomdSha256,
        hazmat::{Compression, Custom},
    },
};
use std::{cell::RefCell, collections::BTreeSet};
use testkit::catalog::Tier;
use testkit::reference::pattern;

thread_local!(static CHAINS: RefCell<Vec<[u8; 32]>> = const { RefCell::new(Vec::new()) });

/// Records each chaining input. F(0, 0) is 1 and all else is 0, so that a mask reads as the integer 16·gray(i) + j.
#[derive(Clone)]
struct Recorder;

impl KeySizeUser for Recorder {
    type KeySize = U32;
}

impl KeyInit for Recorder {
    fn new(_: &Array<u8, U32>) -> Self {
        Self
    }
}

impl Compression for Recorder {
    type Size = U32;

    fn compress(&self, chain: &Array<u8, U32>, input: &Array<u8, U32>) -> Array<u8, U32> {
        CHAINS.with_borrow_mut(|chains| chains.push(chain.0));
        Array::from_fn(|index| u8::from(index == 31 && chain.0 == [0; 32] && input.0 == [0; 32]))
    }
}

/// The chaining inputs of one message of zeros, without the key's setup.
fn calls(header_len: usize, message_len: usize) -> Vec<[u8; 32]> {
    let cipher = Pomd::<Custom<Recorder>, U24, U32>::new(&[0; 32].into());
    CHAINS.take();
    cipher
        .encrypt_inout_detached(&[1; 24].into(), &vec![0; header_len], (&mut vec![0; message_len][..]).into())
        .unwrap();
    CHAINS.take()
}

#[test]
fn a_function_that_is_already_keyed_serves_as_well() {
    type Scheme = Pomd<Custom<Recorder>, U24, U32>;
    let recorded = |make: fn() -> Scheme| {
        CHAINS.take();
        seal(&make(), &[1; 24], b"header", &pattern(100, 0));
        CHAINS.take()
    };
    assert_eq!(recorded(|| Recorder.into()), recorded(|| Scheme::new(&[0; 32].into())));
}

#[test]
fn a_header_of_one_block_more_than_the_message_is_free() {
    for blocks in 0..6 {
        for header_len in 0..=32 * (blocks + 1) {
            assert_eq!(calls(header_len, 32 * blocks).len(), blocks + 2);
        }
        assert_eq!(calls(32 * (blocks + 1) + 1, 32 * blocks).len(), blocks + 3);
        assert_eq!(calls(32 * (blocks + 1) + 65, 32 * blocks).len(), blocks + 4);
    }
}

#[test]
fn all_thirteen_last_calls() {
    let (reference, mut seen) = (instance("pomd-sha256", &[7; 32], 32).keyed(), BTreeSet::new());
    for message_len in [0, 5, 32, 37] {
        for header_len in [0, 5, 32, 37, 64, 69, 96, 101, 128, 133, 160, 192] {
            let chains = calls(header_len, message_len);
            let one = Be256::from_bytes(std::array::from_fn(|index| u8::from(index == 31)));
            seen.insert(
                chains.last().unwrap()[31] ^ one.times(16 * gray(chains.len() as u64 - 1)).bytes()[31],
            );

            let (header, message) = (pattern(header_len, 100), pattern(message_len, 0));
            for (tier, _) in Tier::distinct(pomd::backend) {
                let cipher = tier.limit(|| PomdSha256::new(&[7; 32].into()));
                assert_eq!(
                    seal(&cipher, &[1; 24], &header, &message),
                    reference.seal(&[1; 24], &header, &message)
                );
            }
        }
    }
    assert_eq!(seen, (3..=15).collect());
}
