//! One alias of each scheme, used as an application would use it. `scripts/profiles` builds this under each profile.

pub mod memory;

use masked_aead::{
    aead::{Nonce, Tag},
    batch::{Batch, Packet},
    dae::{Aes128Dae, Aes128Daead},
    gocb::{Aes128Gocb1, Aes128Gocb2, Aes128Ocb3, Aes256Ocb3, KeyInit},
    lae_spring::{Lae1, Lae2, Lae3},
    opp_mro::{Mro6, Mrs6, Mrso6, Opp6},
    pae::{Aes128Paead1, Aes128Paead2},
    pomd::{PomdSha256, PomdSha512},
};
use std::hint::black_box;

/// Seals a message in place.
pub type Sealer = Box<dyn Fn(&mut [u8])>;

/// A scheme with its type erased. A key is cut to the scheme's size.
pub struct Scheme {
    pub name: &'static str,
    /// Sets up a key on the heap.
    pub sealer: fn(key: &[u8]) -> Sealer,
    /// Sets up a key on the stack, seals and opens the message, and drops the key.
    pub one_message: fn(key: &[u8], message: &mut [u8]),
    /// The same through `new_from_slice`.
    pub one_message_from_slice: fn(key: &[u8], message: &mut [u8]),
    /// The same, with the message cut into a batch of packets.
    pub one_batch: fn(key: &[u8], message: &mut [u8]),
    /// The memory of a keyed object.
    pub keyed_bytes: fn(key: &[u8]) -> Vec<u8>,
}

macro_rules! schemes {
    ($($type:ty),+ $(,)?) => {
        [$(Scheme {
            name: stringify!($type),
            sealer: sealer::<$type>,
            one_message: one_message::<$type>,
            one_message_from_slice: one_message_from_slice::<$type>,
            one_batch: one_batch::<$type>,
            keyed_bytes: |key| memory::bytes_of(&keyed::<$type>(key)),
        }),+]
    };
}

pub static SCHEMES: &[Scheme] = &schemes![
    Aes128Ocb3,
    Aes256Ocb3,
    Aes128Gocb1,
    Aes128Gocb2,
    Aes128Paead1,
    Aes128Paead2,
    Aes128Dae,
    Aes128Daead,
    Opp6,
    Mro6,
    Mrs6,
    Mrso6,
    PomdSha256,
    PomdSha512,
    Lae1,
    Lae2,
    Lae3,
];

#[cfg(feature = "generic-field")]
pub static GENERIC: &[Scheme] =
    &schemes![masked_aead::dae::Dae<masked_aead::dae::aes::Aes128, masked_aead::dae::Type1>];

#[inline(always)]
fn keyed<S: KeyInit>(key: &[u8]) -> S {
    S::new(key[..S::key_size()].try_into().expect("it has been cut to size"))
}

fn sealer<S: Batch + KeyInit + 'static>(key: &[u8]) -> Sealer {
    let cipher = keyed::<S>(key);
    let nonce = Nonce::<S>::default();
    Box::new(move |message| {
        black_box(cipher.encrypt_inout_detached(&nonce, &[], message.into()).unwrap());
    })
}

/// DAE has neither a nonce nor associated data.
fn header<S: Batch>() -> &'static [u8] {
    if size_of::<Nonce<S>>() == 0 { b"" } else { b"a header of two blocks" }
}

fn one_message<S: Batch + KeyInit>(key: &[u8], message: &mut [u8]) {
    round_trip(&keyed::<S>(key), message);
}

fn one_message_from_slice<S: Batch + KeyInit>(key: &[u8], message: &mut [u8]) {
    // Unwrapping it by value would be a move of the caller's own.
    round_trip(S::new_from_slice(&key[..S::key_size()]).as_ref().unwrap(), message);
}

fn round_trip<S: Batch>(cipher: &S, message: &mut [u8]) {
    let nonce = Nonce::<S>::default();
    let tag = cipher.encrypt_inout_detached(&nonce, header::<S>(), message.into()).unwrap();
    cipher.decrypt_inout_detached(&nonce, header::<S>(), message.into(), &tag).unwrap();
}

fn one_batch<S: Batch + KeyInit>(key: &[u8], message: &mut [u8]) {
    const PACKETS: usize = 8;
    let cipher = keyed::<S>(key);
    let mut packets = Vec::new();
    for buffer in message.chunks_mut(message.len().div_ceil(PACKETS).max(1)) {
        packets.push(Packet {
            nonce: Nonce::<S>::default(),
            associated_data: header::<S>(),
            buffer: buffer.into(),
            tag: Tag::<S>::default(),
        });
    }
    cipher.encrypt_batch(&mut packets).unwrap();
    let mut verdicts = vec![Ok(()); packets.len()];
    cipher.decrypt_batch(&mut packets, &mut verdicts).unwrap();
}
