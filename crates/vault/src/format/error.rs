//! Every way to fail, each with the line that the user sees.

use std::io;

/// The sizes of a version 1 segment. They bound the memory that a file can ask for.
pub const SMALLEST_SEGMENT: u32 = 1 << 10;
pub const LARGEST_SEGMENT: u32 = 4 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read the input")]
    Read(#[source] io::Error),
    #[error("cannot write the output")]
    Write(#[source] io::Error),
    #[error("the system gave no random bytes")]
    NoRandomness,
    #[error("a key file holds 64 hexadecimal digits and nothing else; `vault keygen` makes one")]
    NotAKey,
    #[error("the input is not a vault file")]
    NotAVault,
    #[error(
        "the input is not a vault file: it is one that was re-encoded as {0} text, most likely by redirection in \
         PowerShell; seal the original again with --output"
    )]
    ReEncoded(&'static str),
    #[error("unknown format version {0}: the file needs a newer vault, or its header is damaged")]
    UnknownVersion(u8),
    #[error("unknown scheme {0}: the file needs a newer vault, or its header is damaged")]
    UnknownScheme(u8),
    #[error("a segment size of {0} bytes is outside {SMALLEST_SEGMENT} to {LARGEST_SEGMENT}")]
    SegmentSize(u32),
    #[error("the file is truncated: it ends before its header does")]
    TruncatedHeader,
    #[error("the header is damaged: its checksum is wrong")]
    DamagedHeader,
    #[error("wrong key, unless the header was altered on purpose")]
    WrongKey,
    #[error("the file is truncated: segment {0} is missing or incomplete")]
    Truncated(u64),
    #[error("the file is extended: data follows its last segment")]
    Extended,
    #[error("segments are reordered, repeated or missing: segment {found} is where {expected} belongs")]
    Reordered { expected: u64, found: u32 },
    #[error("segment {0} is altered, or is not from this file")]
    Altered(u64),
    #[error("offset {offset} is past the end: the contents are {len} bytes long")]
    PastTheEnd { offset: u64, len: u64 },
    #[error("{}", in_terms_of_a_file(*.0))]
    Chunked(chunked::Error),
}

impl From<chunked::Error> for Error {
    fn from(error: chunked::Error) -> Self {
        match error {
            chunked::Error::NoRandomness => Self::NoRandomness,
            _ => Self::Chunked(error),
        }
    }
}

/// `vault`'s users know of files and keys, and not of messages and contexts.
fn in_terms_of_a_file(error: chunked::Error) -> String {
    match error {
        chunked::Error::WrongKeyOrContext => "wrong key, or the header is damaged".into(),
        chunked::Error::Truncated => "the file is truncated: it ends before its last chunk".into(),
        chunked::Error::Altered { index } => {
            format!("chunk {index} is altered or out of place, or the file is truncated or extended there")
        }
        chunked::Error::TooLong => "the file is longer than its scheme allows".into(),
        _ => error.to_string(),
    }
}
