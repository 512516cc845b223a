//! Keys as text: `docs/spec/storage.md`, "Key files".

use crate::{
    Error, Keys,
    keys::{KEY_LEN, KeyBytes},
};
use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
};
use zeroize::Zeroizing;

/// The most bytes in a key file.
pub const LONGEST_TEXT: usize = 1 << 20;
pub const MOST_KEYS: usize = 4096;

const DIGITS: usize = 2 * KEY_LEN;
const COMMENT: char = '#';
/// Joining two files with `cat` can leave one at the start of any line.
const BYTE_ORDER_MARK: char = '\u{feff}';

impl Keys {
    /// Reads a key file.
    ///
    /// # Errors
    /// The system's, or those of [`from_text`](Self::from_text). None repeats the path, which may be a key in the wrong
    /// place.
    pub fn from_file(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::from_open_file(&File::open(path)?)
    }

    #[doc(hidden)]
    pub fn from_open_file(file: &File) -> io::Result<Self> {
        // A vector that grew would leave a copy of the keys behind. Pipes, and files under `/proc`, have a length of 0.
        let stated_len = file.metadata().map_or(0, |metadata| metadata.len());
        let room =
            if (1..LONGEST_TEXT as u64).contains(&stated_len) { stated_len as usize } else { LONGEST_TEXT };
        let mut text = Zeroizing::new(Vec::with_capacity(room + 1));
        file.take(LONGEST_TEXT as u64 + 1).read_to_end(&mut text)?;
        Ok(Self::from_text(&*text)?)
    }

    /// Reads the contents of a key file, which has a key on each line, as 64 hexadecimal digits.
    ///
    /// The text is UTF-8, or UTF-16 with a byte-order mark. Letter case, white space and line ends do not matter. Empty
    /// lines are skipped, and so is everything from a `#` on. A key that is listed twice counts once.
    ///
    /// # Errors
    /// [`Error::NotAKey`], [`Error::NoKeys`] or [`Error::TooManyKeys`].
    pub fn from_text(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        if text.as_ref().len() > LONGEST_TEXT {
            return Err(Error::TooManyKeys);
        }
        let text = to_utf8(text.as_ref());
        let lines = text.lines().flat_map(|line| line.split('\r'));
        let mut keys = Vec::new();
        for (number, line) in (1..).zip(lines) {
            let line = line.split_once(COMMENT).map_or(line, |(before, _)| before);
            let digits =
                line.trim_matches(|letter: char| letter.is_whitespace() || letter == BYTE_ORDER_MARK);
            if !digits.is_empty() {
                keys.push(decode(digits).ok_or(Error::NotAKey { line: number })?);
            }
        }
        if keys.is_empty() {
            return Err(Error::NoKeys);
        }
        Some(Self::from_bytes(keys)).filter(|keys| keys.count() <= MOST_KEYS).ok_or(Error::TooManyKeys)
    }

    /// Writes a new key file. On Unix only its owner can read it, and on Windows it takes its folder's access list.
    ///
    /// # Errors
    /// The system's. It is `AlreadyExists` if the name is taken, since a key that is replaced loses all that it sealed.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create_new(true).open(path)?;
        if let Err(error) = file.write_all(&self.to_text()).and_then(|()| file.sync_all()) {
            // Half a key file would only stand in the way of the next try.
            let _ = fs::remove_file(path);
            return Err(error);
        }
        // The name must outlast a power cut too, but not every system can open or sync a directory.
        let _ = File::open(path.with_file_name(".")).and_then(|directory| directory.sync_all());
        Ok(())
    }

    #[doc(hidden)]
    pub fn to_text(&self) -> Zeroizing<Vec<u8>> {
        let mut text = Zeroizing::new(vec![b'\n'; self.count() * (DIGITS + 1)]);
        for (key, line) in self.bytes().zip(text.chunks_mut(DIGITS + 1)) {
            base16ct::lower::encode(key, line).expect("two digits for each byte fit");
        }
        text
    }
}

/// `Encoding::decode` may grow its string, which would leave a copy of the keys behind.
fn to_utf8(bytes: &[u8]) -> Zeroizing<String> {
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let room = decoder.max_utf8_buffer_length(bytes.len()).expect("the text is short");
    let mut text = Zeroizing::new(String::with_capacity(room));
    let _ = decoder.decode_to_string(bytes, &mut text, true);
    text
}

fn decode(digits: &str) -> Option<KeyBytes> {
    let mut key = KeyBytes::default();
    (digits.len() == DIGITS && base16ct::mixed::decode(digits, &mut key[..]).is_ok()).then_some(key)
}
