//! Other libraries.

use masked_aead_bench::{
    subjects::{Buffer, Operation, Subject, absorbing, aead, mac},
    table::{Table, figure, size},
    timing::{Job, cycles, job, race_patiently},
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
    let peer = |family, name, job| Subject { family, name, backend: || "", job, key_setup: None };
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

const SIZES: [usize; 4] = [64, 1500, 16384, 1 << 20];

fn speeds_of(title: &str, subjects: &[Subject]) -> Table {
    let jobs = |subject: &Subject| subject.jobs(Operation::Seal(0), &SIZES).expect("all can seal");
    let times = race_patiently(subjects.iter().flat_map(jobs));
    let mut table = Table::new(title, "scheme", ["library".to_owned()].into_iter().chain(SIZES.map(size)));
    for (subject, times) in subjects.iter().zip(times.chunks(SIZES.len())) {
        let speeds = SIZES.iter().zip(times).map(|(&len, time)| figure(len as f64 / time));
        table.text_row(subject.name, [subject.family.to_owned()].into_iter().chain(speeds));
    }
    table
}

/// Our fastest of each kind, and every peer.
pub fn speeds() -> Table {
    let ours = [
        "Aes128Ocb3",
        "Aes256Ocb3",
        "Aes128Paead1",
        "Aes128Pauth",
        "Aes128Daead",
        "Opp4",
        "Mro4",
        "PomdSha256",
        "Lae2",
    ];
    speeds_of("Sealing beside other libraries, in GB/s", &[ours.map(named).to_vec(), all()].concat())
}

pub fn rustcrypto() -> Table {
    let mut subjects = all();
    subjects.retain(|subject| subject.family == "RustCrypto");
    speeds_of("RustCrypto's crates in a tuned build, in GB/s", &subjects)
}

pub fn key_setup() -> Table {
    use aws_lc_rs::aead::{AES_128_GCM, AES_256_GCM, LessSafeKey, UnboundKey};
    let gcm = |algorithm: &'static aws_lc_rs::aead::Algorithm| {
        job(move || {
            LessSafeKey::new(UnboundKey::new(algorithm, black_box(&KEY[..algorithm.key_len()])).unwrap())
        })
    };
    let columns = ["Ocb3", "Gocb1", "Paead1", "Daead"];
    let mut table =
        Table::new("Setting up an AES key, in cycles", "key", ["aws-lc GCM"].iter().chain(&columns));
    for (prefix, algorithm) in [("Aes128", &AES_128_GCM), ("Aes256", &AES_256_GCM)] {
        let ours =
            columns.iter().flat_map(|scheme| named(&format!("{prefix}{scheme}")).key_setup.map(|job| job()));
        table.row(prefix, cycles([gcm(algorithm)].into_iter().chain(ours)));
    }
    table
}
