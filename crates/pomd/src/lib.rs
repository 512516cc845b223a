#![no_std]
#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[macro_use]
mod backend;
mod batches;
mod block;
mod chain;
#[cfg(feature = "hazmat")]
mod custom;
mod entries;
mod function;
mod header;
mod key;
mod masks;
mod sizes;
mod types;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, KeyInit, consts};
pub use function::Hash;
#[doc(inline)]
pub use mode::{batch, staged};
pub use sha2;
pub use sizes::{BlockSizes, NonceSizes, TagSizes};
pub use types::*;

/// Unverified plaintext, and a compression function of your own.
#[cfg(feature = "hazmat")]
pub mod hazmat {
    pub use crate::custom::{Compression, Custom};
    pub use mode::unverified::*;
}

/// The back end that SHA-256 gets on this CPU: `"sha-ni"`, `"avx2"`, `"armv8-sha2"` or `"portable"`.
pub fn backend() -> &'static str {
    backend::best_sha256().name()
}

/// The back end that SHA-512 gets on this CPU: `"armv8-sha512"`, or `"portable"`, which is the `sha2` crate's best code.
pub fn backend_sha512() -> &'static str {
    backend::best_sha512().name()
}
