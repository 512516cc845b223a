//! The key, and the blocks that the modes start from.

use crate::{
    backend::{self, Lanes},
    block::{Block, Blocks, Stored},
    permutation::{FORWARD, permute_one, permute_slices},
};
use lanes::cpu::Backend;

pub const MAX_LEN: u64 = 1 << 50;
pub const TAG_BITS: u64 = 256;

#[derive(Clone)]
pub struct Key {
    bytes: [u8; 32],
    pub rounds: u64,
    pub backend: Backend,
}

impl Key {
    #[inline]
    pub fn new(bytes: &[u8; 32], rounds: usize) -> Self {
        Self { bytes: *bytes, rounds: rounds as u64, backend: backend::best() }
    }

    /// zeros(64) ‖ `parameters` ‖ K, into which a nonce or an IV then goes.
    #[inline(always)]
    pub fn initial_block(&self, parameters: [u64; 4]) -> Stored {
        let mut block = Stored::default();
        block.0[8..12].copy_from_slice(&parameters);
        for (word, bytes) in block.0[12..].iter_mut().zip(self.bytes.as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        block
    }

    /// MEM's L.
    #[inline(always)]
    pub fn first_mask<L: Lanes<N>, const N: usize>(&self, lanes: L, nonce: &[u8]) -> Block<L::Row> {
        let mut block = self.initial_block([0, 0, self.rounds, TAG_BITS]);
        block.add_bytes(&nonce[..16]);
        permute_slices::<u64, FORWARD>(self.rounds, &mut block.0);
        lanes.block(&block.0)
    }

    /// P.
    #[inline(always)]
    pub fn permute<L: Lanes<N>, const N: usize>(&self, lanes: L, block: Block<L::Row>) -> Block<L::Row> {
        permute_one::<L, N, FORWARD>(lanes, self.rounds, block)
    }
}
