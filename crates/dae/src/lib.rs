#![no_std]
#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod counter;
mod synthetic;
mod types;

pub use aead::{self, AeadCore, AeadInOut, Error, KeyInit, consts};
pub use lanes::aes::backend;
pub use masking::{self, Type0, Type1, Type2, Type3, Type4};
pub use mode::staged;
pub use types::*;
pub use {aes, cipher};
