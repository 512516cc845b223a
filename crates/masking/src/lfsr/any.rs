//! An LFSR as a mask on a block of bytes, for code that is generic over it.

use super::{Feedback, Lfsr, Word};
use crate::sealed::Sealed;
use zeroize::Zeroize;

/// An [`Lfsr`] of any words and feedback. Sealed.
pub trait AnyLfsr: Sealed + Copy + Default + Zeroize + Send + Sync {
    /// The mask with these bytes, each word little-endian.
    #[doc(hidden)]
    fn read(bytes: &[u8]) -> Self;
    /// XORs the mask's bytes into `bytes`.
    #[doc(hidden)]
    fn add_to(&self, bytes: &mut [u8]);

    #[doc(hidden)]
    fn step(self) -> Self;
    #[doc(hidden)]
    fn beta(self) -> Self;
    #[doc(hidden)]
    fn gamma(self) -> Self;
    #[doc(hidden)]
    fn jump(self, steps: u64) -> Self;
}

impl<W, const N: usize, F> Sealed for Lfsr<W, N, F> {}

impl<W: Word, const N: usize, F: Feedback> AnyLfsr for Lfsr<W, N, F> {
    #[inline]
    fn read(bytes: &[u8]) -> Self {
        let bytes = &bytes[..size_of::<Self>()];
        let mut mask = Self::default();
        for index in 0..N {
            mask.0[index] = W::read(bytes, index);
        }
        mask
    }

    #[inline]
    fn add_to(&self, bytes: &mut [u8]) {
        let bytes = &mut bytes[..size_of::<Self>()];
        for index in 0..N {
            (W::read(bytes, index) ^ self.0[index]).write(bytes, index);
        }
    }

    #[inline]
    fn step(self) -> Self {
        Self::step(self)
    }

    #[inline]
    fn beta(self) -> Self {
        Self::beta(self)
    }

    #[inline]
    fn gamma(self) -> Self {
        Self::gamma(self)
    }

    fn jump(self, steps: u64) -> Self {
        Self::jump(self, steps)
    }
}
