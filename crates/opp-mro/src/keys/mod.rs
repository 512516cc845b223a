//! Each scheme's key, and what it offers to `mode`. Their methods only pass calls on to the entries of `kernels.rs`.

mod mro;
mod opp;
mod sponge;

pub use mro::MroKey;
pub use opp::OppKey;
pub use sponge::{MrsKey, MrsoKey};
