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

/// The bytes that are waiting for the rest of their chunk.
#[derive(Clone)]
pub(crate) struct Carry<C> {
    bytes: C,
    len: usize,
    /// Keeps a whole chunk back too, until a further byte shows that it is not the last.
    holds_last: bool,
}

impl<C: Chunk> Carry<C> {
    pub const fn new(holds_last: bool) -> Self {
        Self { bytes: C::ZERO, len: 0, holds_last }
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
        (self.len + len).saturating_sub(self.holds_last.into()) / C::LEN * C::LEN
    }

    /// Hands `process` all the whole chunks that `piece` makes available, in at most two calls.
    #[inline]
    pub fn push(&mut self, mut piece: &[u8], mut process: impl FnMut(&[u8])) {
        let mut released = self.released_by(piece.len());
        if released > 0 && self.len > 0 {
            let (filler, rest) = piece.split_at(C::LEN - self.len);
            self.bytes.as_mut()[self.len..].copy_from_slice(filler);
            process(self.bytes.as_ref());
            (self.len, piece, released) = (0, rest, released - C::LEN);
        }
        let (chunks, rest) = piece.split_at(released);
        if !chunks.is_empty() {
            process(chunks);
        }
        self.bytes.as_mut()[self.len..][..rest.len()].copy_from_slice(rest);
        self.len += rest.len();
    }
}
