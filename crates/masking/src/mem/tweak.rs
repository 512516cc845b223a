//! The three coordinates of a tweak (OPP paper, section 3.5).

use super::{MemError, NamedLfsr};

/// The coordinates of the mask γ^k β^j φ^i (L). They are public.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tweak {
    /// Any value, for every LFSR.
    pub i: u64,
    /// At most [`NamedLfsr::MAX_J`].
    pub j: u8,
    /// At most [`NamedLfsr::MAX_K`].
    pub k: u8,
}

impl Tweak {
    pub(super) const ZERO: Self = Self { i: 0, j: 0, k: 0 };

    /// The paper's δ.
    pub(super) fn mask<L: NamedLfsr>(self, first_mask: L) -> L {
        let mask = (0..self.j).fold(first_mask.jump(self.i), |mask, _| mask.beta());
        (0..self.k).fold(mask, |mask, _| mask.gamma())
    }

    /// Checks that this tweak, and the others of a run of `count` with consecutive `i`, lie in `L`'s tweak space.
    pub(super) fn check_run<L: NamedLfsr>(self, count: usize) -> Result<(), MemError> {
        let further_tweaks = count.saturating_sub(1) as u64;
        let i_wraps = self.i.checked_add(further_tweaks).is_none();
        if i_wraps || self.j > L::MAX_J || self.k > L::MAX_K {
            return Err(MemError::TweakOutOfRange);
        }
        Ok(())
    }
}
