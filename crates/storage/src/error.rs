//! Every way to fail.

use crate::key_file::{LONGEST_TEXT, MOST_KEYS};
use std::io::{self, ErrorKind};

/// Why keys could not be read, or data could not be sealed or opened. No error holds any part of a key.
///
/// Calls that do I/O wrap it in an `io::Error`, whose `downcast` gives it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A line of a key file is neither a key, a comment nor empty.
    #[error("line {line} is not a key, which is 64 hexadecimal digits")]
    NotAKey {
        /// Which line, counting from 1.
        line: usize,
    },
    /// A key file holds no key.
    #[error("there is no key in it; a key is a line of 64 hexadecimal digits")]
    NoKeys,
    /// A key file has over 1 MiB, or over 4,096 keys.
    #[error("a key file holds at most {MOST_KEYS} keys, in at most {LONGEST_TEXT} bytes")]
    TooManyKeys,
    /// A string is not the name of a [`Scheme`](crate::Scheme).
    #[error("the scheme must be ocb3, opp6, mro6 or daead")]
    NotAScheme,
    /// No key fits. A damaged header looks the same, and so do bytes that were never sealed.
    #[error(
        "wrong key or context: it is not sealed under these keys and this context, or is not sealed at all, \
         or its header is damaged"
    )]
    WrongKeyOrContext,
    /// There are fewer bytes than a header has.
    #[error("the file is truncated, or is not sealed: it ends before a header does")]
    TruncatedHeader,
    /// The file ends before its last chunk. A cut inside a chunk may look like [`Altered`](Self::Altered) instead.
    #[error("the file is truncated: it ends before its last chunk")]
    Truncated,
    /// A chunk does not verify.
    #[error("chunk {index} is altered or out of place, or the file is truncated or extended there")]
    Altered {
        /// Which chunk, counting from 0.
        index: u64,
    },
    /// A cell of a column does not verify.
    #[error("the cell is altered, or belongs in another row")]
    AlteredCell,
    /// The file is in `vault`'s first format, which only that program opens.
    #[error("this is a vault file of version 1: move it to version 2 with `vault rekey`")]
    Version1,
    /// A vault file's version is not one that exists yet.
    #[error("unknown format version {0}: the file needs a newer release, or its header is damaged")]
    UnknownVersion(u8),
    /// Nor is its scheme.
    #[error("unknown scheme {0}: the file needs a newer release, or its header is damaged")]
    UnknownScheme(u8),
    /// A vault file was saved as text, in the encoding with this name.
    #[error(
        "this was a vault file, but it was re-encoded as {0} text, most likely by redirection in PowerShell; seal the \
         original again with --output"
    )]
    ReEncoded(&'static str),
    /// The data is longer than its scheme allows.
    #[error("the data is longer than its scheme allows")]
    TooLong,
    /// The context starts as those of a `Keyring`'s wrapped keys do.
    #[error("a context that starts like this is reserved for wrapped keys")]
    ReservedContext,
    /// The system gave no random bytes.
    #[error("the system gave no random bytes")]
    NoRandomness,
    /// The writer has been finished, and nothing can follow.
    #[error("the file is finished: its last chunk has been sealed")]
    Finished,
    /// An earlier call on this writer failed and may have lost bytes, so the file cannot be completed.
    #[error("an earlier write failed, so the file cannot be completed")]
    Abandoned,
}

/// Which of many cells was refused, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cell {index}: {cause}")]
pub struct CellError {
    /// Its place among them, counting from 0.
    pub index: usize,
    /// The error that it gives alone.
    pub cause: Error,
}

impl From<CellError> for io::Error {
    fn from(error: CellError) -> Self {
        Self::new(ErrorKind::InvalidData, error)
    }
}

#[doc(hidden)]
impl From<chunked::Error> for Error {
    fn from(error: chunked::Error) -> Self {
        use chunked::Error as Theirs;
        match error {
            Theirs::WrongKeyOrContext | Theirs::UnknownKey { .. } => Self::WrongKeyOrContext,
            Theirs::Truncated => Self::Truncated,
            Theirs::Altered { index } => Self::Altered { index },
            Theirs::TooLong => Self::TooLong,
            Theirs::ReservedContext => Self::ReservedContext,
            Theirs::NoRandomness => Self::NoRandomness,
            Theirs::Finished => Self::Finished,
            // The others come from rings and parts, which this crate does not have.
            _ => Self::Abandoned,
        }
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::TooLong => ErrorKind::FileTooLarge,
            Error::NotAScheme | Error::ReservedContext | Error::Finished => ErrorKind::InvalidInput,
            Error::NoRandomness | Error::Abandoned => ErrorKind::Other,
            // A cut too: many callers of `read_exact` take `UnexpectedEof` for the end of their records.
            _ => ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}
