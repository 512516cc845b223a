//! The first bytes of a file, which every version shares.

use super::{buffer::read_up_to, error::Error, scheme::Scheme};
use encoding_rs::Encoding;
use std::io::Read;

const MAGIC: &str = "MAEVAULT";
const VERSION: usize = MAGIC.len();
const SCHEME: usize = VERSION + 1;
pub const PREFIX_LEN: usize = SCHEME + 1;

/// The numbers are stored in files, so they never change.
#[derive(Clone, Copy)]
pub enum Version {
    V1 = 1,
    V2 = 2,
}

#[derive(Clone, Copy)]
pub struct Prefix {
    pub version: Version,
    /// Not checked on reading, since version 1 can first tell from its checksum whether the header is damaged.
    scheme_number: u8,
}

impl Prefix {
    pub fn new(version: Version, scheme: Scheme) -> Self {
        Self { version, scheme_number: scheme as u8 }
    }

    pub fn read(input: impl Read) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        read_up_to(input, PREFIX_LEN, &mut bytes)?;
        if !MAGIC.as_bytes().starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            return Err(re_encoding(&bytes).map_or(Error::NotAVault, Error::ReEncoded));
        }
        let &number = bytes.get(VERSION).ok_or(Error::TruncatedHeader)?;
        let version = [Version::V1, Version::V2].into_iter().find(|&version| version as u8 == number);
        Ok(Self {
            version: version.ok_or(Error::UnknownVersion(number))?,
            scheme_number: *bytes.get(SCHEME).ok_or(Error::TruncatedHeader)?,
        })
    }

    pub fn scheme(self) -> Result<Scheme, Error> {
        let known = match self.version {
            Version::V1 => &Scheme::OF_VERSION_1[..],
            Version::V2 => &Scheme::ALL,
        };
        let scheme = known.iter().copied().find(|&scheme| scheme as u8 == self.scheme_number);
        scheme.ok_or(Error::UnknownScheme(self.scheme_number))
    }

    pub fn to_bytes(self) -> [u8; PREFIX_LEN] {
        let mut bytes = [0; PREFIX_LEN];
        bytes[..MAGIC.len()].copy_from_slice(MAGIC.as_bytes());
        bytes[VERSION] = self.version as u8;
        bytes[SCHEME] = self.scheme_number;
        bytes
    }
}

/// The encoding's name, if these are the first bytes of a sealed file that was saved as text with a byte-order mark.
fn re_encoding(bytes: &[u8]) -> Option<&'static str> {
    let (encoding, _) = Encoding::for_bom(bytes)?;
    let (text, _) = encoding.decode_with_bom_removal(bytes);
    (bytes.len() == PREFIX_LEN && MAGIC.starts_with(&*text)).then(|| encoding.name())
}
