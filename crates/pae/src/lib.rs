#![no_std]
#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod auth;
mod constructors;
mod encryption;
mod paead;
mod pauth;
mod vector_mac;

pub use aead::{self, AeadCore, AeadInOut, Error, KeyInit, consts};
pub use digest::{self, Mac};
pub use lanes::aes::backend;
pub use masking::{self, Type0, Type1, Type2, Type3, Type4};
pub use mode::staged;
pub use paead::*;
pub use pauth::{Aes128Pauth, Aes192Pauth, Aes256Pauth, Pauth};
pub use vector_mac::*;
pub use {aes, cipher};

/// What `dae-aead` builds on. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::auth::{MAX_LEN, MAX_STRINGS, Run, Seed};
}
