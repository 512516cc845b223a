#![no_std]
#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod construction;
mod constructors;
mod entries;
pub mod kernels;

pub use construction::{FIRST_STRING, MAX_LEN, MAX_STRINGS, Run, Seed};

#[doc(hidden)]
pub use {aes_kernels, cpu, entries::is_type0, masking};
