//! What a file says about itself, which cannot be verified without the key.

use super::{
    error::Error,
    prefix::{PREFIX_LEN, Prefix, Version},
    scheme::Scheme,
    v1::{self, header::Header},
    v2,
};
use std::{
    fmt,
    io::{self, Read},
};

/// A version of the format, with whatever it leaves to choose besides the scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    V1 { segment_size: usize },
    V2,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Info {
    pub layout: Layout,
    pub scheme: Scheme,
    pub plaintext_len: u64,
}

/// Reads only the header if `file_len` is given, and otherwise counts the rest of the input too.
pub fn info(mut input: impl Read, file_len: Option<u64>) -> Result<Info, Error> {
    let len_after = |header_len: usize, mut rest| match file_len {
        Some(file_len) => Ok(file_len.saturating_sub(header_len as u64)),
        None => io::copy(&mut rest, &mut io::sink()).map_err(Error::Read),
    };
    let prefix = Prefix::read(&mut input)?;
    match prefix.version {
        Version::V1 => {
            let Header { scheme, segment_size, .. } = Header::read(prefix, &mut input)?;
            let segments_len = len_after(v1::header::HEADER_LEN, input)?;
            let plaintext_len = v1::segment::plaintext_len(scheme, segment_size, segments_len)?;
            Ok(Info { layout: Layout::V1 { segment_size }, scheme, plaintext_len })
        }
        Version::V2 => {
            let scheme = prefix.scheme()?;
            let plaintext_len = v2::plaintext_len(scheme, len_after(PREFIX_LEN, input)?)?;
            Ok(Info { layout: Layout::V2, scheme, plaintext_len })
        }
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.layout {
            Layout::V1 { segment_size } => writeln!(f, "version: 1\nsegment size: {segment_size}")?,
            Layout::V2 => writeln!(f, "version: 2")?,
        }
        writeln!(f, "scheme: {}", self.scheme.name())?;
        writeln!(f, "length: {}", self.plaintext_len)?;
        writeln!(
            f,
            "unverified: only `vault verify` or `vault open`, with the key, shows that the file is intact"
        )
    }
}
