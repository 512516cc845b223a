//! The masks δ(i, j, k) = γ^k β^j φ^i (L): `docs/spec/opp-mro.md`, and `docs/spec/masking.md` for the LFSR 1024/64.

use super::rows::Rows;
use crate::backend::{Lanes, Row, Stored};
use cpu::{
    Secret,
    bytes::{array_at, array_at_mut},
    unroll,
};
use masking::{
    Lfsr1024x64,
    definitions::{Tap, Taps},
};

/// The LFSR's words.
const WORDS: usize = 16;

/// A term of the feedback.
struct Term {
    word: usize,
    bits: u32,
}

/// The new word is one word rotated left, XOR another shifted left.
const FEEDBACK: [Term; 2] = match *Lfsr1024x64::TAPS {
    [Tap::Rotl(rotated, by), Tap::Shl(shifted, bits)] => {
        [Term { word: rotated, bits: by }, Term { word: shifted, bits }]
    }
    _ => panic!("the vector code needs a feedback of this form"),
};
const ROTATED: &Term = &FEEDBACK[0];
const SHIFTED: &Term = &FEEDBACK[1];

impl<R: Row> Rows<R> {
    /// The four words from `word` on.
    #[inline(always)]
    fn row_from(self, word: usize) -> R {
        let row = self.0[word / 4];
        if word.is_multiple_of(4) { row } else { row.window(self.0[word / 4 + 1], word % 4) }
    }

    /// φ: each word moves down one place, and the feedback comes in last.
    #[cfg_attr(favours_speed, inline(always))]
    pub fn phi(self) -> Self {
        let [a, b, c, d] = self.0;
        let feedback = self.row_from(ROTATED.word).rotr(64 - ROTATED.bits)
            ^ self.row_from(SHIFTED.word).shl(SHIFTED.bits);
        Self([a.window(b, 1), b.window(c, 1), c.window(d, 1), d.window(feedback, 1)])
    }

    /// β = φ + 1.
    #[inline(always)]
    pub fn beta(self) -> Self {
        self.phi() ^ self
    }

    /// β² = φ² + 1.
    #[inline(always)]
    pub fn beta_squared(self) -> Self {
        self.phi().phi() ^ self
    }

    /// γ = φ² + φ + 1.
    #[inline(always)]
    pub fn gamma(self) -> Self {
        let next = self.phi();
        next.phi() ^ next ^ self
    }
}

/// How far the window moves before it is carried back to the start of its buffer.
const TRACK: usize = 128;
/// The words that the masks of the widest stride span.
const SPAN: usize = 2 * WORDS;

/// Consecutive masks, as overlapping windows on one sequence of words.
///
/// φ only moves the words down, so mask i is words i to i + 15 of that sequence. Word w of `N` consecutive masks is
/// then `N` consecutive words: a slice of masks is one plain load, and a new mask costs one new word.
///
/// The alignment is for its kernel's frame, whose spilled registers would otherwise straddle cache lines.
#[repr(align(64))]
pub struct Windows {
    words: Secret<[u64; TRACK + SPAN]>,
    start: usize,
}

impl Windows {
    #[inline(always)]
    pub fn new(first: &Stored) -> Self {
        let mut this = Self { words: Secret::new([0; TRACK + SPAN]), start: 0 };
        *array_at_mut(&mut *this.words, 0) = first.0;
        extend::<WORDS>(&mut *this.words);
        this
    }

    /// The next mask.
    #[inline(always)]
    pub fn first(&self) -> Stored {
        Stored(*array_at(&*self.words, self.start % TRACK))
    }

    /// Word 0 of each of the next `N` masks.
    #[inline(always)]
    pub fn first_words<L: Lanes<N>, const N: usize>(&self, lanes: L) -> L::Slice {
        lanes.slice(*array_at(&*self.words, self.start % TRACK))
    }

    /// One half of each of `N` blocks, XOR that of the next `N` masks.
    #[inline(always)]
    pub fn apply<L: Lanes<N>, const N: usize>(
        &self,
        lanes: L,
        mut slices: [L::Slice; 8],
        half: usize,
    ) -> [L::Slice; 8] {
        let words: &[u64; SPAN] = array_at(&*self.words, self.start % TRACK);
        unroll!(8, |word| {
            slices[word] = slices[word] ^ lanes.slice(*array_at(words, 8 * half + word));
        });
        slices
    }

    /// Makes the words that the stride after the next adds. It comes a stride early, since a load that spans several
    /// stores stalls while they are in flight.
    #[inline(always)]
    pub fn prepare<const N: usize>(&mut self) {
        // Rounding down changes nothing, but shows the compiler that the words are in bounds.
        extend::<N>(&mut self.words[self.start % TRACK / N * N + SPAN - WORDS..]);
    }

    /// Moves on by `N` masks, after [`prepare`](Self::prepare).
    #[inline(always)]
    pub fn advance<const N: usize>(&mut self) {
        self.start = self.start % TRACK + N;
        if self.start == TRACK {
            let ahead: [u64; SPAN] = *array_at(&*self.words, TRACK);
            *array_at_mut(&mut *self.words, 0) = ahead;
        }
    }
}

/// Adds `COUNT` words to the sequence whose last sixteen start `words`.
#[inline(always)]
fn extend<const COUNT: usize>(words: &mut [u64]) {
    let words = &mut words[..WORDS + COUNT];
    unroll!(COUNT, |step| {
        words[step + WORDS] =
            words[step + ROTATED.word].rotate_left(ROTATED.bits) ^ words[step + SHIFTED.word] << SHIFTED.bits;
    });
}
