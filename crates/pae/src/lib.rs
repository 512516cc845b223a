#![no_std]
#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod batches;
mod encryption;
mod entries;
mod key;
mod mac;
mod types;
mod vector_mac;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, KeyInit, consts};
pub use aes_kernels::backend;
pub use digest::{self, Mac};
pub use mac::{Aes128Pauth, Aes192Pauth, Aes256Pauth, Pauth};
pub use masking::{self, Type0, Type1, Type2, Type3, Type4};
#[doc(inline)]
pub use mode::{batch, staged};
pub use types::*;
pub use vector_mac::*;
pub use {aes, cipher};
