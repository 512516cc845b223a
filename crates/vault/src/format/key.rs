//! Keys, and their form as text.

use super::error::Error;
use aead::Generate;
use zeroize::Zeroizing;

pub const KEY_LEN: usize = 32;

/// A user's key or a file's. It is wiped on drop, and lives on the heap so that moving it leaves no copy.
#[derive(Default)]
pub struct Key(pub Box<Zeroizing<[u8; KEY_LEN]>>);

impl Key {
    pub fn generate() -> Result<Self, Error> {
        Ok(Self(Box::new(Zeroizing::new(Generate::try_generate().or(Err(Error::NoRandomness))?))))
    }

    /// Reads a key file's contents, in either letter case and with any white space around them.
    pub fn from_text(contents: &[u8]) -> Result<Self, Error> {
        let text = Zeroizing::new(encoding_rs::UTF_8.decode(contents).0.into_owned());
        let mut key = Self::default();
        match base16ct::mixed::decode(text.trim(), &mut key.0[..]).map(<[u8]>::len) {
            Ok(KEY_LEN) => Ok(key),
            _ => Err(Error::NotAKey),
        }
    }

    pub fn to_text(&self) -> Zeroizing<Vec<u8>> {
        let mut line = Zeroizing::new(vec![b'\n'; 2 * KEY_LEN + 1]);
        base16ct::lower::encode(self.bytes(), &mut line).expect("two digits for each byte fit");
        line
    }

    pub fn bytes(&self) -> &[u8; KEY_LEN] {
        &self.0
    }
}
