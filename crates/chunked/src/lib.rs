#![no_std]
#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod context;
mod error;
#[cfg(feature = "alloc")]
mod keyring;
mod keys;
mod layout;
#[cfg(feature = "std")]
mod machine;
mod message_key;
mod opener;
#[cfg(feature = "alloc")]
mod part;
#[cfg(feature = "alloc")]
mod parts;
#[cfg(feature = "alloc")]
mod record;
mod root_key;
mod sealer;
#[cfg(feature = "std")]
mod stream;
mod suite;

#[cfg(feature = "alloc")]
pub use aead::Payload;
pub use aead::{self, Generate, Key, KeyInit};
pub use dae::Aes256Daead;
pub use error::Error;
pub use gocb::{Aes128Ocb3, Aes256Ocb3};
#[cfg(feature = "alloc")]
pub use keyring::Keyring;
pub use keys::Chunked;
pub use layout::{CHUNK_LEN, HEADER_LEN};
pub use opener::Opener;
pub use opp_mro::{Mro6, Opp6};
#[cfg(feature = "alloc")]
pub use parts::PartSealer;
pub use sealer::Sealer;
#[cfg(feature = "tokio")]
pub use stream::asynchronous::{AsyncReader, AsyncWriter};
#[cfg(feature = "std")]
pub use stream::blocking::{Reader, Writer};
#[cfg(feature = "tokio")]
pub use stream::sealing::AsyncSealingReader;
#[cfg(feature = "std")]
pub use stream::sealing::SealingReader;
pub use suite::{MisuseResistant, Suite};

/// What lies below the suites, for `masked-aead-storage` and the Python package. It is no stable interface.
#[cfg(feature = "std")]
#[doc(hidden)]
pub mod erased {
    #[cfg(feature = "getrandom")]
    pub use crate::root_key::new_salt;
    pub use crate::{
        context::Context,
        layout::Layout,
        machine::{
            reading::{Fetched, Need, Reading},
            writing::Writing,
        },
        message_key::ChunkCipher,
        part::{End, Part},
        record::open_whole,
        root_key::{RootKey, Salt},
        stream::format::Format,
    };
}

/// Chunked encryption with AES-128 in OCB3.
///
/// The key has 16 bytes and each chunk's tag 16. There is no nonce to supply. The [crate's page](crate) has an example.
pub type ChunkedAes128Ocb3 = Chunked<Aes128Ocb3>;
/// Chunked encryption with AES-256 in OCB3.
///
/// The key has 32 bytes and each chunk's tag 16. There is no nonce to supply. The [crate's page](crate) has an example.
pub type ChunkedAes256Ocb3 = Chunked<Aes256Ocb3>;
/// Chunked encryption with OPP, for machines without AES instructions. Its name is outside C2SP.
///
/// The key has 32 bytes and each chunk's tag 32. There is no nonce to supply. The [crate's page](crate) has an example.
pub type ChunkedOpp6 = Chunked<Opp6>;
/// Chunked encryption with MRO, which survives a repeated salt and can seal in parts. Its name is outside C2SP.
///
/// The key has 32 bytes and each chunk's tag 32. There is no nonce to supply. The [crate's page](crate) has an example.
pub type ChunkedMro6 = Chunked<Mro6>;
/// Chunked encryption with AES-256 in DAEAD, which survives a repeated salt and can seal in parts. Its name is outside
/// C2SP.
///
/// The key has 32 bytes and each chunk's tag 16. There is no nonce to supply. The [crate's page](crate) has an example.
pub type ChunkedAes256Daead = Chunked<Aes256Daead>;
