//! Telling the two forms of a file apart: `docs/spec/storage.md`, "Files".

use crate::{Error, Scheme};
use chunked::{HEADER_LEN, erased::Layout};
use encoding_rs::Encoding;

const MAGIC: &str = "MAEVAULT";
const VERSION: u8 = 2;

/// The bytes that a vault file has before its message: the magic, the version and the scheme.
pub const PREFIX_LEN: usize = MAGIC.len() + 2;

/// How many of a file's first bytes [`Keys::object`](crate::Keys::object) needs.
pub const START_LEN: usize = PREFIX_LEN + HEADER_LEN;

/// How a file holds its message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Alone.
    Message,
    /// After a prefix, which also starts the message's context.
    Vault,
}

impl Form {
    /// What goes before the message.
    pub fn prefix(self, scheme: Scheme) -> Vec<u8> {
        match self {
            Self::Message => Vec::new(),
            Self::Vault => [MAGIC.as_bytes(), &[VERSION, scheme as u8]].concat(),
        }
    }

    /// Where the chunks are in a file.
    pub fn layout(self, scheme: Scheme) -> Layout {
        match self {
            Self::Message => scheme.layout(),
            Self::Vault => scheme.layout().after(PREFIX_LEN),
        }
    }

    /// The scheme that a file's first bytes name, if it is a vault file. That is unverified.
    pub fn scheme_of_vault(start: &[u8]) -> Result<Option<Scheme>, Error> {
        match start.strip_prefix(MAGIC.as_bytes()) {
            None => re_encoding(start).map_or(Ok(None), |name| Err(Error::ReEncoded(name))),
            Some([] | [VERSION]) => Err(Error::TruncatedHeader),
            Some([1, ..]) => Err(Error::Version1),
            Some(&[VERSION, number, ..]) => {
                let scheme = Scheme::ALL.iter().copied().find(|&scheme| scheme as u8 == number);
                scheme.map(Some).ok_or(Error::UnknownScheme(number))
            }
            Some(&[version, ..]) => Err(Error::UnknownVersion(version)),
        }
    }
}

/// The length of all that precedes the first chunk of a file that starts so, as far as can be told yet.
pub fn header_len(start: &[u8]) -> usize {
    if start.starts_with(MAGIC.as_bytes()) { START_LEN } else { HEADER_LEN }
}

/// The encoding's name, if these are the first bytes of a vault file that was saved as text with a byte-order mark.
fn re_encoding(start: &[u8]) -> Option<&'static str> {
    let (encoding, _) = Encoding::for_bom(start)?;
    encoding.decode_with_bom_removal(start).0.starts_with(MAGIC).then(|| encoding.name())
}
