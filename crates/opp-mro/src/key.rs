//! BLAKE2b's instance under a key: `docs/spec/opp-mro.md`, "BLAKE2b's instance".

use crate::{
    blake2b::{self, BLOCK_LEN, FORWARD, INVERSE},
    plain::{Invertible, Keyed},
};
use cpu::{Backend, VectorLatency};
use masking::Lfsr1024x64;

pub const NONCE_LEN: usize = 16;
/// A full tag.
pub const TAG_LEN: usize = 32;

pub type Tag = [u8; TAG_LEN];

/// P with its round count, and what decides how best to run it.
#[derive(Clone, Copy)]
pub struct Permutation {
    pub rounds: u8,
    pub latency: VectorLatency,
}

#[derive(Clone)]
pub struct Key {
    pub(crate) bytes: [u8; 32],
    /// Π = le64(R) ‖ le64(8t).
    parameters: [u8; 16],
    pub(crate) p: Permutation,
    pub(crate) backend: Backend,
}

#[inline]
pub fn best() -> Backend {
    cpu::best!([Avx512, Avx2], [Neon])
}

impl Key {
    #[inline]
    pub(crate) fn new(bytes: &[u8; 32], rounds: usize, tag_len: usize) -> Self {
        let parameters = (rounds as u128 | (8 * tag_len as u128) << u64::BITS).to_le_bytes();
        let p = Permutation { rounds: rounds as u8, latency: VectorLatency::detect() };
        Self { bytes: *bytes, parameters, p, backend: best() }
    }

    #[cfg(vectors)]
    #[inline(always)]
    pub(crate) fn parameter_words(&self) -> [u64; 2] {
        let both = u128::from_le_bytes(self.parameters);
        [both as u64, (both >> u64::BITS) as u64]
    }

    /// The back end for one permutation after another, where only latency counts.
    #[inline]
    pub(crate) fn chain_backend(&self) -> Backend {
        if self.p.latency == VectorLatency::OneCycle { self.backend } else { Backend::Portable }
    }

    /// The back end for work of which this many calls can go side by side.
    #[inline]
    pub(crate) fn backend_for(&self, calls: usize) -> Backend {
        if calls <= 1 { self.chain_backend() } else { self.backend }
    }
}

impl Keyed for Key {
    type Block = [u8; BLOCK_LEN];
    type Mask = Lfsr1024x64;
    type Tag = Tag;

    #[inline(always)]
    fn key(&self) -> &[u8] {
        &self.bytes
    }

    #[inline(always)]
    fn parameters(&self) -> &[u8] {
        &self.parameters
    }

    /// Only the modes whose tag is their IV ask, and theirs is always full.
    #[inline(always)]
    fn tag_len(&self) -> usize {
        TAG_LEN
    }

    /// Only OPP has a shorter tag than this, and its shell cuts that.
    #[inline(always)]
    fn left_tau(&self, block: &[u8; BLOCK_LEN]) -> Tag {
        crate::plain::blocks::left(block)
    }

    #[inline(always)]
    fn permute(&self, block: &mut [u8; BLOCK_LEN]) {
        blake2b::permute::<FORWARD>(self.p.rounds, block);
    }
}

impl Invertible for Key {
    #[inline(always)]
    fn unpermute(&self, block: &mut [u8; BLOCK_LEN]) {
        blake2b::permute::<INVERSE>(self.p.rounds, block);
    }
}
