#![no_std]
#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod batches;
mod counter;
mod entries;
mod key;
mod synthetic;
mod types;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, KeyInit, consts};
pub use aes_kernels::backend;
pub use masking::{self, Type0, Type1, Type2, Type3, Type4};
#[doc(inline)]
pub use mode::{batch, staged};
pub use types::*;
pub use {aes, cipher};
