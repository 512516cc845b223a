//! The masks δ(i, j, k), from the LFSR 1024/64.

use crate::{
    backend::{Lanes, Row},
    block::{BLOCK_LEN, Block, Stored},
    permutation::permute_slices,
};

use mode::Secret;

type Mask = masking::Lfsr1024x64;

impl<R: Row> Block<R> {
    /// φ, without leaving the registers.
    #[inline(always)]
    pub fn phi(self) -> Self {
        let [a, b, c, d] = self.0;
        let e = a.rotr(64 - 53) ^ b.window(c, 1).shl(13);
        Self([a.window(b, 1), b.window(c, 1), c.window(d, 1), d.window(e, 1)])
    }

    #[inline(always)]
    pub fn beta(self) -> Self {
        self.phi() ^ self
    }

    #[inline(always)]
    pub fn beta_squared(self) -> Self {
        self.phi().phi() ^ self
    }

    #[inline(always)]
    pub fn gamma(self) -> Self {
        self.phi().phi() ^ self.beta()
    }
}

impl Stored {
    /// The mask `bytes` further on in the message.
    pub fn skip(&self, bytes: u64) -> Self {
        Self(*Mask::from_words(self.0).jump(bytes / BLOCK_LEN as u64).words())
    }
}

/// How far a window moves before it is carried back to the start of its buffer.
const TRACK: usize = 128;
/// The words that the masks of the widest batch span.
const SPAN: usize = 32;

/// Consecutive masks, as overlapping windows on one word sequence.
pub struct Windows {
    words: Secret<[u64; TRACK + SPAN]>,
    start: usize,
}

impl Windows {
    #[inline(always)]
    pub fn new(first: &Stored) -> Self {
        let mut this = Self { words: Secret::new([0; TRACK + SPAN]), start: 0 };
        this.words[..16].copy_from_slice(&first.0);
        Mask::extend(&mut this.words[..SPAN]);
        this
    }

    /// The next mask.
    #[inline(always)]
    pub fn first(&self) -> Stored {
        Stored(self.words[self.start % TRACK..].as_chunks().0[0])
    }

    /// One half of each of `N` blocks, XOR that of the next `N` masks.
    #[inline(always)]
    pub fn apply<L: Lanes<N>, const N: usize>(
        &self,
        lanes: L,
        mut slices: [L::Slice; 8],
        half: usize,
    ) -> [L::Slice; 8] {
        let words = &self.words[self.start % TRACK..][..SPAN];
        lanes::unrolled!(word in 0..8 {
            slices[word] = slices[word] ^ lanes.slice(words[8 * half + word..].as_chunks().0[0]);
        });
        slices
    }

    /// Mem on the first `N` blocks of `bytes`, in halves, but for the masks on its output.
    #[inline(always)]
    pub fn permute<L: Lanes<N>, const N: usize, const INVERSE: bool>(
        &mut self,
        lanes: L,
        rounds: u64,
        bytes: &[u8],
    ) -> [[L::Slice; 8]; 2] {
        self.extend::<N>();
        let mut halves = [
            self.apply(lanes, lanes.read_half(bytes, 0), 0),
            self.apply(lanes, lanes.read_half(bytes, 1), 1),
        ];
        permute_slices::<_, INVERSE>(rounds, &mut halves.as_flattened_mut().as_chunks_mut().0[0]);
        halves
    }

    /// Makes the words that the next batch adds. It comes a batch early, since a load that spans several stores
    /// stalls while they are in flight.
    #[inline(always)]
    fn extend<const N: usize>(&mut self) {
        Mask::extend(&mut self.words[self.start % TRACK / N * N + SPAN - 16..][..16 + N]);
    }

    /// Moves on by `N` masks, after [`permute`](Self::permute).
    #[inline(always)]
    pub fn advance<const N: usize>(&mut self) {
        self.start = self.start % TRACK + N;
        if self.start == TRACK {
            let (front, back) = self.words.split_at_mut(TRACK);
            front[..SPAN].copy_from_slice(back);
        }
    }
}
