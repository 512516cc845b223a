//! The schemes, and the operations that are timed on them.

use crate::timing::{Job, job};
use aes::Aes128;
use digest::{FixedOutputReset, Update};
use masked_aead::aead::{AeadInOut, Key, KeyInit, Nonce, consts::U16, inout::InOutBuf};
use mode::RandomAccess;
use std::{
    hint::black_box,
    ops::{Deref, DerefMut},
};

/// What is timed. Keys are set up beforehand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// In place, with this many bytes of associated data. For a MAC, the tag of the message.
    Seal(usize),
    /// To a second buffer, with no associated data.
    Open,
}

/// A scheme or a peer.
#[derive(Clone, Copy)]
pub struct Subject {
    /// The crate that it comes from.
    pub family: &'static str,
    /// Its name in the tables.
    pub name: &'static str,
    /// The back end that a new key gets.
    pub backend: fn() -> &'static str,
    /// The job for a message length, if the subject has the operation.
    pub job: fn(Operation, usize) -> Option<Job>,
    /// The job that sets up a key and drops it, for our schemes.
    pub key_setup: Option<fn() -> Job>,
}

impl Subject {
    /// A job for each length, if the subject has the operation.
    pub fn jobs(&self, operation: Operation, lengths: &[usize]) -> Option<Vec<Job>> {
        lengths.iter().map(|&len| (self.job)(operation, len)).collect()
    }
}

/// Bytes at a fixed place in a page, so that figures do not depend on the allocator.
pub struct Buffer {
    arena: Vec<u8>,
    range: std::ops::Range<usize>,
}

impl Buffer {
    /// `len` bytes on a cache line. Buffers in different `slot`s do not alias in the low address bits.
    pub fn new(len: usize, slot: usize) -> Self {
        let arena = vec![0x5a; len + 8192];
        let start = arena.as_ptr().align_offset(4096) + 2048 * (slot % 2);
        Self { arena, range: start..start + len }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.arena[self.range.clone()]
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.arena[self.range.clone()]
    }
}

/// Any type under a fixed key.
pub fn keyed<K: KeyInit>() -> Box<K> {
    Box::new(K::new(&Key::<K>::from_fn(|index| index as u8)))
}

/// The job for any RustCrypto AEAD.
pub fn aead<A: AeadInOut + KeyInit + 'static>(operation: Operation, len: usize) -> Option<Job> {
    let (cipher, nonce, mut data) = (keyed::<A>(), Nonce::<A>::default(), Buffer::new(len, 0));
    let tag = cipher.encrypt_inout_detached(&nonce, &[], (&mut *data).into()).ok()?;
    Some(match operation {
        Operation::Seal(header_len) => {
            let header = Buffer::new(header_len, 1);
            job(move || {
                cipher.encrypt_inout_detached(black_box(&nonce), &header, (&mut *data).into()).unwrap()
            })
        }
        Operation::Open => {
            let mut output = Buffer::new(len, 1);
            job(move || {
                let buffer = InOutBuf::new(&data, &mut output).unwrap();
                cipher.decrypt_inout_detached(black_box(&nonce), &[], buffer, &tag).unwrap();
            })
        }
    })
}

/// The job for a MAC or a hash.
pub fn absorbing(
    mut state: Box<impl Update + FixedOutputReset + 'static>,
    operation: Operation,
    len: usize,
) -> Option<Job> {
    let data = Buffer::new(len, 0);
    (operation != Operation::Open).then(|| {
        job(move || {
            state.update(black_box(&data));
            state.finalize_fixed_reset()
        })
    })
}

/// The job for any RustCrypto MAC.
pub fn mac<M: KeyInit + FixedOutputReset + 'static>(operation: Operation, len: usize) -> Option<Job> {
    absorbing(keyed::<M>(), operation, len)
}

fn key_setup<K: KeyInit + 'static>() -> Job {
    let key = Key::<K>::default();
    job(move || _ = black_box(&K::new(black_box(&key))))
}

/// A fixed sequence of scattered numbers under `bound`, a power of two.
pub fn random_indices(bound: u64) -> impl Iterator<Item = u64> {
    (1u64..).map(move |step| (step.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20) % bound)
}

/// The job that reads one block of an OCB3 or GOCB message, at a random index.
pub fn random_read<S: KeyInit + RandomAccess + 'static>(message_len: u64) -> Job {
    let cipher = keyed::<S>();
    let mut offsets = random_indices(message_len / 16).map(|index| 16 * index);
    Box::new(move |count| {
        let reader = mode::Reader::new(cipher.start(&Default::default(), &[]).unwrap(), message_len).unwrap();
        for offset in offsets.by_ref().take(count as usize) {
            // Each read has its own ciphertext, so that none waits for the one before.
            let mut block = [0x5a; 16];
            reader.decrypt_unverified(offset, black_box(&mut block)).unwrap();
        }
    })
}

/// Every scheme.
pub fn ours() -> Vec<Subject> {
    macro_rules! subjects {
        ($($family:literal $module:ident::$backend:ident { $($job:ident $type:ty $(= $name:literal)?;)+ })+) => {
            vec![$($({
                use masked_aead::$module::*;
                Subject { family: $family, name: [$($name,)? stringify!($type)][0], backend: $backend, job: $job::<$type>, key_setup: Some(key_setup::<$type>) }
            }),+),+]
        };
    }
    subjects! {
        "opp-mro" opp_mro::backend {
            aead Opp4; aead Opp6; aead Mro4; aead Mro6; aead Mrs4; aead Mrs6; aead Mrso4; aead Mrso6;
            mac Mro4Mac; mac Mro6Mac; mac Mrs4Mac; mac Mrs6Mac;
        }
        "gocb" gocb::backend {
            aead Aes128Ocb3; aead Aes192Ocb3; aead Aes256Ocb3; aead Aes128Gocb1; aead Aes256Gocb1;
            aead Aes128Gocb2; aead Aes256Gocb2;
        }
        "pae" pae::backend {
            aead Aes128Paead1; aead Aes256Paead1; aead Aes128Paead2; aead Aes256Paead2;
            aead Paead1<Aes128, U16, Type1> = "Aes128Paead1/Type1";
            aead Paead1<Aes128, U16, Type2> = "Aes128Paead1/Type2";
            aead Paead1<Aes128, U16, Type3> = "Aes128Paead1/Type3";
            aead Paead1<Aes128, U16, Type4> = "Aes128Paead1/Type4";
            aead Paead2<Aes128, U16, Type1> = "Aes128Paead2/Type1";
            aead Paead2<Aes128, U16, Type2> = "Aes128Paead2/Type2";
            aead Paead2<Aes128, U16, Type3> = "Aes128Paead2/Type3";
            aead Paead2<Aes128, U16, Type4> = "Aes128Paead2/Type4";
            mac Aes128Pauth; mac Aes256Pauth;
            mac Pauth<Aes128, Type1> = "Aes128Pauth/Type1";
            mac Pauth<Aes128, Type2> = "Aes128Pauth/Type2";
            mac Pauth<Aes128, Type3> = "Aes128Pauth/Type3";
            mac Pauth<Aes128, Type4> = "Aes128Pauth/Type4";
        }
        "dae" dae::backend {
            aead Aes128Dae; aead Aes256Dae; aead Aes128Daead; aead Aes256Daead;
            aead Dae<Aes128, Type1> = "Aes128Dae/Type1";
            aead Dae<Aes128, Type2> = "Aes128Dae/Type2";
            aead Dae<Aes128, Type3> = "Aes128Dae/Type3";
            aead Dae<Aes128, Type4> = "Aes128Dae/Type4";
            aead Daead<Aes128, U16, Type1> = "Aes128Daead/Type1";
            aead Daead<Aes128, U16, Type2> = "Aes128Daead/Type2";
            aead Daead<Aes128, U16, Type3> = "Aes128Daead/Type3";
            aead Daead<Aes128, U16, Type4> = "Aes128Daead/Type4";
        }
        "pomd" pomd::backend { aead PomdSha256; }
        "pomd" pomd::backend_sha512 { aead PomdSha512; }
        "lae-spring" lae_spring::backend { aead Lae1; aead Lae2; aead Lae3; mac Lae1Mac; }
    }
}
