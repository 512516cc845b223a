//! Ctr(K, N, M).

use crate::{
    blocks::{CHUNK_LEN, count, nonce_block, pack, xor_packed},
    spring::{CounterKey, Prefix},
};
use lanes::{bytes::take, cpu::Backend};
use mode::{Buf, Secret};

/// The chunks that are encrypted at a time: enough to spread the cost of reaching a counter.
const SLAB_CHUNKS: usize = 48;
/// The same for the portable back end, which must fit a small stack, and for short messages, which have less to wipe.
const SMALL_SLAB_CHUNKS: usize = SLAB_CHUNKS / 2;
pub const SLAB_LEN: usize = SLAB_CHUNKS * CHUNK_LEN;

#[derive(Clone)]
pub struct Stream {
    pub prefix: Prefix,
    /// The bytes so far, which are whole chunks until the end.
    pub len: u64,
}

impl Stream {
    pub fn new(key: &CounterKey, nonce: &[u8]) -> Self {
        Self { prefix: key.prefix(nonce_block(nonce)), len: 0 }
    }

    /// Encrypts or decrypts up to a slab.
    pub fn apply(&mut self, key: &CounterKey, slab: Buf<'_, '_>) {
        const SMALL_LEN: usize = SMALL_SLAB_CHUNKS * CHUNK_LEN;
        if slab.len() <= SMALL_LEN || matches!(key.key.backend, Backend::Portable) {
            in_pieces(slab, SMALL_LEN, |piece| self.apply_up_to::<SMALL_SLAB_CHUNKS>(key, piece));
        } else {
            self.apply_up_to::<SLAB_CHUNKS>(key, slab);
        }
    }

    /// Not inlined, so that each size has a stack frame of its own.
    #[inline(never)]
    fn apply_up_to<const CHUNKS: usize>(&mut self, key: &CounterKey, mut slab: Buf<'_, '_>) {
        let mut blocks = Secret::new([[[0; 16]; 8]; CHUNKS]);
        let first = self.len / CHUNK_LEN as u64 * 8 + 1;
        key.evaluate(&self.prefix, first, &mut blocks.as_flattened_mut()[..count(slab.len())]);
        self.len += slab.len() as u64;
        for blocks in blocks.iter() {
            let blocks = &blocks.map(u128::from_le_bytes);
            if slab.len() < CHUNK_LEN {
                let len = slab.len();
                return slab.xor_in2out(&pack(blocks)[..len]);
            }
            xor_packed(blocks, take(&mut slab, CHUNK_LEN));
        }
    }
}

/// Hands `buffer` to `process` in pieces of up to `len` bytes.
#[inline]
pub fn in_pieces(mut buffer: Buf<'_, '_>, len: usize, mut process: impl FnMut(Buf<'_, '_>)) {
    while !buffer.is_empty() {
        let len = len.min(buffer.len());
        process(take(&mut buffer, len));
    }
}
