//! MRO, MRS and MRSO over Keccak-f\[1600\]. OPP would need the inverse, which the `keccak` crate lacks.
//!
//! `cargo run --package opp-mro --features hazmat --example over_keccak`

use opp_mro::aead::{Aead, Generate, Key, KeyInit, Nonce, consts::*};
use opp_mro::hazmat::{Instance, MroOver, MrsOver, MrsoOver, Permutation, masking::Lfsr1600x64a};

/// FIPS 202's permutation, on little-endian lanes.
#[derive(Default)]
pub struct KeccakF1600(keccak::Keccak);

impl Permutation for KeccakF1600 {
    type Block = [u8; 200];

    fn permute(&self, block: &mut [u8; 200]) {
        let (chunks, _) = block.as_chunks_mut();
        let mut lanes = core::array::from_fn(|lane| u64::from_le_bytes(chunks[lane]));
        self.0.with_f1600(|f1600| f1600(&mut lanes));
        chunks.copy_from_slice(&lanes.map(u64::to_le_bytes));
    }
}

impl Instance for KeccakF1600 {
    type Lfsr = Lfsr1600x64a;
    type KeySize = U32;
    type NonceSize = U24;
    type TagSize = U32;
    const PARAMETERS: &[u8] = b"keccak-f[1600]";
}

fn round_trip<Cipher: Aead + KeyInit>() {
    let (cipher, nonce) = (Cipher::new(&Key::<Cipher>::generate()), Nonce::<Cipher>::generate());
    let sealed = cipher.encrypt(&nonce, &b"a message"[..]).expect("it is not too long");
    assert_eq!(cipher.decrypt(&nonce, &sealed[..]).expect("it is intact"), b"a message");
    println!("{sealed:02x?}");
}

#[cfg_attr(test, test)]
fn main() {
    round_trip::<MroOver<KeccakF1600>>();
    round_trip::<MrsOver<KeccakF1600>>();
    round_trip::<MrsoOver<KeccakF1600>>();
}
