#![no_std]
#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub use aead;
#[cfg(feature = "masking")]
pub use masking;
#[cfg(feature = "opp-mro")]
pub use opp_mro;
