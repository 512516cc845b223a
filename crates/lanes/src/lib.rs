#![no_std]
#![doc = include_str!("../README.md")]
#![allow(unsafe_code)]

#[cfg(feature = "tiers")]
extern crate std;

#[cfg(feature = "aes")]
pub mod aes;
pub mod bytes;
pub mod cpu;
mod memory;

pub use memory::{Secret, SendBuf, declassify};

/// The bytes that a kernel reads and writes, in place or not.
pub type Buf<'i, 'o> = inout::InOutBuf<'i, 'o, u8>;

/// A loop from 0 to a count that is always unrolled, so that the arrays it indexes can stay in registers.
#[macro_export]
macro_rules! unrolled {
    ($index:ident in 0..2 $body:block) => { $crate::unrolled!($index in [0 1] $body) };
    ($index:ident in 0..4 $body:block) => { $crate::unrolled!($index in [0 1 2 3] $body) };
    ($index:ident in 0..8 $body:block) => { $crate::unrolled!($index in [0 1 2 3 4 5 6 7] $body) };
    ($index:ident in 0..16 $body:block) => { $crate::unrolled!($index in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] $body) };
    ($index:ident in [$($value:literal)+] $body:block) => {{$(
        let $index: usize = $value;
        $body
    )+}};
}
