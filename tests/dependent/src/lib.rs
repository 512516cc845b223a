//! Every keyed type, used as an application would use it. `scripts/profiles` and `scripts/back-ends` build this.

pub mod memory;
mod subjects;
mod ways;

pub use subjects::{Setup, Subject, subjects};
pub use ways::Case;

/// Enough for any type.
pub const KEY_LEN: usize = 64;

/// Whether to do less, for an emulator.
pub fn is_quick() -> bool {
    std::env::var_os("MASKED_AEAD_QUICK").is_some()
}

/// Bytes that look like no others.
pub fn scrambled(len: usize, seed: u8) -> Vec<u8> {
    let step = |state: &u64| Some(state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1));
    std::iter::successors(Some(seed.into()), step)
        .skip(2)
        .take(len)
        .map(|state| (state >> 56) as u8)
        .collect()
}
