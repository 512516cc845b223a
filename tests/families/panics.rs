//! A user's block cipher that panics during a decryption leaves no plaintext behind.

use aes::{
    Aes128,
    cipher::{
        BlockCipherDecClosure, BlockCipherDecrypt, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser,
        consts::U16,
    },
};
use masked_aead::{
    aead::{AeadInOut, KeyInit, Nonce},
    batch::{Batch, Packet},
    dae::Daead,
    gocb::{Ocb3, staged::Start},
    pae::{Paead1, Paead2},
};
use std::{
    cell::Cell,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
};
use testkit::reference::pattern;

const LEN: usize = 1100;
const HEADER: &[u8] = b"header";

thread_local! {
    /// The calls that the cipher still makes before it panics.
    static CALLS_LEFT: Cell<usize> = const { Cell::new(usize::MAX) };
}

struct Failing(Aes128);

impl Failing {
    fn count_call(&self) -> &Aes128 {
        match CALLS_LEFT.get().checked_sub(1) {
            Some(left) => CALLS_LEFT.set(left),
            // Unlike `panic!`, this prints nothing.
            None => resume_unwind(Box::new("the engine failed")),
        }
        &self.0
    }
}

impl BlockSizeUser for Failing {
    type BlockSize = U16;
}

impl BlockCipherEncrypt for Failing {
    fn encrypt_with_backend(&self, work: impl BlockCipherEncClosure<BlockSize = U16>) {
        self.count_call().encrypt_with_backend(work);
    }
}

impl BlockCipherDecrypt for Failing {
    fn decrypt_with_backend(&self, work: impl BlockCipherDecClosure<BlockSize = U16>) {
        self.count_call().decrypt_with_backend(work);
    }
}

/// What `body` returns, unless it panics.
///
/// Out of line, because on s390x Rust 1.89 miscompiles a loop that catches a panic: it keeps an argument in the register
/// that unwinding overwrites.
#[inline(never)]
fn unless_it_panics<R>(body: impl FnOnce() -> R) -> Option<R> {
    catch_unwind(AssertUnwindSafe(body)).ok()
}

/// Each way to open a forged message in place.
fn ways<S: Batch + Start>() -> [fn(&S, &mut [u8]) -> bool; 3] {
    [
        |cipher, data| {
            cipher
                .decrypt_inout_detached(&Default::default(), HEADER, data.into(), &Default::default())
                .is_ok()
        },
        |cipher, data| {
            cipher
                .start(&Default::default(), HEADER)
                .unwrap()
                .decrypt(data.into(), &Default::default())
                .is_ok()
        },
        |cipher, data| {
            let buffers = [data, &mut [], &mut [], &mut []];
            let mut packets = buffers.map(|buffer| Packet {
                nonce: Default::default(),
                associated_data: HEADER,
                buffer: buffer.into(),
                tag: Default::default(),
            });
            cipher.decrypt_batch(&mut packets, &mut [Ok(()); 4]).is_ok()
        },
    ]
}

fn check<S: Batch + Start + From<Failing>>() {
    CALLS_LEFT.set(usize::MAX);
    let cipher = S::from(Failing(Aes128::new(&[7; 16].into())));
    let mut ciphertext = pattern(LEN, 1);
    cipher.encrypt_inout_detached(&Nonce::<S>::default(), HEADER, ciphertext.as_mut_slice().into()).unwrap();

    for open in ways::<S>() {
        let mut panics = 0;
        // A panic at each call in turn, until there are no more calls.
        loop {
            let mut buffer = ciphertext.clone();
            CALLS_LEFT.set(panics);
            let outcome = unless_it_panics(|| open(&cipher, &mut buffer));
            assert!(buffer == ciphertext || buffer == [0; LEN], "after a panic in call {panics}");
            match outcome {
                Some(is_accepted) => break assert!(!is_accepted),
                None => panics += 1,
            }
        }
        assert!(panics > 3);
    }
}

#[test]
fn the_buffer_holds_ciphertext_or_zeros() {
    check::<Ocb3<Failing>>();
    check::<Paead1<Failing>>();
    check::<Paead2<Failing>>();
    check::<Daead<Failing>>();
}

#[test]
fn a_packet_that_a_panic_wiped_has_no_good_verdict() {
    CALLS_LEFT.set(usize::MAX);
    let cipher = Ocb3::<Failing>::from(Failing(Aes128::new(&[7; 16].into())));
    let plaintext = pattern(100, 1);
    let mut ciphertext = plaintext.clone();
    let tag = cipher.encrypt_inout_detached(&Default::default(), HEADER, ciphertext.as_mut_slice().into());

    for calls in 0.. {
        let mut buffers = [(); 4].map(|()| ciphertext.clone());
        let mut packets = buffers.each_mut().map(|buffer| Packet {
            nonce: Default::default(),
            associated_data: HEADER,
            buffer: buffer.as_mut_slice().into(),
            tag: tag.unwrap(),
        });
        // Putting its ciphertext back calls the cipher after the others have passed.
        packets[3].tag[0] ^= 1;
        let mut verdicts = [Ok(()); 4];
        CALLS_LEFT.set(calls);
        let outcome = unless_it_panics(|| cipher.decrypt_batch(&mut packets, &mut verdicts));
        assert_eq!(verdicts.map(|verdict| verdict.is_ok()), buffers.map(|buffer| buffer == plaintext));
        if outcome.is_some() {
            return assert_eq!(verdicts.map(|verdict| verdict.is_ok()), [true, true, true, false]);
        }
    }
}
