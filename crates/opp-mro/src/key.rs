//! The key, and the blocks that the modes start from.

use crate::{
    backend::{self, Lanes},
    block::Block,
    permutation::{FORWARD, permute_one},
};
use lanes::cpu::Backend;

pub const MAX_LEN: u64 = 1 << 50;
const TAG_BITS: u64 = 256;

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

    /// MEM's L.
    #[inline(always)]
    pub fn first_mask<L: Lanes<N>, const N: usize>(&self, lanes: L, nonce: &[u8]) -> Block<L::Row> {
        self.permuted(lanes, lanes.load_part(&nonce[..16], 0), [0, 0, self.rounds, TAG_BITS])
    }

    /// P(init(`iv`, `domain`)), where a sponge starts.
    #[inline(always)]
    pub fn sponge<L: Lanes<N>, const N: usize>(&self, lanes: L, iv: L::Row, domain: u64) -> Block<L::Row> {
        self.permuted(lanes, iv, [0, self.rounds, TAG_BITS, domain])
    }

    #[inline(always)]
    fn permuted<L: Lanes<N>, const N: usize>(
        &self,
        lanes: L,
        iv: L::Row,
        parameters: [u64; 4],
    ) -> Block<L::Row> {
        self.permute(lanes, Block([iv, lanes.row([0; 4]), lanes.row(parameters), lanes.load(&self.bytes)]))
    }

    /// P.
    #[inline(always)]
    pub fn permute<L: Lanes<N>, const N: usize>(&self, lanes: L, block: Block<L::Row>) -> Block<L::Row> {
        permute_one::<L, N, FORWARD>(lanes, self.rounds, block)
    }
}
