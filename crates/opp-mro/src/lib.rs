#![no_std]
#![doc = include_str!("../README.md")]

#[macro_use]
mod backend;
mod block;
mod counter;
mod hash;
mod key;
mod masks;
#[cfg(feature = "hazmat")]
mod mem;
mod mro;
mod opp;
mod permutation;
mod sponge;
mod types;

pub use aead::{self, AeadCore, AeadInOut, Error, KeyInit};
pub use digest::{self, Mac};
#[cfg(feature = "hazmat")]
pub use mode::Reader;
pub use mode::staged;
pub use types::*;

/// Unverified plaintext and bare primitives.
#[cfg(feature = "hazmat")]
pub mod hazmat {
    pub use crate::mem::{Mem, Tweak, permute};
    pub use mode::{RandomAccess, unverified::*};
}

/// The back end that this CPU gets: `"avx512"`, `"avx2"`, `"neon"` or `"portable"`.
pub fn backend() -> &'static str {
    backend::best().name()
}
