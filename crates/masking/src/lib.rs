#![no_std]
#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

// The sources name two papers, and the specification docs/spec/masking.md:
// - the OPP paper is Granger, Jovanovic, Mennink and Neves, "Improved Masking for Tweakable Blockciphers with
//   Applications to Authenticated Encryption";
// - the PAE paper is Chakraborty and Sarkar, "On Modes of Operations of a Block Cipher for Authentication and
//   Authenticated Encryption".

mod big_endian;
#[cfg(feature = "hazmat")]
mod checked;
#[cfg(feature = "hazmat")]
mod field_check;
mod gray;
mod lfsr;
mod lfsr_table;
#[cfg(feature = "hazmat")]
mod logarithm;
#[cfg(feature = "hazmat")]
mod mem;
mod modulus;
mod modulus128;
mod polynomial;
mod tower;

pub use big_endian::{Be127, Be128, Be256, Be512, BigEndian, Double};
pub use gray::{Gray, GraySequence, gray};
pub use lfsr::{Feedback, Lfsr, Word};
pub use lfsr_table::aliases::*;
pub use tower::{Field, NamedField, Type0, Type1, Type2, Type3, Type4};

/// An LFSR or a field of your own, and the tweakable cipher MEM. A poor choice breaks the mode that uses it.
#[cfg(feature = "hazmat")]
pub mod hazmat {
    pub use crate::checked::{Checkable, Checked};
    pub use crate::field_check::FieldError;
    pub use crate::lfsr::{AnyLfsr, LfsrError, Tap};
    pub use crate::mem::{InvertiblePermutation, Mem, MemError, NamedLfsr, Permutation, Tweak};
    pub use crate::tower::Tower;
}

mod sealed {
    pub trait Sealed {}
}

#[doc(hidden)]
pub mod definitions;
