//! What defines an LFSR: its word, and the last row of the matrix in equation 5 of the OPP paper (section 3.4).

use crate::sealed::Sealed;
use core::ops::BitXor;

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
    /// The index of the word that this term reads.
    #[inline(always)]
    pub(super) const fn index(self) -> usize {
        let (Self::Word(i) | Self::Rotl(i, _) | Self::Shl(i, _) | Self::Shr(i, _) | Self::And(i, _)) = self;
        i
    }

    /// The term for `word`, which has `bits` bits.
    #[inline(always)]
    pub(super) const fn apply(self, word: u64, bits: u32) -> u64 {
        let term = match self {
            Self::Word(_) => word,
            Self::Rotl(_, by) => (word << by) | (word >> ((bits - by) % bits)),
            Self::Shl(_, by) => word << by,
            Self::Shr(_, by) => word >> by,
            Self::And(_, mask) => word & mask,
        };
        let word_mask = u64::MAX >> (u64::BITS - bits);
        term & word_mask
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
pub trait Word: Sealed + Copy + Default + Into<u64> + BitXor<Output = Self> + Send + Sync {
    #[doc(hidden)]
    fn truncate(value: u64) -> Self;
    /// Word `index` of `bytes`, little-endian.
    #[doc(hidden)]
    fn read(bytes: &[u8], index: usize) -> Self;
    #[doc(hidden)]
    fn write(self, bytes: &mut [u8], index: usize);
}

macro_rules! words {
    ($($word:ty),*) => {$(
        impl Sealed for $word {}
        impl Word for $word {
            #[inline(always)]
            fn truncate(value: u64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn read(bytes: &[u8], index: usize) -> Self {
                Self::from_le_bytes(bytes.as_chunks().0[index])
            }

            #[inline(always)]
            fn write(self, bytes: &mut [u8], index: usize) {
                bytes.as_chunks_mut().0[index] = self.to_le_bytes();
            }
        }
    )*};
}
words!(u8, u16, u32, u64);
