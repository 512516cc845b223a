//! Where a message's bytes are once it is sealed: C2SP, "Message chunking" and "Implementation notes".

use crate::{Chunked, Error, Suite};
use aead::Tag;
use core::ops::{Range, RangeInclusive};

pub(crate) const SALT_LEN: usize = 24;
pub(crate) const COMMITMENT_LEN: usize = 32;

/// The bytes before the first chunk: the salt and the commitment.
pub const HEADER_LEN: usize = SALT_LEN + COMMITMENT_LEN;

/// The bytes of message in every chunk but the last, which has fewer and may have none.
pub const CHUNK_LEN: usize = 16 * 1024;

/// The index of the chunk that holds this position of a message.
pub(crate) const fn chunk_at(position: u64) -> u64 {
    position / CHUNK_LEN as u64
}

/// The position in the message at which a chunk starts.
pub(crate) const fn chunk_start(index: u64) -> u64 {
    index * CHUNK_LEN as u64
}

/// The sizes that place a message's chunks, whatever its suite.
#[derive(Clone, Copy)]
pub struct Layout {
    /// All that is stored before the first chunk.
    pub header_len: usize,
    /// What each chunk gains.
    pub tag_len: usize,
    max_chunks: u64,
}

impl Layout {
    /// That of a suite's messages.
    pub const fn of<S: Suite>() -> Self {
        Self { header_len: HEADER_LEN, tag_len: size_of::<Tag<S::Aead>>(), max_chunks: S::MAX_CHUNKS }
    }

    /// The same, for a message that is stored after `prefix_len` other bytes.
    #[cfg(feature = "std")]
    pub const fn after(self, prefix_len: usize) -> Self {
        Self { header_len: prefix_len + self.header_len, ..self }
    }

    /// See [`Chunked::SEALED_CHUNK_LEN`].
    pub const fn sealed_chunk_len(self) -> usize {
        CHUNK_LEN + self.tag_len
    }

    pub(crate) const fn max_message_len(self) -> u64 {
        chunk_start(self.max_chunks) - 1
    }

    /// So many bytes after a whole chunk are too many for an empty last one, and so show that the message goes on.
    pub(crate) const fn lookahead_len(self) -> usize {
        self.tag_len + 1
    }

    /// See [`Chunked::sealed_len`].
    pub const fn sealed_len(self, message_len: u64) -> Result<u64, Error> {
        if message_len > self.max_message_len() {
            return Err(Error::TooLong);
        }
        let chunks = chunk_at(message_len) + 1;
        Ok(self.header_len as u64 + message_len + chunks * self.tag_len as u64)
    }

    /// See [`Chunked::message_len`].
    pub const fn message_len(self, sealed_len: u64) -> Result<u64, Error> {
        let last_index = self.last_index(sealed_len);
        if last_index >= self.max_chunks {
            return Err(Error::TooLong);
        }
        match sealed_len.checked_sub(self.sealed_start(last_index) + self.tag_len as u64) {
            Some(last_len) => Ok(chunk_start(last_index) + last_len),
            None => Err(Error::Truncated),
        }
    }

    /// See [`Chunked::sealed_range`].
    pub fn sealed_range(self, range: Range<u64>) -> Result<Range<u64>, Error> {
        let (first, last) = self.chunks_of(&range)?.into_inner();
        let ends_with_a_chunk = range.end == chunk_start(last + 1);
        let lookahead = if ends_with_a_chunk { self.lookahead_len() } else { 0 };
        Ok(self.sealed_start(first)..self.sealed_start(last + 1) + lookahead as u64)
    }

    /// The chunks that hold a range. For an empty range, that is the one where it starts.
    pub(crate) fn chunks_of(self, range: &Range<u64>) -> Result<RangeInclusive<u64>, Error> {
        if range.start > self.max_message_len() {
            return Err(Error::TooLong);
        }
        let last_position = range.end.saturating_sub(1).clamp(range.start, self.max_message_len());
        Ok(chunk_at(range.start)..=chunk_at(last_position))
    }

    /// The position in the sealed bytes at which a chunk starts.
    pub(crate) const fn sealed_start(self, index: u64) -> u64 {
        self.header_len as u64 + index * self.sealed_chunk_len() as u64
    }

    /// The index of the first chunk that is not whole, in so many sealed bytes. It is at most one too many for the suite.
    pub(crate) const fn last_index(self, sealed_len: u64) -> u64 {
        let index = sealed_len.saturating_sub(self.header_len as u64) / self.sealed_chunk_len() as u64;
        if index < self.max_chunks { index } else { self.max_chunks }
    }

    /// The bytes of message in a sealed chunk.
    pub(crate) fn chunk_len(self, index: u64, sealed_len: usize) -> Result<usize, Error> {
        let len = sealed_len.checked_sub(self.tag_len).ok_or(Error::Truncated)?;
        self.check_chunk(index, len)?;
        Ok(len)
    }

    /// Refuses a chunk of `len` bytes of message that no message could have at this index.
    pub(crate) fn check_chunk(self, index: u64, len: usize) -> Result<(), Error> {
        let fits = len <= CHUNK_LEN
            && index < self.max_chunks
            && chunk_start(index) + len as u64 <= self.max_message_len();
        if fits { Ok(()) } else { Err(Error::TooLong) }
    }
}

/// Lengths and ranges, which need no key.
impl<S: Suite> Chunked<S> {
    /// The length of every sealed chunk but the last.
    pub const SEALED_CHUNK_LEN: usize = Layout::of::<S>().sealed_chunk_len();

    /// The longest message.
    pub const MAX_MESSAGE_LEN: u64 = Layout::of::<S>().max_message_len();

    /// The length of a message once it is sealed.
    ///
    /// # Errors
    /// [`Error::TooLong`] past [`MAX_MESSAGE_LEN`](Self::MAX_MESSAGE_LEN).
    pub const fn sealed_len(message_len: u64) -> Result<u64, Error> {
        Layout::of::<S>().sealed_len(message_len)
    }

    /// The length of the message in so many sealed bytes. It is **unverified** until the last chunk has been opened.
    ///
    /// # Errors
    /// [`Error::Truncated`] or [`Error::TooLong`] if no message has that length when sealed.
    pub const fn message_len(sealed_len: u64) -> Result<u64, Error> {
        Layout::of::<S>().message_len(sealed_len)
    }

    /// The sealed bytes that [`Opener::open_range`](crate::Opener::open_range) needs for a range of the message.
    ///
    /// They are whole chunks, at least one. If the range ends where a chunk does, a tag and one more byte follow, which
    /// show whether the message goes on. So they may run past the end of what is stored: fetch as many as exist.
    ///
    /// # Errors
    /// [`Error::TooLong`] if the range starts past [`MAX_MESSAGE_LEN`](Self::MAX_MESSAGE_LEN).
    pub fn sealed_range(range: Range<u64>) -> Result<Range<u64>, Error> {
        Layout::of::<S>().sealed_range(range)
    }
}
