//! MRO over Ascon's permutation. Its 40 bytes are too few for the sponges, and the `ascon` crate has no inverse for OPP.
//!
//! `cargo run --package opp-mro --features hazmat --example over_ascon`

use opp_mro::aead::{Aead, Generate, Key, Nonce, consts::*};
use opp_mro::hazmat::masking::{Feedback, Lfsr, hazmat::Tap};
use opp_mro::hazmat::{Checked, Instance, MroOver, Permutation};

/// Ascon-p\[12\], on little-endian words.
#[derive(Default)]
pub struct Ascon;

impl Permutation for Ascon {
    type Block = [u8; 40];

    fn permute(&self, block: &mut [u8; 40]) {
        let (chunks, _) = block.as_chunks_mut();
        let mut state = core::array::from_fn(|word| u64::from_le_bytes(chunks[word]));
        ascon::permute12(&mut state);
        chunks.copy_from_slice(&state.map(u64::to_le_bytes));
    }
}

/// None of the fourteen named LFSRs has 320 bits.
pub struct Feedback320;

impl Feedback for Feedback320 {
    const TAPS: &[Tap] = &[Tap::Rotl(0, 17), Tap::Shl(3, 21)];
}

impl Instance for Ascon {
    type Lfsr = Lfsr<u64, 5, Feedback320>;
    type KeySize = U16;
    type NonceSize = U16;
    type TagSize = U32;
    const PARAMETERS: &[u8] = b"ascon";
}

#[cfg_attr(test, test)]
fn main() {
    let proof = Checked::new().expect("this LFSR gives every tweak its own mask");
    let cipher = MroOver::<Ascon>::with_lfsr(&Key::<MroOver<Ascon>>::generate(), proof);
    let nonce = Nonce::<MroOver<Ascon>>::generate();
    let sealed = cipher.encrypt(&nonce, &b"a message"[..]).expect("it is not too long");
    assert_eq!(cipher.decrypt(&nonce, &sealed[..]).expect("it is intact"), b"a message");
    println!("{sealed:02x?}");
}
