#![no_std]
#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[macro_use]
mod backend;
#[cfg(feature = "hazmat")]
mod bare;
mod blocks;
mod cbc;
mod expansion;
mod lae1;
mod lae2;
mod lae3;
mod limits;
mod spring;
mod stream;
mod types;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, KeyInit, consts};
pub use digest::{self, InvalidLength, Mac};
#[doc(inline)]
pub use mode::{batch, staged};
pub use types::*;

/// The bare function.
#[cfg(feature = "hazmat")]
pub mod hazmat {
    pub use crate::bare::Spring;
}

/// The back end that this CPU gets: `"avx512"`, `"avx2"`, `"neon"` or `"portable"`.
pub fn backend() -> &'static str {
    backend::best().name()
}
