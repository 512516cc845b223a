#![no_std]
#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[macro_use]
mod backend;
mod block;
mod calls;
mod counter;
mod hash;
mod kernels;
mod key;
mod keys;
mod masks;
#[cfg(feature = "hazmat")]
mod mem;
mod mro;
mod opp;
mod permutation;
mod sponge;
mod sponge_batch;
mod strides;
mod types;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, KeyInit, consts};
pub use digest::{self, Mac};
#[cfg(feature = "hazmat")]
pub use mode::Reader;
#[doc(inline)]
pub use mode::{batch, staged};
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
