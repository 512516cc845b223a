#![no_std]
#![doc = include_str!("../README.md")]
#![allow(unsafe_code)]

#[cfg(any(feature = "tiers", arm_asks_std))]
extern crate std;

pub mod bytes;
mod depth;
mod dispatch;
mod dit;
mod frame;
mod memory;
mod registers;
mod residue;
mod tier;
mod token;
pub mod unroll;

pub use depth::Depth;
pub use dit::Dit;
pub use frame::align_frame;
#[cfg(x86_vectors)]
pub use memory::hidden;
pub use memory::{Secret, SendBuf, declassify};
pub use residue::{HasDepth, SecretKey, Sweeper, in_final_place, without_residue};
pub use tier::{Tier, VectorLatency};
pub use token::*;
pub use unroll::repeat;

/// The bytes that a kernel reads and writes, in place or not.
pub type Buf<'i, 'o> = inout::InOutBuf<'i, 'o, u8>;
