#![no_std]
#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(vectors)]
mod backend;
#[cfg(feature = "hazmat")]
mod bare;
mod blake2b;
mod entries;
mod key;
mod keys;
#[cfg(feature = "hazmat")]
mod over;
mod plain;
mod types;
#[cfg(vectors)]
mod wide;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, KeyInit, consts};
pub use digest::{self, Mac};
#[cfg(feature = "hazmat")]
pub use mode::Reader;
#[doc(inline)]
pub use mode::{batch, staged};
pub use types::*;

/// The modes over a permutation of your own, unverified plaintext, and bare primitives.
#[cfg(feature = "hazmat")]
pub mod hazmat {
    pub use crate::bare::{Blake2b, Mem, Tweak, permute};
    pub use crate::over::{Instance, MroOver, MrsOver, MrsoOver, OppOver};
    #[doc(no_inline)]
    pub use masking::{
        self,
        hazmat::{Checked, InvertiblePermutation, Permutation},
    };
    pub use mode::{RandomAccess, unverified::*};
}

/// The back end that this CPU gets: `"avx512"`, `"avx2"`, `"neon"` or `"portable"`.
pub fn backend() -> &'static str {
    key::best().name()
}
