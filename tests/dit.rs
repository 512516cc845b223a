//! On Arm, DIT is set whenever a cipher runs, and is as it was once the call has returned or panicked.

#![cfg(target_arch = "aarch64")]
#![allow(unsafe_code)]

use aes::{
    Aes128,
    cipher::{
        BlockCipherDecClosure, BlockCipherDecrypt, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser,
        consts::U16,
    },
};
use masked_aead::{
    aead::{AeadInOut, KeyInit},
    batch::{Batch, Packet},
    dae::Daead,
    gocb::{Ocb3, staged::*},
    pae::{Mac, Paead2, Pauth},
};
use std::{
    arch::{asm, is_aarch64_feature_detected},
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

const DIT: u64 = 1 << 24;

fn is_set() -> bool {
    let register: u64;
    // SAFETY: the test has checked that the CPU has the register.
    unsafe { asm!("mrs {}, S3_3_C4_C2_5", out(reg) register) };
    register & DIT != 0
}

fn set(is_on: bool) {
    // SAFETY: likewise, and the bit changes only timing.
    unsafe { asm!("msr S3_3_C4_C2_5, {}", in(reg) DIT * u64::from(is_on)) };
}

static PANICS: AtomicBool = AtomicBool::new(false);

#[derive(Clone)]
struct Watched(Aes128);

impl Watched {
    fn checked(&self) -> &Aes128 {
        assert!(is_set(), "the cipher runs without DIT");
        if PANICS.load(Relaxed) {
            resume_unwind(Box::new(()));
        }
        &self.0
    }
}

impl BlockSizeUser for Watched {
    type BlockSize = U16;
}

impl BlockCipherEncrypt for Watched {
    fn encrypt_with_backend(&self, work: impl BlockCipherEncClosure<BlockSize = U16>) {
        self.checked().encrypt_with_backend(work);
    }
}

impl BlockCipherDecrypt for Watched {
    fn decrypt_with_backend(&self, work: impl BlockCipherDecClosure<BlockSize = U16>) {
        self.checked().decrypt_with_backend(work);
    }
}

#[test]
fn it_is_set_inside_each_call_and_restored_after() {
    if !is_aarch64_feature_detected!("dit") {
        let expected = std::env::var("MASKED_AEAD_BACKENDS").unwrap_or_default();
        return assert!(
            !expected.contains("armv8-sha512"),
            "the emulated CPU that has SHA-3 should have DIT too"
        );
    }
    let watched = || Watched(Aes128::new(&[7; 16].into()));
    let (ocb3, paead, daead) =
        (Ocb3::<_>::from(watched()), Paead2::<_>::from(watched()), Daead::<_>::from(watched()));
    let (short, long, tag) = (&Default::default(), &Default::default(), &Default::default());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let packet = |buffer| Packet { nonce: [0; 12].into(), associated_data: &[], buffer, tag: [0; 16].into() };

    type Call<'a> = &'a dyn Fn(&mut [u8]);
    let calls: [Call<'_>; 15] = [
        &|_| drop(Ocb3::<_>::from(watched())),
        &|data| _ = ocb3.encrypt_inout_detached(short, b"header", data.into()),
        &|data| _ = ocb3.decrypt_inout_detached(short, b"header", data.into(), tag),
        &|data| _ = ocb3.encrypt_only(short, b"header", data.into()),
        &|data| _ = paead.decrypt_only(long, b"header", data.into(), tag),
        &|data| _ = daead.encrypt_with_headers(long, &[b"header"], data.into()),
        &|data| _ = daead.decrypt_with_headers(long, &[b"header"], data.into(), tag),
        &|data| _ = ocb3.start_with_pieces(short, &[b"header"]).unwrap().encrypt(data.into()),
        &|data| _ = ocb3.start(short, b"header").unwrap().decrypt(data.into(), tag),
        &|data| {
            let mut header = ocb3.start_in_pieces(short);
            header.update(data).unwrap();
            let mut encryptor = header.finish().unwrap().encryptor();
            encryptor.update(&[0; 50], data).unwrap();
            drop(encryptor.finish());
        },
        &|data| {
            let mut decryptor = ocb3.start(short, &[]).unwrap().unverified_decryptor();
            decryptor.update(&[0; 50], data).unwrap();
            drop(decryptor.finish(tag));
        },
        &|data| ocb3.reader(short, 100).unwrap().decrypt_unverified(0, data).unwrap(),
        &|data| {
            let mut message = ocb3.reassembler(short, b"header", 100).unwrap();
            message.decrypt_unverified(0, data).unwrap();
            _ = message.finish(tag);
        },
        &|data| drop(Pauth::<_>::from(watched()).chain_update(data).finalize()),
        &|_| {
            let mut data = vec![0; 600_000];
            let message = daead.start(long, &[]).unwrap();
            pool.install(|| message.par_encrypt(data[..].as_mut().into())).unwrap();
        },
    ];
    for (index, call) in calls.iter().enumerate() {
        for (before, panics) in [(false, false), (true, false), (false, true), (true, true)] {
            set(before);
            PANICS.store(panics, Relaxed);
            let outcome = catch_unwind(AssertUnwindSafe(|| call(&mut [0; 100])));
            assert_eq!((outcome.is_err(), is_set()), (panics, before), "call {index}");
        }
    }

    set(false);
    PANICS.store(false, Relaxed);
    let mut data = [0; 100];
    let mut packets = Vec::from_iter(data.chunks_mut(10).map(|buffer| packet(buffer.into())));
    for count in [1, 10] {
        ocb3.encrypt_batch(&mut packets[..count]).unwrap();
        ocb3.decrypt_batch(&mut packets[..count], &mut vec![Ok(()); count]).unwrap();
        assert!(!is_set());
    }
}
