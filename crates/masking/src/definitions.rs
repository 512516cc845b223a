//! What the vector code of other crates derives its masks from, so that each is stated once. It may change in any release.

pub use crate::lfsr::{AnyLfsr, Tap};

/// An LFSR's feedback, for an alias whose own [`Feedback`](crate::Feedback) has no public name.
pub trait Taps {
    /// The terms whose XOR is the new word.
    const TAPS: &'static [Tap];
}

impl<W, const N: usize, F: crate::Feedback> Taps for crate::Lfsr<W, N, F> {
    const TAPS: &'static [Tap] = F::TAPS;
}

/// MEM on one block: P(X ⊕ δ) ⊕ δ, or the same with P⁻¹ (OPP paper, section 3.1).
#[inline(always)]
pub fn even_mansour<B: AsMut<[u8]>>(mask: &impl AnyLfsr, block: &mut B, permute: impl FnOnce(&mut B)) {
    mask.add_to(block.as_mut());
    permute(block);
    mask.add_to(block.as_mut());
}
