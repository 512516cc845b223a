//! The key, and the blocks that the modes start from: `docs/spec/opp-mro.md`.

use crate::{
    backend::{self, Lanes, ROW_LEN},
    block::Rows,
    permutation::{FORWARD, Permutation, Permuter},
};
use arrayvec::ArrayVec;
use cpu::{
    Backend, VectorLatency,
    bytes::{array_at, load_word},
};
use mode::{Direction, Job};

pub const MAX_LEN: u64 = 1 << 50;
pub const NONCE_LEN: usize = 16;
/// A full tag is one row.
pub const TAG_LEN: usize = ROW_LEN;

pub type Tag = [u8; TAG_LEN];

#[derive(Clone)]
pub struct Key {
    bytes: [u8; 32],
    /// 8t, for tags of t bytes.
    tag_bits: u16,
    pub p: Permutation,
    pub backend: Backend,
}

/// Which of MRS's two sponges a block starts: d in the specification.
#[derive(Clone, Copy)]
pub enum Phase {
    Absorbing = 0,
    Encrypting = 1,
}

impl Key {
    #[inline]
    pub fn new(bytes: &[u8; 32], rounds: usize, tag_len: usize) -> Self {
        let p = Permutation { rounds: rounds as u8, latency: VectorLatency::detect() };
        Self { bytes: *bytes, tag_bits: 8 * tag_len as u16, p, backend: backend::best() }
    }

    /// Whether blocks go side by side at all.
    #[inline]
    pub fn has_lanes(&self) -> bool {
        !matches!(self.backend, Backend::Portable)
    }

    /// The back end for one permutation after another, where only latency counts.
    #[inline]
    pub fn chain_backend(&self) -> Backend {
        if self.p.latency == VectorLatency::OneCycle { self.backend } else { Backend::Portable }
    }

    /// The back end for work of which this many calls can go side by side.
    #[inline]
    pub fn backend_for(&self, calls: usize) -> Backend {
        if calls <= 1 { self.chain_backend() } else { self.backend }
    }

    /// N ‖ zeros(64) ‖ le64(R) ‖ le64(8t) ‖ K, whose permutation is L.
    #[inline(always)]
    pub fn mask_seed<L: Lanes<N>, const N: usize>(&self, lanes: L, nonce: &[u8]) -> Rows<L::Row> {
        let parameters = [0, 0, self.p.rounds.into(), self.tag_bits.into()];
        Rows([nonce_row(lanes, nonce), lanes.row([0; 4]), lanes.row(parameters), lanes.load(&self.bytes)])
    }

    /// L = δ(0, 0, 0), for each of up to `MOST` jobs.
    #[inline(always)]
    pub fn first_masks<L: Permuter<N>, const N: usize, const MOST: usize>(
        &self,
        lanes: L,
        jobs: &[Job<'_>],
        masks: &mut ArrayVec<Rows<L::Row>, MOST>,
    ) {
        for job in jobs {
            masks.push(self.mask_seed(lanes, job.nonce));
        }
        lanes.permute_all::<FORWARD>(self.p, masks);
    }

    /// init(V, d), for a V that is filled to a row.
    #[inline(always)]
    pub fn sponge_seed<L: Lanes<N>, const N: usize>(
        &self,
        lanes: L,
        iv: L::Row,
        phase: Phase,
    ) -> Rows<L::Row> {
        let parameters = [0, self.p.rounds.into(), self.tag_bits.into(), phase as u64];
        Rows([iv, lanes.row([0; 4]), lanes.row(parameters), lanes.load(&self.bytes)])
    }
}

/// A nonce, filled with zeros. It is read a word at a time: [`load_word`] says why.
#[inline(always)]
pub fn nonce_row<L: Lanes<N>, const N: usize>(lanes: L, nonce: &[u8]) -> L::Row {
    #[inline(always)]
    fn long_word(nonce: &[u8; NONCE_LEN], offset: usize) -> u64 {
        u64::from(load_word(array_at(nonce, offset)))
            | u64::from(load_word(array_at(nonce, offset + 4))) << 32
    }

    let nonce = array_at(nonce, 0);
    lanes.row([long_word(nonce, 0), long_word(nonce, 8), 0, 0])
}

/// A job's plaintext, which when opening must have been decrypted.
#[inline(always)]
pub fn plaintext<'j>(job: &'j mut Job<'_>, direction: Direction) -> &'j [u8] {
    if direction == Direction::Seal { job.buffer.get_in() } else { job.buffer.get_out() }
}
