//! Word-oriented linear feedback shift registers: φ from section 3.4 of the OPP paper, β and γ from section 3.5.

mod any;
mod feedback;
mod jump;
#[cfg(feature = "hazmat")]
mod tweak_space;

pub use any::AnyLfsr;
pub use feedback::{Feedback, Tap, Word};
#[cfg(feature = "hazmat")]
pub use tweak_space::{LfsrError, MAX_J, MAX_K};

use crate::{
    modulus::Modulus,
    polynomial::{MAX_DEGREE, Polynomial},
};
use core::{fmt, marker::PhantomData, ops::BitXor};
use zeroize::DefaultIsZeroes;

/// The state of an LFSR of `N` words `W`, 2048 bits at most, under the feedback `F`. Each state is a mask.
pub struct Lfsr<W, const N: usize, F>([W; N], PhantomData<fn() -> F>);

impl<W: Word, const N: usize, F: Feedback> Lfsr<W, N, F> {
    /// The bits in a word. Every step uses this, so a malformed LFSR fails to compile here.
    const WORD_BITS: u32 = {
        let bits = u8::BITS * size_of::<W>() as u32;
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

    /// The paper's b.
    const BITS: usize = N * Self::WORD_BITS as usize;

    /// The paper's p(x): the minimal polynomial of the words' lowest bits. If it has degree b, then p(φ) = 0.
    ///
    /// The compiler works it out, and only for an LFSR that a program jumps with or checks.
    const POLYNOMIAL: &Polynomial = &{
        // At each step, the state's word i is `ring[(step + i) % N]`.
        let mut ring = [0; N];
        ring[0] = 1;
        let mut lowest_bits = [false; 2 * MAX_DEGREE];
        let mut step = 0;
        while step < 2 * Self::BITS {
            let mut new_word = 0;
            let mut term = 0;
            while term < F::TAPS.len() {
                let tap = F::TAPS[term];
                new_word ^= tap.apply(ring[(step + tap.index()) % N], Self::WORD_BITS);
                term += 1;
            }
            lowest_bits[step] = ring[step % N] & 1 == 1;
            ring[step % N] = new_word;
            step += 1;
        }
        let (sequence, _) = lowest_bits.split_at(2 * Self::BITS);
        Polynomial::minimal(sequence)
    };

    /// p(x), prepared for division.
    const MODULUS: &Modulus = &Modulus::new(Self::POLYNOMIAL);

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

    /// The paper's f: the word that follows the `N` words of `state`.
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
    pub fn step(self) -> Self {
        // Not `copy_within`, which links `memmove`, and that is large on a small device.
        let mut next = self;
        next.0[..N - 1].copy_from_slice(&self.0[1..]);
        next.0[N - 1] = Self::feedback(&self.0);
        next
    }

    /// Many masks at once: continues the word sequence that fills the first `N` places of `words`. Afterwards
    /// `words[i..i + N]` is the mask `i` steps on, so each mask costs one word.
    #[inline(always)]
    pub fn extend(words: &mut [W]) {
        for end in N..words.len() {
            words[end] = Self::feedback(&words[end - N..end]);
        }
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

    /// Whether the feedback's polynomial is irreducible, as any LFSR for masking needs. That alone does not show
    /// that β and γ lead far from the masks in use: [`Checked`](crate::hazmat::Checked) does.
    #[cfg(feature = "hazmat")]
    pub fn is_irreducible() -> bool {
        Self::POLYNOMIAL.degree() == Self::BITS && Self::POLYNOMIAL.is_irreducible(Self::MODULUS)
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

// Deriving these traits would demand them of `F` too, which is only a marker.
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

#[cfg(all(test, feature = "hazmat"))]
mod tests;
