//! Other libraries.

use masked_aead_bench::{
    subjects::{Buffer, Operation, Subject, absorbing, aead, mac},
    timing::{Job, job},
};
use sha2::{Digest, Sha256, Sha512};
use std::hint::black_box;

const KEY: [u8; 32] = [7; 32];

/// `aws-lc-rs` and `ring` share an interface. Both only seal, which is what the targets are stated against.
macro_rules! boring {
    ($library:ident, $algorithm:ident) => {
        |operation, len| {
            use $library::aead::{Aad, LessSafeKey, Nonce, UnboundKey, $algorithm};
            let key = LessSafeKey::new(UnboundKey::new(&$algorithm, &KEY[..$algorithm.key_len()]).unwrap());
            sealing(operation, len, move |data| {
                let nonce = Nonce::assume_unique_for_key(black_box([0; 12]));
                key.seal_in_place_separate_tag(nonce, Aad::empty(), data).unwrap()
            })
        }
    };
}

macro_rules! aegis {
    ($module:ident :: $type:ident) => {
        |operation, len| {
            sealing(operation, len, |data| {
                aegis::$module::$type::<16>::new(&[7; 16], black_box(&[0; 16])).encrypt_in_place(data, &[])
            })
        }
    };
}

fn sealing<T>(
    operation: Operation,
    len: usize,
    mut seal: impl FnMut(&mut [u8]) -> T + 'static,
) -> Option<Job> {
    let mut data = Buffer::new(len, 0);
    (operation == Operation::Seal(0)).then(|| job(move || seal(&mut data)))
}

/// Every peer. Those named by their algorithm alone are the yardsticks.
pub fn all() -> Vec<Subject> {
    let peer = |family, name, job| Subject { family, name, backend: || "", job };
    vec![
        peer("aws-lc-rs", "AES-128-GCM", boring!(aws_lc_rs, AES_128_GCM)),
        peer("aws-lc-rs", "AES-256-GCM", boring!(aws_lc_rs, AES_256_GCM)),
        peer("aws-lc-rs", "AES-128-GCM-SIV", boring!(aws_lc_rs, AES_128_GCM_SIV)),
        peer("aws-lc-rs", "AES-256-GCM-SIV", boring!(aws_lc_rs, AES_256_GCM_SIV)),
        peer("aws-lc-rs", "ChaCha20-Poly1305", boring!(aws_lc_rs, CHACHA20_POLY1305)),
        peer("ring", "ring AES-128-GCM", boring!(ring, AES_128_GCM)),
        peer("ring", "ring AES-256-GCM", boring!(ring, AES_256_GCM)),
        peer("ring", "ring ChaCha20-Poly1305", boring!(ring, CHACHA20_POLY1305)),
        peer("aegis", "AEGIS-128L", aegis!(aegis128l::Aegis128L)),
        peer("aegis", "AEGIS-128X2", aegis!(aegis128x2::Aegis128X2)),
        peer("aegis", "AEGIS-128X4", aegis!(aegis128x4::Aegis128X4)),
        peer("RustCrypto", "aes-gcm 128", aead::<aes_gcm::Aes128Gcm>),
        peer("RustCrypto", "aes-gcm 256", aead::<aes_gcm::Aes256Gcm>),
        peer("RustCrypto", "aes-gcm-siv 128", aead::<aes_gcm_siv::Aes128GcmSiv>),
        peer("RustCrypto", "aes-siv 128", aead::<aes_siv::Aes128SivAead>),
        peer("RustCrypto", "ocb3 128", aead::<ocb3::Ocb3<aes::Aes128>>),
        peer("RustCrypto", "chacha20poly1305", aead::<chacha20poly1305::ChaCha20Poly1305>),
        peer("RustCrypto", "pmac 128", mac::<pmac::Pmac<aes::Aes128>>),
        peer("RustCrypto", "SHA-256", |operation, len| absorbing(Box::new(Sha256::new()), operation, len)),
        peer("RustCrypto", "SHA-512", |operation, len| absorbing(Box::new(Sha512::new()), operation, len)),
    ]
}

/// One of ours or a peer, by name.
pub fn named(name: &str) -> Subject {
    let mut subjects = masked_aead_bench::subjects::ours().into_iter().chain(all());
    subjects.find(|subject| subject.name == name).unwrap_or_else(|| panic!("no subject is named {name}"))
}
