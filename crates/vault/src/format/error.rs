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
    #[error(transparent)]
    Storage(#[from] storage::Error),
    #[error("the input is not a vault file; if Rust or Python sealed it, give --key")]
    NotAVault,
    #[error("a file of version 1 has no context: leave --context out")]
    ContextInVersion1,
    #[error("a segment size of {0} bytes is outside {SMALLEST_SEGMENT} to {LARGEST_SEGMENT}")]
    SegmentSize(u32),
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
}
