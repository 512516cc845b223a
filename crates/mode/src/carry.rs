//! Turns pieces of any size into whole chunks.

/// A byte array that is a mode's unit of work.
pub trait Chunk: Copy + Send + Sync + AsRef<[u8]> + AsMut<[u8]> {
    /// Its length.
    const LEN: usize;
    /// All zeros.
    const ZERO: Self;
}

impl<const N: usize> Chunk for [u8; N] {
    const LEN: usize = N;
    const ZERO: Self = [0; N];
}

/// What happens to a whole chunk that may be the last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LastChunk {
    /// It is like any other, and goes through at once.
    Released,
    /// The mode treats it differently, so it waits until a further byte shows that it is not the last.
    Held,
}

/// The bytes that are waiting for the rest of their chunk.
#[derive(Clone)]
pub(crate) struct Carry<C> {
    bytes: C,
    len: usize,
    last_chunk: LastChunk,
}

impl<C: Chunk> Carry<C> {
    pub const fn new(last_chunk: LastChunk) -> Self {
        Self { bytes: C::ZERO, len: 0, last_chunk }
    }

    #[inline]
    pub fn held(&self) -> &[u8] {
        &self.bytes.as_ref()[..self.len]
    }

    #[inline]
    pub fn held_mut(&mut self) -> &mut [u8] {
        &mut self.bytes.as_mut()[..self.len]
    }

    /// How many bytes `push` would release for a piece of `len`.
    #[inline]
    pub fn released_by(&self, len: usize) -> usize {
        let held_back = usize::from(self.last_chunk == LastChunk::Held);
        (self.len + len).saturating_sub(held_back) / C::LEN * C::LEN
    }

    /// Hands `process` all the whole chunks that `piece` makes available, in at most two calls.
    #[inline]
    pub fn push(&mut self, mut piece: &[u8], mut process: impl FnMut(&[u8])) {
        let mut released = self.released_by(piece.len());
        if released > 0 && self.len > 0 {
            let (filler, rest) = piece.split_at(C::LEN - self.len);
            self.bytes.as_mut()[self.len..].copy_from_slice(filler);
            process(self.bytes.as_ref());
            self.len = 0;
            piece = rest;
            released -= C::LEN;
        }
        let (chunks, rest) = piece.split_at(released);
        if !chunks.is_empty() {
            process(chunks);
        }
        self.bytes.as_mut()[self.len..][..rest.len()].copy_from_slice(rest);
        self.len += rest.len();
    }
}
