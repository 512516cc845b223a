//! The key, and the blocks that the modes start from.

use crate::{
    backend::{self, Lanes},
    block::Block,
};
use lanes::cpu::Backend;

pub const MAX_LEN: u64 = 1 << 50;
pub const TAG_BITS: u64 = 256;

#[derive(Clone)]
pub struct Key {
    bytes: [u8; 32],
    pub rounds: u64,
    pub backend: Backend,
    pub chain_backend: Backend,
}

impl Key {
    #[inline]
    pub fn new(bytes: &[u8; 32], rounds: usize) -> Self {
        let (backend, chain_backend) = (backend::best(), backend::best_for_chains());
        Self { bytes: *bytes, rounds: rounds as u64, backend, chain_backend }
    }

    /// P(`iv` ‖ zeros ‖ `parameters` ‖ K), for an IV of `LEN` bytes.
    #[inline(always)]
    pub fn initial_block<L: Lanes<N>, const N: usize, const LEN: usize>(
        &self,
        lanes: L,
        iv: &[u8],
        parameters: [u64; 4],
    ) -> Block<L::Row> {
        let mut first = [0; 32];
        first[..LEN].copy_from_slice(&iv[..LEN]);
        let rows = [lanes.load(&first), lanes.row([0; 4]), lanes.row(parameters), lanes.load(&self.bytes)];
        lanes.permute(self.rounds, Block(rows))
    }

    /// MEM's L.
    #[inline(always)]
    pub fn first_mask<L: Lanes<N>, const N: usize>(&self, lanes: L, nonce: &[u8]) -> Block<L::Row> {
        self.initial_block::<L, N, 16>(lanes, nonce, [0, 0, self.rounds, TAG_BITS])
    }
}
