//! The schemes, and the operations that are timed on them.

use crate::{
    job::{Job, job, keyed},
    traffic::{self, Traffic},
};
use aes::Aes128;
use digest::{FixedOutputReset, Update};
use masked_aead::aead::{AeadInOut, Key, KeyInit, Nonce, consts::U16, inout::InOutBuf};
use masked_aead::chunked::{Chunked, Suite};
use mode::{RandomAccess, batch::Batch};
use std::{
    hint::black_box,
    ops::{Deref, DerefMut},
};

/// The longest of the lengths that the papers average over.
pub const LONGEST_SHORT_MESSAGE: usize = 1024;

/// Far more than any cache holds.
pub const MANY_KEYS: usize = 100_000;

/// What is timed. Keys are set up beforehand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// One message, in place. For a MAC or a hash, its tag.
    Seal {
        /// The message's length.
        len: usize,
        /// The associated data's.
        header_len: usize,
    },
    /// One message of this length, to a second buffer, with no associated data.
    Open(usize),
    /// About 1024 bytes in messages of each length up to 1024. Its time over 1024² is the mean of their times per byte.
    SealEveryShortLength,
    /// Sealing one packet after another.
    Packets(Traffic),
    /// Opening them.
    OpenPackets(Traffic),
    /// Sealing packets in batches.
    Batches(Traffic),
    /// Opening them.
    OpenBatches(Traffic),
    /// Setting up a key, and dropping it.
    KeySetup,
    /// Setting up a key, sealing one message of this length, and dropping the key.
    NewKey(usize),
    /// Sealing one message of this length, under each of [`MANY_KEYS`] keys in a scattered order.
    ManyKeys(usize),
    /// A MAC's `clone`, `update` with this length, `finalize` and drop.
    Once(usize),
}

impl Operation {
    /// Sealing with no associated data.
    pub const fn seal(len: usize) -> Self {
        Self::Seal { len, header_len: 0 }
    }

    /// How many messages it takes.
    pub fn messages(self) -> usize {
        match self {
            Self::Packets(it) | Self::OpenPackets(it) | Self::Batches(it) | Self::OpenBatches(it) => {
                it.count()
            }
            _ => 1,
        }
    }
}

/// A scheme or a peer.
#[derive(Clone, Copy)]
pub struct Subject {
    /// The crate or library that it comes from.
    pub family: &'static str,
    /// Its name in the tables.
    pub name: &'static str,
    /// The back end that a new key gets.
    pub backend: fn() -> &'static str,
    /// The job for an operation, if the subject has it.
    pub try_job: fn(Operation) -> Option<Job>,
}

impl Subject {
    /// The job for an operation that the subject has.
    pub fn job(&self, operation: Operation) -> Job {
        (self.try_job)(operation).unwrap_or_else(|| panic!("{} has no {operation:?}", self.name))
    }

    /// A job for each operation, if the subject has them all.
    pub fn jobs(&self, operations: impl IntoIterator<Item = Operation>) -> Option<Vec<Job>> {
        operations.into_iter().map(self.try_job).collect()
    }

    /// Whether it differs from another of ours only in its field or the size of its AES key.
    pub fn is_variant(&self) -> bool {
        self.name.contains('/') || self.name.starts_with("Aes") && !self.name.starts_with("Aes128")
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

/// The job that seals with `seal`, which takes a header and a message, if `operation` is of that kind.
pub fn sealing<R>(
    operation: Operation,
    mut seal: impl FnMut(&[u8], &mut [u8]) -> R + 'static,
) -> Option<Job> {
    match operation {
        Operation::Seal { len, header_len } => {
            let header = Buffer::new(header_len, 1);
            let mut data = Buffer::new(len, 0);
            Some(job(move || seal(&header, black_box(&mut data))))
        }
        Operation::SealEveryShortLength => {
            let mut data = Buffer::new(LONGEST_SHORT_MESSAGE, 0);
            let lengths = weighted_lengths();
            Some(job(move || lengths.iter().for_each(|&len| _ = black_box(seal(&[], &mut data[..len])))))
        }
        _ => None,
    }
}

/// Each short length, repeated in inverse proportion to it. What rounding leaves over is carried to the next length.
fn weighted_lengths() -> Vec<usize> {
    let mut lengths = Vec::new();
    let mut owed = 0.0;
    for len in 1..=LONGEST_SHORT_MESSAGE {
        owed += LONGEST_SHORT_MESSAGE as f64 / len as f64;
        lengths.extend(std::iter::repeat_n(len, owed as usize));
        owed = owed.fract();
    }
    lengths
}

/// The job that seals under keys from `new`, if `operation` is of that kind.
pub fn with_other_keys<K: 'static, R>(
    operation: Operation,
    new: impl Fn() -> K + 'static,
    seal: impl Fn(&K, &mut [u8]) -> R + 'static,
) -> Option<Job> {
    match operation {
        Operation::NewKey(len) => sealing(Operation::seal(len), move |_, data| seal(&new(), data)),
        Operation::ManyKeys(len) => {
            let keys = Vec::from_iter((0..MANY_KEYS).map(|_| new()));
            let mut order = random_indices(1 << 32).map(|index| index as usize % MANY_KEYS);
            sealing(Operation::seal(len), move |_, data| {
                seal(&keys[order.next().expect("it is endless")], data)
            })
        }
        _ => None,
    }
}

/// The jobs of `chunked`'s records.
pub fn records<S: Suite + 'static>(operation: Operation) -> Option<Job> {
    let cipher = keyed::<Chunked<S>>();
    let Operation::Open(len) = operation else {
        return sealing(operation, move |_, data| cipher.encrypt(&*data).unwrap());
    };
    let sealed = cipher.encrypt(&*Buffer::new(len, 0)).unwrap();
    Some(job(move || cipher.decrypt(black_box(&sealed[..])).unwrap()))
}

/// The jobs of any RustCrypto AEAD.
pub fn aead<A: AeadInOut + KeyInit + 'static>(operation: Operation) -> Option<Job> {
    let cipher = keyed::<A>();
    let nonce = Nonce::<A>::default();
    match operation {
        Operation::Open(len) => {
            let mut data = Buffer::new(len, 0);
            let mut output = Buffer::new(len, 1);
            let tag = cipher.encrypt_inout_detached(&nonce, &[], (&mut *data).into()).ok()?;
            Some(job(move || {
                let buffer = InOutBuf::new(&data, &mut output).unwrap();
                cipher.decrypt_inout_detached(black_box(&nonce), &[], buffer, &tag).unwrap();
            }))
        }
        Operation::Packets(traffic) => traffic::seal_each::<A>(traffic),
        Operation::OpenPackets(traffic) => traffic::open_each::<A>(traffic),
        Operation::KeySetup => Some(key_setup::<A>()),
        Operation::NewKey(_) | Operation::ManyKeys(_) => {
            let key = Key::<A>::default();
            with_other_keys(
                operation,
                move || A::new(black_box(&key)),
                move |cipher, data| {
                    cipher.encrypt_inout_detached(black_box(&nonce), &[], data.into()).unwrap()
                },
            )
        }
        _ => sealing(operation, move |header, data| {
            cipher.encrypt_inout_detached(black_box(&nonce), header, data.into()).unwrap()
        }),
    }
}

/// The jobs of one of our AEADs.
fn batching<A: Batch + KeyInit + 'static>(operation: Operation) -> Option<Job> {
    match operation {
        Operation::Batches(traffic) => traffic::seal_batches::<A>(traffic),
        Operation::OpenBatches(traffic) => traffic::open_batches::<A>(traffic),
        _ => aead::<A>(operation),
    }
}

/// The jobs of a MAC or a hash, which takes the message alone.
pub fn absorbing(
    mut state: Box<impl Update + FixedOutputReset + 'static>,
    operation: Operation,
) -> Option<Job> {
    sealing(operation, move |_, data| {
        state.update(data);
        state.finalize_fixed_reset()
    })
}

/// The jobs of any RustCrypto MAC.
pub fn mac<M: KeyInit + FixedOutputReset + Clone + 'static>(operation: Operation) -> Option<Job> {
    let mac = keyed::<M>();
    match operation {
        Operation::KeySetup => Some(key_setup::<M>()),
        Operation::Once(len) => sealing(Operation::seal(len), move |_, data| {
            let mut mac = M::clone(&mac);
            mac.update(data);
            mac.finalize_fixed()
        }),
        _ => absorbing(mac, operation),
    }
}

fn key_setup<K: KeyInit + 'static>() -> Job {
    let key = Key::<K>::default();
    job(move || _ = black_box(&K::new(black_box(&key))))
}

/// A fixed sequence of scattered numbers under `bound`, a power of two.
pub fn random_indices(bound: u64) -> impl Iterator<Item = u64> {
    (1u64..).map(move |step| (step.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20) % bound)
}

/// The job that reads one block of a message, at a random index.
pub fn random_read<S: KeyInit + RandomAccess + 'static, const BLOCK_LEN: usize>(message_len: u64) -> Job {
    let cipher = keyed::<S>();
    let mut offsets = random_indices(message_len / BLOCK_LEN as u64).map(|index| BLOCK_LEN as u64 * index);
    Box::new(move |count| {
        let reader = mode::Reader::new(cipher.start(&Default::default(), &[]).unwrap(), message_len).unwrap();
        for offset in offsets.by_ref().take(count as usize) {
            // Each read has its own ciphertext, so that none waits for the one before.
            let mut block = [0x5a; BLOCK_LEN];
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
                Subject { family: $family, name: [$($name,)? stringify!($type)][0], backend: $backend, try_job: $job::<$type> }
            }),+),+]
        };
    }
    subjects! {
        "opp-mro" opp_mro::backend {
            batching Opp4; batching Opp6; batching Mro4; batching Mro6; batching Mrs4; batching Mrs6; batching Mrso4; batching Mrso6;
            mac Mro4Mac; mac Mro6Mac; mac Mrs4Mac; mac Mrs6Mac;
        }
        "gocb" gocb::backend {
            batching Aes128Ocb3; batching Aes192Ocb3; batching Aes256Ocb3; batching Aes128Gocb1; batching Aes256Gocb1;
            batching Aes128Gocb2; batching Aes256Gocb2;
        }
        "pae" pae::backend {
            batching Aes128Paead1; batching Aes256Paead1; batching Aes128Paead2; batching Aes256Paead2;
            batching Paead1<Aes128, U16, Type1> = "Aes128Paead1/Type1";
            batching Paead1<Aes128, U16, Type2> = "Aes128Paead1/Type2";
            batching Paead1<Aes128, U16, Type3> = "Aes128Paead1/Type3";
            batching Paead1<Aes128, U16, Type4> = "Aes128Paead1/Type4";
            batching Paead2<Aes128, U16, Type1> = "Aes128Paead2/Type1";
            batching Paead2<Aes128, U16, Type2> = "Aes128Paead2/Type2";
            batching Paead2<Aes128, U16, Type3> = "Aes128Paead2/Type3";
            batching Paead2<Aes128, U16, Type4> = "Aes128Paead2/Type4";
            mac Aes128Pauth; mac Aes256Pauth;
            mac Pauth<Aes128, Type1> = "Aes128Pauth/Type1";
            mac Pauth<Aes128, Type2> = "Aes128Pauth/Type2";
            mac Pauth<Aes128, Type3> = "Aes128Pauth/Type3";
            mac Pauth<Aes128, Type4> = "Aes128Pauth/Type4";
        }
        "dae" dae::backend {
            batching Aes128Dae; batching Aes256Dae; batching Aes128Daead; batching Aes256Daead;
            batching Dae<Aes128, Type1> = "Aes128Dae/Type1";
            batching Dae<Aes128, Type2> = "Aes128Dae/Type2";
            batching Dae<Aes128, Type3> = "Aes128Dae/Type3";
            batching Dae<Aes128, Type4> = "Aes128Dae/Type4";
            batching Daead<Aes128, U16, Type1> = "Aes128Daead/Type1";
            batching Daead<Aes128, U16, Type2> = "Aes128Daead/Type2";
            batching Daead<Aes128, U16, Type3> = "Aes128Daead/Type3";
            batching Daead<Aes128, U16, Type4> = "Aes128Daead/Type4";
        }
        "pomd" pomd::backend { batching PomdSha256; }
        "pomd" pomd::backend_sha512 { batching PomdSha512; }
        "lae-spring" lae_spring::backend { batching Lae1; batching Lae2; batching Lae3; mac Lae1Mac; }
    }
}
