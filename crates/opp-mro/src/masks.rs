//! The masks δ(i, j, k), from the LFSR 1024/64.

use crate::{
    backend::{Lanes, Row},
    block::{BLOCK_LEN, Block, Stored},
};
use masking::Lfsr1024x64;

impl<R: Row> Block<R> {
    /// φ^`steps`, for 1 to 3 steps, without leaving the registers.
    #[inline(always)]
    pub fn phi(self, steps: usize) -> Self {
        let [a, b, c, d] = self.0;
        let e = a.rotr(64 - 53) ^ b.window(c, 1).shl(13);
        Self([a.window(b, steps), b.window(c, steps), c.window(d, steps), d.window(e, steps)])
    }

    #[inline(always)]
    pub fn beta(self) -> Self {
        self.phi(1) ^ self
    }

    #[inline(always)]
    pub fn beta_squared(self) -> Self {
        self.phi(2) ^ self
    }

    #[inline(always)]
    pub fn gamma(self) -> Self {
        self.phi(1) ^ self.beta_squared()
    }
}

impl Stored {
    /// The mask `bytes` further on in the message.
    pub fn skip(&self, bytes: u64) -> Self {
        Self(*Lfsr1024x64::from_words(self.0).jump(bytes / BLOCK_LEN as u64).words())
    }
}

/// How far a window moves before it is carried back to the start of its buffer.
const TRACK: usize = 128;
/// The words that the masks of the widest batch span.
const SPAN: usize = 32;

/// Consecutive masks, as overlapping windows on one word sequence.
pub struct Windows {
    words: [u64; TRACK + SPAN],
    start: usize,
}

impl Windows {
    #[inline(always)]
    pub fn new(first: &Stored) -> Self {
        let mut words = [0; TRACK + SPAN];
        words[..16].copy_from_slice(&first.0);
        Lfsr1024x64::extend(&mut words[..SPAN]);
        Self { words, start: 0 }
    }

    /// The next mask.
    #[inline(always)]
    pub fn first(&self) -> Stored {
        Stored(self.words[self.start % TRACK..].as_chunks().0[0])
    }

    /// One word of each of the next `N` masks.
    #[inline(always)]
    pub fn slice<L: Lanes<N>, const N: usize>(&self, lanes: L, word: usize) -> L::Slice {
        lanes.slice(self.words[self.start % TRACK + word..].as_chunks().0[0])
    }

    /// Makes the words that the next batch adds. Call it before permuting, since a load that spans several stores
    /// stalls while they are in flight.
    #[inline(always)]
    pub fn extend<const N: usize>(&mut self) {
        Lfsr1024x64::extend(&mut self.words[self.start % TRACK / N * N + SPAN - 16..][..16 + N]);
    }

    /// Moves on by `N` masks, after [`extend`](Self::extend).
    #[inline(always)]
    pub fn advance<const N: usize>(&mut self) {
        self.start = self.start % TRACK + N;
        if self.start == TRACK {
            let (front, back) = self.words.split_at_mut(TRACK);
            front[..SPAN].copy_from_slice(back);
        }
    }
}
