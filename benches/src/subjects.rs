//! The schemes, and the operations that are timed on them.

use crate::timing::{Job, job};
use digest::{FixedOutputReset, Update};
use masked_aead::aead::{AeadInOut, Key, KeyInit, Nonce, inout::InOutBuf};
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

/// Every scheme.
pub fn ours() -> Vec<Subject> {
    macro_rules! subjects {
        ($($family:literal $module:ident { $($job:ident $type:ty $(= $name:literal)?;)+ })+) => {
            vec![$($({
                use masked_aead::$module::*;
                Subject { family: $family, name: [$($name,)? stringify!($type)][0], backend, job: $job::<$type> }
            }),+),+]
        };
    }
    subjects! {
        "opp-mro" opp_mro {
            aead Opp4; aead Opp6; aead Mro4; aead Mro6; aead Mrs4; aead Mrs6; aead Mrso4; aead Mrso6;
            mac Mro4Mac; mac Mro6Mac; mac Mrs4Mac; mac Mrs6Mac;
        }
    }
}
