//! Word-oriented linear feedback shift registers.

use crate::{
    polynomial::{MAX_DEGREE, Polynomial},
    sealed::Sealed,
};
use core::{fmt, marker::PhantomData, ops::BitXor};
use zeroize::DefaultIsZeroes;

/// One term of an LFSR's feedback, on the word with the given index.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Tap {
    /// The word itself.
    Word(usize),
    /// The word rotated left.
    Rotl(usize, u32),
    /// The word shifted left.
    Shl(usize, u32),
    /// The word shifted right.
    Shr(usize, u32),
    /// The word's bits under a constant mask.
    And(usize, u64),
}

impl Tap {
    #[inline(always)]
    const fn index(self) -> usize {
        let (Self::Word(i) | Self::Rotl(i, _) | Self::Shl(i, _) | Self::Shr(i, _) | Self::And(i, _)) = self;
        i
    }

    /// The term for `word`, which has `bits` bits.
    #[inline(always)]
    const fn apply(self, word: u64, bits: u32) -> u64 {
        let term = match self {
            Self::Word(_) => word,
            Self::Rotl(_, by) => word << by | word >> ((bits - by) % bits),
            Self::Shl(_, by) => word << by,
            Self::Shr(_, by) => word >> by,
            Self::And(_, mask) => word & mask,
        };
        term & u64::MAX >> (64 - bits)
    }
}

/// An LFSR's feedback function. Writing one takes `hazmat::Tap`:
///
/// ```
/// # #[cfg(feature = "hazmat")] {
/// use masking::{Feedback, Lfsr, hazmat::Tap};
///
/// struct Mine;
/// impl Feedback for Mine {
///     const TAPS: &[Tap] = &[Tap::Rotl(0, 3), Tap::Shr(3, 5)];
/// }
/// assert!(Lfsr::<u64, 4, Mine>::is_irreducible());
/// # }
/// ```
pub trait Feedback {
    /// The terms whose XOR is the new word.
    const TAPS: &'static [Tap];
}

/// An LFSR's word: `u8`, `u16`, `u32` or `u64`.
pub trait Word: Sealed + Copy + Default + Into<u64> + BitXor<Output = Self> {
    #[doc(hidden)]
    fn truncate(value: u64) -> Self;
}

macro_rules! words {
    ($($word:ty),*) => {$(
        impl Sealed for $word {}
        impl Word for $word {
            #[inline(always)]
            fn truncate(value: u64) -> Self {
                value as Self
            }
        }
    )*};
}
words!(u8, u16, u32, u64);

/// The state of an LFSR of `N` words `W`, 2048 bits at most, under the feedback `F`. Each state is a mask.
pub struct Lfsr<W, const N: usize, F>([W; N], PhantomData<fn() -> F>);

impl<W: Word, const N: usize, F: Feedback> Lfsr<W, N, F> {
    const WORD_BITS: u32 = {
        let bits = 8 * size_of::<W>() as u32;
        assert!(N > 0 && N * bits as usize <= MAX_DEGREE, "an LFSR has 8 to 2048 bits");
        let mut tap = 0;
        while tap < F::TAPS.len() {
            assert!(F::TAPS[tap].index() < N, "a tap lies outside the state");
            if let Tap::Rotl(_, by) | Tap::Shl(_, by) | Tap::Shr(_, by) = F::TAPS[tap] {
                assert!(by < bits, "a tap shifts by a whole word or more");
            }
            tap += 1;
        }
        bits
    };
    const BITS: usize = N * Self::WORD_BITS as usize;

    /// The minimal polynomial of the words' lowest bits, found while compiling.
    pub(crate) const POLYNOMIAL: Polynomial = {
        let (mut ring, mut lowest_bits) = ([0; N], [false; 2 * MAX_DEGREE]);
        ring[0] = 1;
        let mut step = 0;
        while step < 2 * Self::BITS {
            let (mut word, mut tap) = (0, 0);
            while tap < F::TAPS.len() {
                word ^= F::TAPS[tap].apply(ring[(step + F::TAPS[tap].index()) % N], Self::WORD_BITS);
                tap += 1;
            }
            lowest_bits[step] = ring[step % N] & 1 == 1;
            ring[step % N] = word;
            step += 1;
        }
        Polynomial::minimal(lowest_bits.split_at(2 * Self::BITS).0)
    };

    /// The state with these words, x0 first.
    #[inline]
    pub const fn from_words(words: [W; N]) -> Self {
        Self(words, PhantomData)
    }

    /// The state's words, x0 first. As bytes, each word is little-endian.
    #[inline]
    pub const fn words(&self) -> &[W; N] {
        &self.0
    }

    #[inline(always)]
    fn feedback(state: &[W]) -> W {
        let mut word = 0;
        for tap in F::TAPS {
            word ^= tap.apply(state[tap.index()].into(), Self::WORD_BITS);
        }
        W::truncate(word)
    }

    /// φ: the next mask.
    #[must_use]
    #[inline]
    pub fn step(mut self) -> Self {
        let word = Self::feedback(&self.0);
        self.0.copy_within(1.., 0);
        self.0[N - 1] = word;
        self
    }

    /// Many masks at once: continues the word sequence that fills the first `N` places of `words`. Afterwards
    /// `words[i..i + N]` is the mask `i` steps on, so each mask costs one word.
    #[inline(always)]
    pub fn extend(words: &mut [W]) {
        for end in N..words.len() {
            words[end] = Self::feedback(&words[end - N..end]);
        }
    }

    /// The mask `steps` on, in time logarithmic in `steps`, which is public.
    ///
    /// This does not compile for a feedback whose minimal polynomial falls short of the state's size.
    #[must_use]
    pub fn jump(self, steps: u64) -> Self {
        const { assert!(Self::POLYNOMIAL.degree() == Self::BITS, "this feedback is reducible") };
        let remainder = Self::POLYNOMIAL.x_to_the(&[steps]);
        let (mut sum, mut sequence) = (Self::default(), [self.0; 2]);
        for first in (0..=remainder.degree()).step_by(N) {
            Self::extend(sequence.as_flattened_mut());
            for (offset, mask) in sequence.as_flattened().windows(N).take(N).enumerate() {
                if remainder.has_term(first + offset) {
                    sum.add(mask);
                }
            }
            sequence[0] = sequence[1];
        }
        sum
    }

    /// β(X) = φ(X) ^ X, the second coordinate of a tweak.
    #[must_use]
    #[inline]
    pub fn beta(self) -> Self {
        self.step() ^ self
    }

    /// γ(X) = φ(φ(X)) ^ φ(X) ^ X, the third coordinate of a tweak.
    #[must_use]
    #[inline]
    pub fn gamma(self) -> Self {
        self.beta().step() ^ self
    }

    /// Whether the feedback's polynomial is irreducible, as any LFSR for masking needs. That alone does not show a
    /// full period, nor that β and γ lead far from the masks in use.
    #[cfg(feature = "hazmat")]
    pub fn is_irreducible() -> bool {
        Self::POLYNOMIAL.degree() == Self::BITS && Self::POLYNOMIAL.is_irreducible()
    }
}

impl<W: Word, const N: usize, F> Lfsr<W, N, F> {
    #[inline(always)]
    fn add(&mut self, words: &[W]) {
        for (ours, &theirs) in self.0.iter_mut().zip(words) {
            *ours = *ours ^ theirs;
        }
    }
}

impl<W: Word, const N: usize, F> BitXor for Lfsr<W, N, F> {
    type Output = Self;

    #[inline]
    fn bitxor(mut self, other: Self) -> Self {
        self.add(&other.0);
        self
    }
}

impl<W: Word, const N: usize, F> Clone for Lfsr<W, N, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W: Word, const N: usize, F> Copy for Lfsr<W, N, F> {}

impl<W: Word, const N: usize, F> Default for Lfsr<W, N, F> {
    fn default() -> Self {
        Self([W::default(); N], PhantomData)
    }
}

impl<W: Word, const N: usize, F> DefaultIsZeroes for Lfsr<W, N, F> {}

impl<W, const N: usize, F> fmt::Debug for Lfsr<W, N, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lfsr").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
