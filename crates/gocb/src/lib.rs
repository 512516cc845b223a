#![no_std]
#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod aes_rounds;
mod batches;
#[cfg(feature = "hazmat")]
mod custom;
mod entries;
mod generator;
mod key;
mod ocb3_masks;
mod offset_codebook;
#[cfg(feature = "hazmat")]
mod reassembler;
mod types;

#[doc(no_inline)]
pub use aead::{
    self, AeadCore, AeadInOut, Error, KeyInit, KeySizeUser,
    array::{Array, AsArrayRef, AssocArraySize},
    consts,
};
pub use aes_kernels::backend;
#[cfg(feature = "hazmat")]
pub use mode::Reader;
#[doc(inline)]
pub use mode::{batch, staged};
pub use types::*;
pub use {aes, cipher};

/// A nonce of `NonceSize` bytes.
pub type Nonce<NonceSize> = Array<u8, NonceSize>;

/// A tag of `TagSize` bytes.
pub type Tag<TagSize> = Array<u8, TagSize>;

/// Unverified plaintext, and masks of your own.
#[cfg(feature = "hazmat")]
pub mod hazmat {
    pub use crate::custom::{CustomGocb, MaskGenerator};
    pub use crate::generator::Part;
    pub use crate::reassembler::{RangeError, Reassembler};
    pub use mode::{RandomAccess, unverified::*};
}
