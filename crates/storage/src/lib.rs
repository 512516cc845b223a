#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "tokio")]
mod async_streams;
#[cfg(feature = "getrandom")]
mod column;
mod error;
mod file_key;
mod form;
mod key_file;
mod keys;
mod object;
mod scheme;
mod streams;

#[cfg(feature = "tokio")]
pub use async_streams::{AsyncReader, AsyncSealingReader, AsyncWriter};
#[cfg(feature = "getrandom")]
pub use column::{Column, DeterministicColumn, Packed};
pub use error::{CellError, Error};
pub use form::START_LEN;
pub use keys::Keys;
pub use object::Object;
pub use scheme::Scheme;
pub use streams::{Reader, SealingReader, Writer};

/// What `vault` and the Python package need besides. It is no stable interface.
#[doc(hidden)]
pub mod fronts {
    pub use crate::{
        file_key::{AnyScheme, FileKey},
        form::{Form, PREFIX_LEN, header_len},
        key_file::LONGEST_TEXT,
        keys::KEY_LEN,
        scheme::AnyCipher,
    };
}
