//! Every way to fail.

use core::fmt;

/// Why a message could not be sealed or opened.
///
/// Readers and writers wrap it in an `io::Error`, whose `downcast` gives it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The key, the context or the suite is not the message's. A damaged header looks the same.
    WrongKeyOrContext,
    /// The message ends before its last chunk. A cut inside a chunk may look like [`Altered`](Self::Altered) instead.
    Truncated,
    /// A chunk does not verify: it was changed or moved, or the message was cut or extended inside it.
    Altered {
        /// Which chunk, counting from 0.
        index: u64,
    },
    /// The message needs more chunks than its suite allows, or a chunk is longer than the format's.
    TooLong,
    /// The last chunk has been sealed, and nothing can follow it.
    Finished,
    /// The generator gave no salt.
    NoRandomness,
    /// An earlier call on this writer failed and may have lost bytes, so the message cannot be completed.
    Abandoned,
    /// The record names a key that the ring lacks.
    UnknownKey {
        /// The record's first four bytes, which nothing has verified.
        id: u32,
    },
    /// The ring has a key with this id already, or the new key is the one that it seals with.
    DuplicateKey {
        /// The id of the key that the ring has.
        id: u32,
    },
    /// The context starts as those of wrapped keys do.
    ReservedContext,
    /// A part's offset, or the length of one that is not the last, is no multiple of [`CHUNK_LEN`](crate::CHUNK_LEN).
    Misaligned,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongKeyOrContext => f.write_str("wrong key or context, or a damaged header"),
            Self::Truncated => f.write_str("the message is truncated"),
            Self::Altered { index } => {
                write!(f, "chunk {index} is altered, or the message is truncated or extended there")
            }
            Self::TooLong => f.write_str("the message or the chunk is too long"),
            Self::Finished => f.write_str("the message is finished: its last chunk has been sealed"),
            Self::NoRandomness => f.write_str("the generator gave no random bytes for the salt"),
            Self::Abandoned => f.write_str("an earlier write failed, so the message cannot be completed"),
            Self::UnknownKey { id } => write!(f, "the ring has no key {id}"),
            Self::DuplicateKey { id } => {
                write!(f, "the ring has this id or this key already, as its key {id}")
            }
            Self::ReservedContext => {
                f.write_str("a context that starts like this is reserved for wrapped keys")
            }
            Self::Misaligned => {
                f.write_str("a part must start at a chunk, and all but the last must be whole chunks")
            }
        }
    }
}

impl core::error::Error for Error {}

#[cfg(feature = "std")]
impl From<Error> for std::io::Error {
    fn from(error: Error) -> Self {
        use std::io::ErrorKind;
        let kind = match error {
            // Not `UnexpectedEof`, which many callers of `read_exact` take for the end of their records.
            Error::Truncated => ErrorKind::InvalidData,
            Error::WrongKeyOrContext | Error::Altered { .. } | Error::UnknownKey { .. } => {
                ErrorKind::InvalidData
            }
            Error::TooLong => ErrorKind::FileTooLarge,
            Error::Finished | Error::DuplicateKey { .. } | Error::ReservedContext | Error::Misaligned => {
                ErrorKind::InvalidInput
            }
            Error::NoRandomness | Error::Abandoned => ErrorKind::Other,
        };
        Self::new(kind, error)
    }
}
