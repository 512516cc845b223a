#![no_std]
#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod construction;
mod constructors;
pub mod entries;
mod field_entries;

pub use construction::{FIRST_STRING, MAX_LEN, MAX_STRINGS, Run, Seed, has_earlier_calls};

#[doc(hidden)]
pub use {aes_kernels, field_entries::is_type0, masking};
