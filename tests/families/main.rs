//! What is particular to one family. `conformance` has what holds for all.

mod aes_rounds;
mod block_ciphers;
mod custom_masks;
mod instances;
mod lae;
mod masks;
mod mem;
mod messages;
mod ocb3;
mod panics;
mod pomd;
mod reassembler;
mod vector_mac;

use masked_aead::aead::{AeadInOut, Nonce};
use testkit::reference::{Instance, Sealed};

fn instance(scheme: &str, key: &[u8], tag_len: usize) -> Instance {
    Instance { scheme: scheme.into(), key: key.to_vec(), tag_len, ..Instance::default() }
}

/// Seals, and checks that the result opens again.
fn seal<A: AeadInOut>(cipher: &A, nonce: &[u8], header: &[u8], message: &[u8]) -> Sealed {
    let (nonce, mut ct) = (Nonce::<A>::try_from(nonce).unwrap(), message.to_vec());
    let tag = cipher.encrypt_inout_detached(&nonce, header, ct.as_mut_slice().into()).unwrap();
    let mut opened = ct.clone();
    cipher.decrypt_inout_detached(&nonce, header, opened.as_mut_slice().into(), &tag).unwrap();
    assert_eq!(opened, message);
    Sealed { ct, tag: tag.to_vec() }
}

/// Seeded numbers under a bound, and seeded bytes.
struct Random(proptest::test_runner::TestRng);

impl Random {
    fn new() -> Self {
        Self(proptest::test_runner::TestRng::deterministic_rng(Default::default()))
    }

    fn bytes(&mut self, len: usize) -> Vec<u8> {
        let mut bytes = vec![0; len];
        proptest::prelude::Rng::fill_bytes(&mut self.0, &mut bytes);
        bytes
    }

    fn under(&mut self, bound: usize) -> usize {
        proptest::prelude::Rng::next_u32(&mut self.0) as usize % bound
    }

    fn bytes_under(&mut self, bound: usize) -> Vec<u8> {
        let len = self.under(bound);
        self.bytes(len)
    }
}
