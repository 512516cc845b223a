//! The key, and the blocks that the modes start from.

use crate::{
    backend,
    block::{BLOCK_LEN, Stored},
    permutation::{FORWARD, permute_slices},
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

    /// P(`iv` ‖ zeros ‖ `parameters` ‖ K), for an IV of `LEN` bytes.
    #[inline(always)]
    pub fn initial_block<const LEN: usize>(&self, iv: &[u8], parameters: [u64; 4]) -> Stored {
        let mut bytes = [0; BLOCK_LEN];
        bytes[..LEN].copy_from_slice(&iv[..LEN]);
        bytes[96..].copy_from_slice(&self.bytes);
        let mut block = Stored::read(&bytes);
        block.0[8..12].copy_from_slice(&parameters);
        self.permute(block)
    }

    /// MEM's L.
    #[inline(always)]
    pub fn first_mask(&self, nonce: &[u8]) -> Stored {
        self.initial_block::<16>(nonce, [0, 0, self.rounds, TAG_BITS])
    }

    /// P, in general registers, whose latency is never longer than the vectors' and often half of it.
    #[inline(always)]
    pub fn permute(&self, mut block: Stored) -> Stored {
        permute_slices::<u64, FORWARD>(self.rounds, &mut block.0);
        block
    }

    /// Mem(`mask`, `block`).
    #[inline(always)]
    pub fn mem(&self, mask: Stored, block: Stored) -> Stored {
        self.permute(block ^ &mask) ^ &mask
    }
}
