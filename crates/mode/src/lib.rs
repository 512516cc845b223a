#![no_std]
#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod carry;
mod glue;
mod mac;
mod message;
pub mod one_call;
#[cfg(feature = "rayon")]
mod parallel;
mod pieces;
mod reader;
mod traits;

pub use carry::Chunk;
pub use lanes::{Buf, Secret};
pub use mac::Mac;
pub use reader::{RandomAccess, Reader, split_range};
pub use traits::*;

#[doc(hidden)]
pub use {aead, zeroize};

/// Messages that do not fit one call: input in pieces, and several threads.
///
/// Everything starts from a [`Message`](staged::Message), which [`Start::start`](staged::Start::start) makes from a
/// nonce and associated data. The bytes are always those of the one call.
pub mod staged {
    pub use crate::message::{AssociatedData, Message, Start, StartInPieces};
    #[cfg(feature = "rayon")]
    pub use crate::parallel::Parallel;
    pub use crate::pieces::{Encryptor, Incremental, Tail};
}

/// Incremental decryption, which the scheme crates export behind `hazmat`.
pub mod unverified {
    pub use crate::pieces::{Unverified, UnverifiedDecryptor};
}
