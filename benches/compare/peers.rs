//! Other libraries.

use crate::c_libraries::{GcryptMode, KEY, Seal, TAG_LEN, gcrypt, intel, openssl};
use aes_gcm::{Aes128Gcm, Aes256Gcm};
use aes_gcm_siv::{Aes128GcmSiv, Aes256GcmSiv};
use chacha20poly1305::ChaCha20Poly1305;
use masked_aead::aead::{AeadInOut, KeyInit, consts::U12};
use masked_aead_bench::{
    job::{Job, job},
    subjects::{Operation, Subject, absorbing, aead, mac, ours, records, sealing, with_other_keys},
    traffic::count_in,
};
use sha2::{Digest, Sha256, Sha512};
use std::hint::black_box;

/// The jobs of a peer that only seals, which is what the targets are stated against.
fn seals<N: AsMut<[u8]> + Default, R>(
    operation: Operation,
    mut seal: impl FnMut(&N, &[u8], &mut [u8]) -> R + 'static,
) -> Option<Job> {
    match operation {
        Operation::Packets(traffic) => {
            Some(traffic.job(move |number, header, data| seal(&count_in(number), header, data)))
        }
        _ => sealing(operation, move |header, data| seal(black_box(&N::default()), header, data)),
    }
}

/// The same for a C library, if it is installed. It must first agree with `Same`, so that no failing call gets timed.
fn checked<Same: AeadInOut<NonceSize = U12> + KeyInit>(
    operation: Operation,
    seal: Option<impl Seal>,
) -> Option<Job> {
    let mut seal = seal?;
    let same = Same::new_from_slice(&KEY[..Same::key_size()]).expect("it has the right length");
    for header in [&b""[..], b"a header"] {
        let mut data = [1; 100];
        let mut expected = data;
        let expected_tag =
            same.encrypt_inout_detached(&[2; 12].into(), header, (&mut expected[..]).into()).unwrap();
        assert_eq!((&seal(&[2; 12], header, &mut data)[..], data), (&expected_tag[..], expected));
    }
    seals(operation, seal)
}

/// The same for XTS, of which it is only checked that it encrypts.
fn unauthenticated(operation: Operation, seal: Option<impl Seal>) -> Option<Job> {
    let mut seal = seal?;
    let mut data = [1; 64];
    seal(&[2; 12], &[], &mut data);
    assert!(data.as_chunks().0.iter().all(|block| *block != [1; 16]));
    seals(operation, seal)
}

fn hashes(operation: Operation, hash: &'static aws_lc_rs::digest::Algorithm) -> Option<Job> {
    seals(operation, move |_: &[u8; 0], _, data| aws_lc_rs::digest::digest(hash, data))
}

/// `aws-lc-rs` and `ring` share an interface.
macro_rules! boring {
    ($library:ident, $algorithm:ident) => {
        |operation| {
            use $library::aead::{Aad, LessSafeKey, Nonce, UnboundKey, $algorithm};
            let new = || {
                LessSafeKey::new(
                    UnboundKey::new(&$algorithm, black_box(&KEY[..$algorithm.key_len()])).unwrap(),
                )
            };
            if operation == Operation::KeySetup {
                return Some(job(new));
            }
            if let Operation::NewKey(_) | Operation::ManyKeys(_) = operation {
                return with_other_keys(operation, new, |key, data| {
                    key.seal_in_place_separate_tag(Nonce::assume_unique_for_key([0; 12]), Aad::empty(), data)
                        .unwrap()
                });
            }
            let key = new();
            seals(operation, move |nonce: &[u8; 12], header, data| {
                key.seal_in_place_separate_tag(Nonce::assume_unique_for_key(*nonce), Aad::from(header), data)
                    .unwrap()
            })
        }
    };
}

macro_rules! aegis {
    ($module:ident :: $type:ident) => {
        |operation| {
            seals(operation, |nonce: &[u8; 16], header, data| {
                aegis::$module::$type::<TAG_LEN>::new(&[7; 16], nonce).encrypt_in_place(data, header)
            })
        }
    };
}

/// Every peer. One that is named by its algorithm alone is aws-lc's, or for a hash RustCrypto's.
pub fn all() -> Vec<Subject> {
    use GcryptMode::{GcmSiv, Ocb};
    type Aes128Ocb3 = ocb3::Ocb3<aes::Aes128>;

    vec![
        peer("aws-lc-rs", "AES-128-GCM", boring!(aws_lc_rs, AES_128_GCM)),
        peer("aws-lc-rs", "AES-256-GCM", boring!(aws_lc_rs, AES_256_GCM)),
        peer("aws-lc-rs", "AES-128-GCM-SIV", boring!(aws_lc_rs, AES_128_GCM_SIV)),
        peer("aws-lc-rs", "AES-256-GCM-SIV", boring!(aws_lc_rs, AES_256_GCM_SIV)),
        peer("aws-lc-rs", "ChaCha20-Poly1305", boring!(aws_lc_rs, CHACHA20_POLY1305)),
        peer("ring", "ring-AES-128-GCM", boring!(ring, AES_128_GCM)),
        peer("ring", "ring-AES-256-GCM", boring!(ring, AES_256_GCM)),
        peer("ring", "ring-ChaCha20-Poly1305", boring!(ring, CHACHA20_POLY1305)),
        peer("Intel IPsec", "intel-AES-128-GCM", |it| checked::<Aes128Gcm>(it, intel(16))),
        peer("Intel IPsec", "intel-AES-256-GCM", |it| checked::<Aes256Gcm>(it, intel(32))),
        peer("libgcrypt", "gcrypt-AES-128-OCB", |it| checked::<Aes128Ocb3>(it, gcrypt(Ocb, 16))),
        peer("libgcrypt", "gcrypt-AES-128-GCM-SIV", |it| checked::<Aes128GcmSiv>(it, gcrypt(GcmSiv, 16))),
        peer("libgcrypt", "gcrypt-AES-256-GCM-SIV", |it| checked::<Aes256GcmSiv>(it, gcrypt(GcmSiv, 32))),
        peer("OpenSSL", "openssl-AES-128-GCM", |it| checked::<Aes128Gcm>(it, openssl("EVP_aes_128_gcm"))),
        peer("OpenSSL", "openssl-AES-256-GCM", |it| checked::<Aes256Gcm>(it, openssl("EVP_aes_256_gcm"))),
        peer("OpenSSL", "openssl-ChaCha20-Poly1305", |it| {
            checked::<ChaCha20Poly1305>(it, openssl("EVP_chacha20_poly1305"))
        }),
        peer("OpenSSL", "openssl-AES-128-OCB", |it| checked::<Aes128Ocb3>(it, openssl("EVP_aes_128_ocb"))),
        peer("aegis", "AEGIS-128L", aegis!(aegis128l::Aegis128L)),
        peer("aegis", "AEGIS-128X2", aegis!(aegis128x2::Aegis128X2)),
        peer("aegis", "AEGIS-128X4", aegis!(aegis128x4::Aegis128X4)),
        peer("RustCrypto", "aes-gcm 128", aead::<Aes128Gcm>),
        peer("RustCrypto", "aes-gcm 256", aead::<Aes256Gcm>),
        peer("RustCrypto", "aes-gcm-siv 128", aead::<Aes128GcmSiv>),
        peer("RustCrypto", "aes-siv 128", aead::<aes_siv::Aes128SivAead>),
        peer("RustCrypto", "ocb3 128", aead::<Aes128Ocb3>),
        peer("RustCrypto", "chacha20poly1305", aead::<ChaCha20Poly1305>),
        peer("RustCrypto", "pmac 128", mac::<pmac::Pmac<aes::Aes128>>),
        peer("RustCrypto", "SHA-256", |operation| absorbing(Box::new(Sha256::new()), operation)),
        peer("RustCrypto", "SHA-512", |operation| absorbing(Box::new(Sha512::new()), operation)),
    ]
}

/// What only the targets are stated against.
fn yardsticks() -> Vec<Subject> {
    vec![
        peer("OpenSSL", "openssl-AES-128-XTS", |it| unauthenticated(it, openssl("EVP_aes_128_xts"))),
        peer("libgcrypt", "gcrypt-AES-128-XTS", |it| unauthenticated(it, gcrypt(GcryptMode::Xts, 32))),
        peer("aws-lc-rs", "aws-lc-SHA-256", |it| hashes(it, &aws_lc_rs::digest::SHA256)),
        peer("aws-lc-rs", "aws-lc-SHA-512", |it| hashes(it, &aws_lc_rs::digest::SHA512)),
        peer("the CPU", "AES-limit", crate::aes_limit::job),
    ]
}

fn peer(family: &'static str, name: &'static str, try_job: fn(Operation) -> Option<Job>) -> Subject {
    Subject { family, name, backend: || "", try_job }
}

/// One of ours or a peer, by name.
pub fn named(name: &str) -> Subject {
    let (backend, try_job) = (masked_aead::gocb::backend, records::<masked_aead::chunked::Aes256Ocb3>);
    let chunked = Subject { family: "chunked", name: "ChunkedAes256Ocb3", backend, try_job };
    let mut subjects = ours().into_iter().chain([chunked]).chain(all()).chain(yardsticks());
    subjects.find(|subject| subject.name == name).unwrap_or_else(|| panic!("no subject is named {name}"))
}

/// The assembly libraries' implementations of an algorithm, such as `"AES-128-GCM"`.
pub fn implementations_of(algorithm: &str) -> Vec<Subject> {
    all().into_iter().chain(yardsticks()).filter(|peer| peer.name.ends_with(algorithm)).collect()
}
