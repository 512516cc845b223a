//! Where a message's bytes are once it is sealed: C2SP, "Message chunking" and "Implementation notes".

use crate::{Chunked, Error, Suite};
use aead::{AeadCore, array::typenum::Unsigned};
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

/// Lengths and ranges, which need no key.
impl<S: Suite> Chunked<S> {
    pub(crate) const TAG_LEN: usize = <S::Aead as AeadCore>::TagSize::USIZE;

    /// The length of every sealed chunk but the last.
    pub const SEALED_CHUNK_LEN: usize = CHUNK_LEN + Self::TAG_LEN;

    /// The longest message.
    pub const MAX_MESSAGE_LEN: u64 = chunk_start(S::MAX_CHUNKS) - 1;

    /// The length of a message once it is sealed.
    ///
    /// # Errors
    /// [`Error::TooLong`] past [`MAX_MESSAGE_LEN`](Self::MAX_MESSAGE_LEN).
    pub const fn sealed_len(message_len: u64) -> Result<u64, Error> {
        if message_len > Self::MAX_MESSAGE_LEN {
            return Err(Error::TooLong);
        }
        let chunks = chunk_at(message_len) + 1;
        Ok(HEADER_LEN as u64 + message_len + chunks * Self::TAG_LEN as u64)
    }

    /// The length of the message in so many sealed bytes. It is **unverified** until the last chunk has been opened.
    ///
    /// # Errors
    /// [`Error::Truncated`] or [`Error::TooLong`] if no message has that length when sealed.
    pub const fn message_len(sealed_len: u64) -> Result<u64, Error> {
        let last_index = Self::last_index(sealed_len);
        if last_index >= S::MAX_CHUNKS {
            return Err(Error::TooLong);
        }
        match sealed_len.checked_sub(Self::sealed_start(last_index) + Self::TAG_LEN as u64) {
            Some(last_len) => Ok(chunk_start(last_index) + last_len),
            None => Err(Error::Truncated),
        }
    }

    /// The sealed bytes that [`Opener::open_range`](crate::Opener::open_range) needs for a range of the message.
    ///
    /// They are whole chunks, at least one, so they may run past the end of what is stored. Fetch as many as exist.
    ///
    /// # Errors
    /// [`Error::TooLong`] if the range starts past [`MAX_MESSAGE_LEN`](Self::MAX_MESSAGE_LEN).
    pub fn sealed_range(range: Range<u64>) -> Result<Range<u64>, Error> {
        let (first, last) = Self::chunks_of(&range)?.into_inner();
        Ok(Self::sealed_start(first)..Self::sealed_start(last + 1))
    }

    /// The chunks that hold a range. For an empty range, that is the one where it starts.
    pub(crate) fn chunks_of(range: &Range<u64>) -> Result<RangeInclusive<u64>, Error> {
        if range.start > Self::MAX_MESSAGE_LEN {
            return Err(Error::TooLong);
        }
        let last_position = range.end.saturating_sub(1).clamp(range.start, Self::MAX_MESSAGE_LEN);
        Ok(chunk_at(range.start)..=chunk_at(last_position))
    }

    /// The position in the sealed bytes at which a chunk starts.
    pub(crate) const fn sealed_start(index: u64) -> u64 {
        HEADER_LEN as u64 + index * Self::SEALED_CHUNK_LEN as u64
    }

    /// The index of the first chunk that is not whole, in so many sealed bytes.
    pub(crate) const fn last_index(sealed_len: u64) -> u64 {
        sealed_len.saturating_sub(HEADER_LEN as u64) / Self::SEALED_CHUNK_LEN as u64
    }

    /// Refuses a chunk of `len` bytes of message that no message could have at this index.
    pub(crate) fn check_chunk(index: u64, len: usize) -> Result<(), Error> {
        let fits = len <= CHUNK_LEN
            && index < S::MAX_CHUNKS
            && chunk_start(index) + len as u64 <= Self::MAX_MESSAGE_LEN;
        if fits { Ok(()) } else { Err(Error::TooLong) }
    }
}
