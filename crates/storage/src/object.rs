//! Ranges of a file in an object store, with no I/O.

use crate::{Error, Keys, Scheme, file_key::FileKey};
use chunked::erased::{ChunkCipher, Fetched, Reading};
use std::{fmt, ops::Range};
use zeroize::Zeroize;

/// A sealed file whose header has been verified. Any number of threads can open ranges of it.
///
/// **A range that reaches the claimed end also verifies the last chunk, even an empty one.** So whoever reads `0..len`
/// has the whole file or an error.
pub struct Object {
    key: Box<FileKey>,
    stored_len: u64,
    len: u64,
}

impl Keys {
    /// Finds the key of an object. `start` is its first [`START_LEN`](crate::START_LEN) bytes, or all if there are fewer.
    ///
    /// # Errors
    /// Those of [`reader`](Self::reader), or [`Error::Truncated`] if no sealed file has `stored_len` bytes.
    pub fn object(&self, context: &[u8], start: &[u8], stored_len: u64) -> Result<Object, Error> {
        let key = self.file_key(context, start)?;
        Ok(Object { len: key.layout().message_len(stored_len)?, stored_len, key })
    }
}

#[allow(
    clippy::len_without_is_empty,
    reason = "an unverified `is_empty` would pass a cut file for an empty one"
)]
impl Object {
    /// The length of the plaintext. It is **unverified** until a range has reached it.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// The scheme that sealed it.
    pub fn scheme(&self) -> Scheme {
        self.key.scheme
    }

    /// Which of the keys it is under, counting from 0, which is the sealing key.
    pub fn key_index(&self) -> usize {
        self.key.key_index
    }

    /// The stored bytes to fetch for a range of the plaintext. They are never none, and lie within the object.
    ///
    /// # Errors
    /// None yet: a range that passes the end is cut short there, and a reversed one is empty.
    pub fn stored_range(&self, range: Range<u64>) -> Result<Range<u64>, Error> {
        let stored = self.key.layout().sealed_range(self.within(range))?;
        Ok(stored.start..stored.end.min(self.stored_len))
    }

    /// Verifies and decrypts a range, given the bytes of its [`stored_range`](Self::stored_range).
    ///
    /// # Errors
    /// [`Error::Altered`] or [`Error::Truncated`], which is also the error if `stored` is too short.
    pub fn open_range(&self, range: Range<u64>, stored: &[u8]) -> Result<Vec<u8>, Error> {
        let needed = self.stored_range(range.clone())?;
        let needed_len = usize::try_from(needed.end - needed.start).or(Err(Error::TooLong))?;
        let bytes = stored.get(..needed_len).ok_or(Error::Truncated)?;
        let fetched = Fetched { offset: needed.start, bytes, is_last: needed.end == self.stored_len };

        let range = self.within(range);
        let mut opened = vec![0; (range.end - range.start) as usize];
        self.read(range.start, fetched, &mut opened).inspect_err(|_| opened.zeroize())?;
        Ok(opened)
    }

    fn read(&self, mut position: u64, fetched: Fetched<'_>, mut output: &mut [u8]) -> Result<(), Error> {
        let mut reading = Reading::new(&*self.key);
        reading.set_stored_len(self.stored_len);
        // An empty range gives no bytes, but must still verify its chunk, which may be the last.
        while output.is_empty()
            && let Some(need) = reading.turn_to(position)?
        {
            reading.receive_from(&need, fetched).then_some(()).ok_or(Error::Truncated)?;
        }
        match reading.read(&mut position, fetched, &mut output)? {
            None if output.is_empty() => Ok(()),
            _ => Err(Error::Truncated),
        }
    }

    fn within(&self, range: Range<u64>) -> Range<u64> {
        let start = range.start.min(self.len);
        start..range.end.clamp(start, self.len)
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Object")
            .field("scheme", &self.scheme())
            .field("len", &self.len)
            .finish_non_exhaustive()
    }
}
