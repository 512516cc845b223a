//! Messages, suites and generators for the tests.

use chunked::{
    CHUNK_LEN, Chunked, ChunkedAes128Ocb3, Error, KeyInit, Payload, Suite,
    aead::rand_core::{TryCryptoRng, TryRng},
};
use std::{
    fmt,
    io::{self, Read},
};

pub type Cipher = ChunkedAes128Ocb3;

pub const CONTEXT: &[u8] = b"a context";
pub const TAG_LEN: usize = 16;
pub const STRIDE: usize = CHUNK_LEN + TAG_LEN;

/// Lengths on and beside the edges of chunks.
pub const EDGES: [usize; 8] =
    [0, 1, CHUNK_LEN - 1, CHUNK_LEN, CHUNK_LEN + 1, 2 * CHUNK_LEN, 3 * CHUNK_LEN - 1, 3 * CHUNK_LEN + 100];

pub struct Aes128Gcm;

impl Suite for Aes128Gcm {
    type Aead = aes_gcm::Aes128Gcm;
    const NAME: &'static str = "AEAD_AES_128_GCM";
}

pub struct Aes256Gcm;

impl Suite for Aes256Gcm {
    type Aead = aes_gcm::Aes256Gcm;
    const NAME: &'static str = "AEAD_AES_256_GCM";
}

/// Gives these bytes as the salt, and fails if they are too few.
pub struct Salt<'a>(pub &'a [u8]);

pub const SALT: Salt<'_> = Salt(&[5; 24]);

impl TryRng for Salt<'_> {
    type Error = fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, fmt::Error> {
        Err(fmt::Error)
    }

    fn try_next_u64(&mut self) -> Result<u64, fmt::Error> {
        Err(fmt::Error)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), fmt::Error> {
        self.0.read_exact(bytes).or(Err(fmt::Error))
    }
}

impl TryCryptoRng for Salt<'_> {}

/// The period is prime, so no two nearby chunks are equal.
pub fn pattern(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

pub fn keyed<S: Suite>() -> Chunked<S> {
    Chunked::new_from_slice(&pattern(chunked::Key::<Chunked<S>>::default().len())).unwrap()
}

pub fn cipher() -> Cipher {
    keyed()
}

pub fn in_context(msg: &[u8]) -> Payload<'_, 'static> {
    Payload { msg, aad: CONTEXT }
}

/// `pattern(len)`, sealed with [`SALT`].
pub fn sealed(len: usize) -> Vec<u8> {
    cipher().encrypt_with_rng(in_context(&pattern(len)), &mut { SALT }).unwrap()
}

#[track_caller]
pub fn cause(error: io::Error) -> Error {
    error.downcast().unwrap()
}
