//! The LFSRs that serve as MEM's masks without a proof (OPP paper, sections 3.4 to 3.6).
//!
//! The tests in `lfsr/tests.rs` run each through the check of `lfsr/tweak_space.rs`.

use crate::{lfsr::AnyLfsr, lfsr_table::aliases::*};
use zeroize::Zeroize;

/// One of the fourteen LFSRs that this crate names. Each gives distinct masks for any `i`, a `j` of 0 to 3 and a `k` of
/// 0 or 1.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not one of the fourteen LFSRs that `masking` names",
    note = "an LFSR of your own needs the proof `Checked`, which the modes' `with_lfsr` takes"
)]
pub trait NamedLfsr: AnyLfsr {
    /// `[u8; N]`, for an LFSR of `N` bytes.
    type Block: AsRef<[u8]> + AsMut<[u8]> + Copy + Zeroize;

    /// The largest `j` of a tweak.
    const MAX_J: u8 = crate::lfsr::MAX_J;

    /// The largest `k` of a tweak.
    const MAX_K: u8 = crate::lfsr::MAX_K;

    #[doc(hidden)]
    const ZERO_BLOCK: Self::Block;
}

macro_rules! named {
    ($($lfsr:ident)+) => {$(
        impl NamedLfsr for $lfsr {
            type Block = [u8; size_of::<$lfsr>()];
            const ZERO_BLOCK: Self::Block = [0; size_of::<$lfsr>()];
        }
    )+};
}

named!(Lfsr128x8 Lfsr128x32a Lfsr128x32b Lfsr128x64 Lfsr256x32 Lfsr256x64 Lfsr512x32 Lfsr512x64);
named!(Lfsr800x32 Lfsr1024x8 Lfsr1024x64 Lfsr1600x32 Lfsr1600x64a Lfsr1600x64b);
