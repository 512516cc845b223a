//! The sealed file's formats, as `docs/vault.md` lays them out, over any `Read` and `Write`.

mod buffer;
pub mod error;
mod info;
pub mod key;
mod prefix;
mod read_ahead;
pub mod scheme;
pub mod v1;
mod v2;

pub use info::{Info, info};

use error::Error;
use key::Key;
use prefix::{Prefix, Version};
use scheme::Scheme;
use std::io::{Read, Seek, Write};
use v1::header::SegmentSize;

/// A version of the format, with whatever it leaves to choose besides the scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    V1 { segment_size: SegmentSize },
    V2,
}

/// A part of the plaintext. It may run past the end.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub offset: u64,
    pub length: u64,
}

impl Span {
    pub const ALL: Self = Self { offset: 0, length: u64::MAX };
}

/// Seals all of `input`.
pub fn seal(
    key: &Key,
    scheme: Scheme,
    layout: Layout,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> Result<(), Error> {
    match layout {
        Layout::V1 { segment_size } => v1::sealer::seal(key, scheme, segment_size, input, output),
        Layout::V2 => v2::seal(key, scheme, input, output),
    }
}

/// Writes the verified bytes of `span`, reading through all that comes before it.
///
/// It writes fewer only if it has verified the end of the file, so a cut file cannot pass for a short one.
pub fn read_through(
    key: &Key,
    mut input: impl Read + Send + 'static,
    span: Span,
    output: impl Write,
) -> Result<(), Error> {
    let prefix = Prefix::read(&mut input)?;
    match prefix.version {
        Version::V1 => v1::opener::Opener::new(key, prefix, input)?.read_through(span, output),
        Version::V2 => v2::read_through(key, prefix, input, span, output),
    }
}

/// As [`read_through`], but jumps to the start of `span`. The sealed file starts at position 0 of `input`.
pub fn read_at(key: &Key, mut input: impl Read + Seek, span: Span, output: impl Write) -> Result<(), Error> {
    let prefix = Prefix::read(&mut input)?;
    match prefix.version {
        Version::V1 => v1::opener::Opener::new(key, prefix, input)?.read_at(span, output),
        Version::V2 => v2::read_at(key, prefix, input, span, output),
    }
}

/// Replaces `buffer`'s contents with the next `len` bytes, or with fewer if the input ends first.
fn read_up_to(input: impl Read, len: usize, buffer: &mut Vec<u8>) -> Result<(), Error> {
    buffer.clear();
    input.take(len as u64).read_to_end(buffer).map_err(Error::Read)?;
    Ok(())
}
