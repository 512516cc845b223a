//! What a file's header and size say about it.

use super::{
    Under,
    error::Error,
    opener::{Opener, read_start},
    v1::{self, header::Header},
};
use std::{
    fmt,
    io::{self, Read},
};
use storage::{Scheme, fronts::Form};

/// A form and version of the format, with whatever it leaves to choose besides the scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    V1 { segment_size: usize },
    V2,
    Message,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Info {
    pub layout: Layout,
    pub scheme: Scheme,
    pub plaintext_len: u64,
    /// Which key has verified the header, if keys were given.
    pub key_index: Option<usize>,
}

/// Reads only the header if `file_len` is given, and otherwise counts the rest of the input too.
pub fn info(under: Option<Under>, mut input: impl Read, file_len: Option<u64>) -> Result<Info, Error> {
    let start = read_start(&mut input)?;
    let (layout, scheme, key_index) =
        match under.map(|under| Opener::from_start(under, &start)).transpose()? {
            Some(Opener::Current { key, .. }) if key.form == Form::Message => {
                (Layout::Message, key.scheme, Some(key.key_index))
            }
            Some(Opener::Current { key, .. }) => (Layout::V2, key.scheme, Some(key.key_index)),
            Some(Opener::V1(opener)) => (stated_by(&start)?.0, opener.scheme, Some(opener.key_index)),
            None => stated_by(&start).map(|(layout, scheme)| (layout, scheme, None))?,
        };
    let file_len = match file_len {
        Some(file_len) => file_len,
        None => start.len() as u64 + io::copy(&mut input, &mut io::sink()).map_err(Error::Read)?,
    };
    let plaintext_len = match layout {
        Layout::V1 { segment_size } => v1::segment::plaintext_len(scheme, segment_size, file_len)?,
        Layout::V2 => Form::Vault.layout(scheme).message_len(file_len).map_err(storage::Error::from)?,
        Layout::Message => {
            Form::Message.layout(scheme).message_len(file_len).map_err(storage::Error::from)?
        }
    };
    Ok(Info { layout, scheme, plaintext_len, key_index })
}

/// A message states nothing: without its key, it looks like random bytes.
fn stated_by(start: &[u8]) -> Result<(Layout, Scheme), Error> {
    match Form::scheme_of_vault(start) {
        Err(storage::Error::Version1) => {
            let Header { scheme, segment_size, .. } = Header::parse(start)?;
            Ok((Layout::V1 { segment_size }, scheme))
        }
        Ok(None) if start.len() < chunked::HEADER_LEN => Err(storage::Error::TruncatedHeader.into()),
        scheme => Ok((Layout::V2, scheme?.ok_or(Error::NotAVault)?)),
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.layout {
            Layout::V1 { segment_size } => writeln!(f, "version: 1\nsegment size: {segment_size}")?,
            Layout::V2 => writeln!(f, "version: 2")?,
            Layout::Message => {}
        }
        writeln!(f, "scheme: {}", self.scheme)?;
        writeln!(f, "length: {}", self.plaintext_len)?;
        let Some(key_index) = self.key_index else {
            return writeln!(
                f,
                "unverified: only `vault verify` or `vault open`, with the key, shows that the file is intact"
            );
        };
        writeln!(f, "form: {}", if self.layout == Layout::Message { "message" } else { "vault" })?;
        writeln!(f, "key: {}", key_index + 1)?;
        writeln!(f, "only the header is verified: `vault verify` checks the length and the rest")
    }
}
