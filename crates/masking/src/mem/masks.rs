//! The LFSRs as MEM's masks, each with its tweak space (OPP paper, sections 3.4 to 3.6).
//!
//! The tests in `lfsr/tests.rs` check the periods and distances that the spaces rest on.

use super::Tweak;
use crate::{Feedback, Lfsr, Word, lfsr_table::aliases::*};
use zeroize::Zeroize;

/// One of the fourteen LFSRs that this crate names, with the tweaks that are known to give it distinct masks.
///
/// | LFSR | `i` | `j` | `k` |
/// |---|---|---|---|
/// | [`Lfsr512x32`], [`Lfsr1024x64`] | any | 0 to 3 | 0 or 1 |
/// | the other twelve | any | 0 | 0 |
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not one of the fourteen LFSRs that `masking` names",
    note = "MEM needs a tweak space, and none is known for an LFSR of your own"
)]
pub trait NamedLfsr: Mask {
    /// `[u8; N]`, for an LFSR of `N` bytes.
    type Block: AsRef<[u8]> + AsMut<[u8]> + Copy + Zeroize;

    /// The largest `j` of a tweak.
    const MAX_J: u8;

    /// The largest `k` of a tweak.
    const MAX_K: u8;

    #[doc(hidden)]
    const ZERO_BLOCK: Self::Block;
}

macro_rules! tweak_spaces {
    ($(j <= $max_j:literal, k <= $max_k:literal for $($lfsr:ident),+;)*) => {$($(
        impl NamedLfsr for $lfsr {
            type Block = [u8; size_of::<$lfsr>()];
            const MAX_J: u8 = $max_j;
            const MAX_K: u8 = $max_k;
            const ZERO_BLOCK: Self::Block = [0; size_of::<$lfsr>()];
        }
    )+)*};
}

tweak_spaces! {
    // Lemma 4.
    j <= 3, k <= 1 for Lfsr1024x64;

    // Lemma 4's argument, on the logarithms that section 3.6.3 gives for this row.
    j <= 3, k <= 1 for Lfsr512x32;

    // Lemma 3: the period is 2^b - 1. Where β and γ lead in that cycle is not known.
    j <= 0, k <= 0 for Lfsr128x8, Lfsr128x32a, Lfsr128x32b, Lfsr128x64;
    j <= 0, k <= 0 for Lfsr256x32, Lfsr256x64, Lfsr512x64, Lfsr1024x8;

    // Not checked to be primitive, but irreducible with a period over 2^77, which no i reaches.
    j <= 0, k <= 0 for Lfsr800x32, Lfsr1600x32, Lfsr1600x64a, Lfsr1600x64b;
}

/// What MEM does with a mask. No other crate can name this trait, which seals [`NamedLfsr`].
pub trait Mask: Copy + Zeroize {
    /// The mask with these bytes, each word little-endian.
    #[doc(hidden)]
    fn read(bytes: &[u8]) -> Self;

    /// XORs the mask's bytes into `bytes`.
    #[doc(hidden)]
    fn add_to(&self, bytes: &mut [u8]);

    /// The paper's δ, if this is the first mask.
    #[doc(hidden)]
    fn at(&self, tweak: Tweak) -> Self;

    /// The mask for the next `i`.
    #[doc(hidden)]
    fn next(&self) -> Self;
}

impl<W: Word, const N: usize, F: Feedback> Mask for Lfsr<W, N, F> {
    fn read(bytes: &[u8]) -> Self {
        let mut words = [W::default(); N];
        for (word, chunk) in words.iter_mut().zip(bytes.chunks_exact(size_of::<W>())) {
            *word = W::truncate(read_le(chunk));
        }
        Self::from_words(words)
    }

    fn add_to(&self, bytes: &mut [u8]) {
        for (&word, chunk) in self.words().iter().zip(bytes.chunks_exact_mut(size_of::<W>())) {
            let sum = read_le(chunk) ^ word.into();
            chunk.copy_from_slice(&sum.to_le_bytes()[..size_of::<W>()]);
        }
    }

    fn at(&self, tweak: Tweak) -> Self {
        let mut mask = self.jump(tweak.i);
        for _ in 0..tweak.j {
            mask = mask.beta();
        }
        for _ in 0..tweak.k {
            mask = mask.gamma();
        }
        mask
    }

    fn next(&self) -> Self {
        self.step()
    }
}

/// A little-endian integer of up to eight bytes.
#[inline(always)]
fn read_le(bytes: &[u8]) -> u64 {
    let mut padded = [0; size_of::<u64>()];
    padded[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(padded)
}
