//! The masks δ(i, j, k), from the LFSR 1024/64.

use crate::{
    backend::{Lanes, Row},
    block::{BLOCK_LEN, Block, Blocks, Stored},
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
const TRACK: usize = 64;
/// Words are made this far ahead of their use, since a wide load stalls on narrow stores that are still in flight.
const AHEAD: usize = 16;

/// Consecutive masks, as overlapping windows on one word sequence. The integer units extend it while the vector
/// units permute.
pub struct Windows {
    words: [u64; TRACK + 16 + AHEAD],
    start: usize,
}

impl Windows {
    #[inline(always)]
    pub fn new(first: &Stored) -> Self {
        let mut words = [0; TRACK + 16 + AHEAD];
        words[..16].copy_from_slice(&first.0);
        Lfsr1024x64::extend(&mut words[..16 + AHEAD]);
        Self { words, start: 0 }
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        &self.words[self.start % TRACK..][..16 + AHEAD]
    }

    /// The mask `index` steps on, in rows.
    #[inline(always)]
    pub fn block<L: Lanes<N>, const N: usize>(&self, lanes: L, index: usize) -> Block<L::Row> {
        lanes.block(&self.words()[index..])
    }

    /// One word of each of the next `N` masks.
    #[inline(always)]
    pub fn slice<L: Lanes<N>, const N: usize>(&self, lanes: L, word: usize) -> L::Slice {
        lanes.slice(self.words()[word..].as_chunks().0[0])
    }

    /// Moves on by `N` masks.
    #[inline(always)]
    pub fn advance<const N: usize>(&mut self) {
        let start = self.start % TRACK / N * N;
        Lfsr1024x64::extend(&mut self.words[start + AHEAD..][..16 + N]);
        self.start = start + N;
        if self.start == TRACK {
            let (front, back) = self.words.split_at_mut(TRACK);
            front[..16 + AHEAD].copy_from_slice(back);
        }
    }
}
