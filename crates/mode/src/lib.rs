#![no_std]
#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod batch;
mod carry;
mod glue;
pub mod groups;
mod mac;
mod message;
pub mod one_call;
#[cfg(feature = "rayon")]
mod parallel;
mod pieces;
mod reader;
mod traits;
pub mod verdict;

pub use carry::{Chunk, LastChunk};
pub use cpu::{Buf, Depth, Dit, HasDepth, Secret, SecretKey, without_residue};
pub use groups::GROUP;
pub use mac::Mac;
pub use reader::{RandomAccess, Reader, split_range};
pub use traits::*;

#[doc(hidden)]
pub use {aead, zeroize};

/// Messages that do not fit one call: input in pieces, and several threads.
///
/// Everything starts from a [`Message`](staged::Message), which [`Start::start`](staged::Start::start) makes from a
/// nonce and associated data. The bytes are always those of the one call, and so are the sizes and the rule for
/// nonces: see the scheme's own page.
///
/// ```
/// use gocb::aead::{Aead, Generate, Key, KeyInit, Nonce, Payload};
/// use gocb::{Aes128Ocb3, staged::StartInPieces};
///
/// let cipher = Aes128Ocb3::new(&Key::<Aes128Ocb3>::generate());
/// let nonce = Nonce::<Aes128Ocb3>::generate();
///
/// let mut associated_data = cipher.start_in_pieces(&nonce);
/// associated_data.update(b"head")?;
/// associated_data.update(b"er")?;
///
/// let mut encryptor = associated_data.finish()?.encryptor();
/// let mut sealed = Vec::new();
/// for piece in [7; 5000].chunks(1000) {
///     let mut output = [0; 1000 + 128];
///     let written = encryptor.update(piece, &mut output)?;
///     sealed.extend(&output[..written]);
/// }
/// let (tail, tag) = encryptor.finish();
/// sealed.extend(&*tail);
/// sealed.extend(tag);
///
/// assert_eq!(cipher.decrypt(&nonce, Payload { msg: &sealed, aad: b"header" })?, [7; 5000]);
/// # Ok::<(), gocb::Error>(())
/// ```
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
