#![no_std]
#![doc = include_str!("../README.md")]
#![allow(unsafe_code)]

#[cfg(any(
    feature = "tiers",
    all(target_arch = "aarch64", any(windows, target_os = "freebsd", target_os = "openbsd"))
))]
extern crate std;

pub mod bytes;
mod dispatch;
mod frame;
mod memory;
mod residue;
mod space;
mod tier;
mod token;
mod unroll;

pub use frame::align_frame;
pub use memory::{Secret, SendBuf, declassify};
pub use residue::{SecretKey, without_residue};
pub use space::{IS_SMALL_DEVICE, SAVES_FLASH, call_or_inline};
pub use tier::{Tier, VectorLatency};
pub use token::*;
pub use unroll::{repeat, unroll};

/// The bytes that a kernel reads and writes, in place or not.
pub type Buf<'i, 'o> = inout::InOutBuf<'i, 'o, u8>;
