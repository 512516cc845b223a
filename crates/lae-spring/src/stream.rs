//! Ctr(K, N, M): `docs/spec/lae-spring.md`, "Shared pieces".

use crate::{
    blocks::{CHUNK_LEN, count, nonce_block, pack, xor_packed},
    spring::{CounterKey, Prefix},
};
use cpu::bytes::take;
use mode::{Buf, Secret};

/// The chunks that are encrypted at a time: enough to spread the cost of reaching a counter, and few enough for a
/// small stack.
const SLAB_CHUNKS: usize = 24;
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
    pub fn apply(&mut self, key: &CounterKey, mut slab: Buf<'_, '_>) {
        let mut outputs = Secret::new([[[0; 16]; 8]; SLAB_CHUNKS]);
        // Counter 0 is kept for LAE2's tag.
        let first = self.len / CHUNK_LEN as u64 * 8 + 1;
        key.evaluate(&self.prefix, first, &mut outputs.as_flattened_mut()[..count(slab.len())]);
        self.len += slab.len() as u64;
        for outputs in outputs.iter() {
            let blocks = &mut [0; 8];
            cpu::unroll!(8, |index| {
                blocks[index] = u128::from_le_bytes(outputs[index]);
            });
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
