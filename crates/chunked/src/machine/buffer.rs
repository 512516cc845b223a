//! The one chunk that a stream holds.

use crate::{CHUNK_LEN, suite::MAX_TAG_LEN};
use alloc::{boxed::Box, vec};
use core::ops::{Deref, DerefMut};

const CACHE_LINE: usize = 64;

/// Room for a sealed chunk, wiped on drop. It starts on a cache line, so that no vector load straddles two.
///
/// It is made on the heap and stays there, so it needs no stack, and moving a stream leaves no plaintext behind.
pub(crate) struct ChunkBuffer {
    room: Box<[u8]>,
    start: usize,
}

impl ChunkBuffer {
    pub fn new() -> Self {
        let room = vec![0; CACHE_LINE + CHUNK_LEN + MAX_TAG_LEN].into_boxed_slice();
        Self { start: room.as_ptr().addr().wrapping_neg() % CACHE_LINE, room }
    }
}

impl Deref for ChunkBuffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.room[self.start..]
    }
}

impl DerefMut for ChunkBuffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.room[self.start..]
    }
}

impl Drop for ChunkBuffer {
    fn drop(&mut self) {
        // `Zeroize` would store a byte at a time, which takes longer than sealing the chunk.
        self.room.fill(0);
        zeroize::optimization_barrier(&*self.room);
    }
}
