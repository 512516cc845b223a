//! The AEADs that are measured.
//!
//! A program holds just one, as a user's would. With several, they would share code and change what is inlined.

#![no_std]
#![forbid(unsafe_code)]

mod engine;
mod mac;

use crate::engine::Engine;
use core::hint::black_box;
use masked_aead::{
    aead::{AeadInOut, Key, KeyInit, Nonce, Tag},
    dae::{Aes128Daead, Aes256Daead},
    gocb::{
        Aes128Gocb1, Aes128Gocb2, Aes128Ocb3, Aes256Ocb3, Ocb3,
        aes::{Aes128, Aes256},
    },
    opp_mro::{Mro6, Mro6Mac, Mrs6, Mrs6Mac, Mrso6, Opp6},
    pae::{Aes128Paead1, Aes128Pauth},
    pomd::PomdSha256,
};

/// Sets up a key, seals a message, spoils its tag if `forges`, and tells whether it then opens.
pub type RoundTrip = fn(associated_data: &[u8], message: &mut [u8], forges: bool) -> bool;

/// Sets up a key, and lends it out.
pub type WithKey = fn(user: &mut dyn FnMut(&dyn Keyed));

/// An AEAD, with its type erased.
#[derive(Clone, Copy)]
pub struct Subject {
    pub round_trip: RoundTrip,
    pub with_key: WithKey,
}

/// The subject that the environment variable `SUBJECT` names at compile time. Without it, the baseline.
#[macro_export]
macro_rules! chosen {
    () => {
        const {
            match option_env!("SUBJECT") {
                Some(name) => $crate::Subject::named(name),
                None => $crate::Subject::BASELINE,
            }
        }
    };
}

impl Subject {
    /// No AEAD at all: what a program weighs without one.
    pub const BASELINE: Self = Self { round_trip: |_, _, _| true, with_key: |_| () };

    /// # Panics
    /// No subject has that name.
    pub const fn named(name: &str) -> Self {
        match name.as_bytes() {
            b"baseline" => Self::BASELINE,
            b"Aes128Ocb3" => Self::of::<Aes128Ocb3>(),
            b"Aes256Ocb3" => Self::of::<Aes256Ocb3>(),
            b"Aes128Gocb1" => Self::of::<Aes128Gocb1>(),
            b"Aes128Gocb2" => Self::of::<Aes128Gocb2>(),
            b"Aes256Daead" => Self::of::<Aes256Daead>(),
            b"Aes128Paead1" => Self::of::<Aes128Paead1>(),
            b"Aes128Daead" => Self::of::<Aes128Daead>(),
            b"Opp6" => Self::of::<Opp6>(),
            b"Mro6" => Self::of::<Mro6>(),
            b"Mrs6" => Self::of::<Mrs6>(),
            b"Mrso6" => Self::of::<Mrso6>(),
            b"Aes128Pauth" => Self { with_key: mac::with_key::<Aes128Pauth>, ..Self::BASELINE },
            b"Mro6Mac" => Self { with_key: mac::with_key::<Mro6Mac>, ..Self::BASELINE },
            b"Mrs6Mac" => Self { with_key: mac::with_key::<Mrs6Mac>, ..Self::BASELINE },
            b"PomdSha256" => Self::of::<PomdSha256>(),
            b"own-cipher" => Self::of::<Ocb3<Engine>>(),
            b"ready-made-aes" => Self { with_key: with_ready_made_aes, ..Self::BASELINE },
            b"ocb3" => Self::of::<ocb3::Ocb3<Aes128>>(),
            b"aes-gcm" => Self::of::<aes_gcm::Aes128Gcm>(),
            b"chacha20poly1305" => Self::of::<chacha20poly1305::ChaCha20Poly1305>(),
            _ => panic!("no subject has that name"),
        }
    }

    const fn of<A: AeadInOut + KeyInit>() -> Self {
        Self { round_trip: round_trip::<A>, with_key: with_key::<A> }
    }
}

/// Every input is hidden from the optimiser, which could otherwise drop the code for other lengths.
fn round_trip<A: AeadInOut + KeyInit>(associated_data: &[u8], message: &mut [u8], forges: bool) -> bool {
    let (key, nonce) = (Key::<A>::default(), Nonce::<A>::default());
    let cipher = A::new(black_box(&key));
    let buffer = black_box(&mut *message).into();
    let Ok(mut tag) = cipher.encrypt_inout_detached(black_box(&nonce), black_box(associated_data), buffer)
    else {
        return false;
    };
    tag[0] ^= u8::from(forges);
    let buffer = black_box(message).into();
    cipher
        .decrypt_inout_detached(black_box(&nonce), black_box(associated_data), buffer, black_box(&tag))
        .is_ok()
}

fn with_key<A: AeadInOut + KeyInit>(user: &mut dyn FnMut(&dyn Keyed)) {
    user(&A::new(black_box(&Key::<A>::default())));
}

/// OCB3 on the `aes` crate's own code.
fn with_ready_made_aes(user: &mut dyn FnMut(&dyn Keyed)) {
    user(&Aes256Ocb3::from(Aes256::new(black_box(&Default::default()))));
}

/// A subject with its key set up.
pub trait Keyed {
    /// Seals `message` in place, and returns the tag followed by zeros.
    fn seal(&self, header: &[u8], message: &mut [u8]) -> [u8; LONGEST_TAG];

    /// Undoes that, and tells whether the tag is right.
    fn open(&self, header: &[u8], message: &mut [u8], tag: &[u8; LONGEST_TAG]) -> bool;
}

const LONGEST_TAG: usize = 32;

#[inline(always)]
fn padded(tag: &[u8]) -> [u8; LONGEST_TAG] {
    let mut padded = [0; LONGEST_TAG];
    padded[..tag.len()].copy_from_slice(tag);
    padded
}

impl<A: AeadInOut> Keyed for A {
    fn seal(&self, header: &[u8], message: &mut [u8]) -> [u8; LONGEST_TAG] {
        let nonce = Nonce::<A>::default();
        let tag = self.encrypt_inout_detached(black_box(&nonce), black_box(header), message.into()).unwrap();
        padded(&tag)
    }

    fn open(&self, header: &[u8], message: &mut [u8], tag: &[u8; LONGEST_TAG]) -> bool {
        let nonce = Nonce::<A>::default();
        let tag = tag[..size_of::<Tag<A>>()].try_into().unwrap();
        self.decrypt_inout_detached(black_box(&nonce), black_box(header), message.into(), tag).is_ok()
    }
}
