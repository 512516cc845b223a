//! Opening any chunk of a message, with no I/O and no allocator.

use crate::{
    CHUNK_LEN, Chunked, Error, Suite,
    context::Context,
    layout::chunk_start,
    message_key::{ChunkCipher, MessageKey},
};
use core::{fmt, ops::Range};
use zeroize::ZeroizeOnDrop;

/// Opens the chunks of one message, in any order and from any number of threads.
///
/// A chunk that opens is this message's, at that index. Only the last chunk, the one with fewer than [`CHUNK_LEN`]
/// bytes, shows that the message is complete.
pub struct Opener<S: Suite> {
    key: MessageKey<S>,
}

impl<S: Suite> Chunked<S> {
    /// Checks the key and the context against the first [`HEADER_LEN`](crate::HEADER_LEN) bytes of `sealed`, and ignores any others.
    ///
    /// # Errors
    /// [`Error::Truncated`] if there are fewer, [`Error::WrongKeyOrContext`] or [`Error::ReservedContext`].
    pub fn opener(&self, context: &[u8], sealed: &[u8]) -> Result<Opener<S>, Error> {
        self.root.open_header(sealed, Context::new(context)?, |key| Opener { key })
    }
}

impl<S: Suite> Opener<S> {
    /// Verifies and decrypts one sealed chunk in place, and returns its part of the message.
    ///
    /// # Errors
    /// [`Error::Altered`], [`Error::Truncated`] or [`Error::TooLong`]. This crate's suites leave the buffer unchanged.
    /// Another AEAD may leave unverified plaintext there.
    pub fn open_chunk<'a>(&self, index: u64, sealed: &'a mut [u8]) -> Result<&'a mut [u8], Error> {
        self.key.open_in_place(index, sealed)
    }

    /// Verifies and decrypts the bytes at [`Chunked::sealed_range`] in place, and returns that range of the message.
    ///
    /// A range that reaches the end of what is stored verifies the last chunk, even an empty one, and one that passes the
    /// end is then cut short. A reversed one is empty, as [`Range::is_empty`] has it.
    ///
    /// # Errors
    /// As [`open_chunk`](Self::open_chunk), for the first chunk that fails; those before it have been decrypted.
    /// A range that starts beyond the last chunk has no bytes to prove that with, and gives [`Error::Truncated`].
    pub fn open_range<'a>(&self, range: Range<u64>, sealed: &'a mut [u8]) -> Result<&'a mut [u8], Error> {
        let layout = self.key.layout();
        let mut sealed_done = 0;
        let mut message_done = 0;
        for index in layout.chunks_of(&range)? {
            let sealed_end = sealed.len().min(sealed_done + layout.sealed_chunk_len());
            let len = self.open_chunk(index, &mut sealed[sealed_done..sealed_end])?.len();

            // Moving the wanted part down closes the gaps that the tags leave.
            let within = |position: u64| position.saturating_sub(chunk_start(index)).min(len as u64) as usize;
            let wanted = within(range.start)..within(range.end.max(range.start));
            sealed.copy_within(sealed_done + wanted.start..sealed_done + wanted.end, message_done);
            message_done += wanted.len();
            sealed_done = sealed_end;
            if len < CHUNK_LEN {
                break;
            }
            let rest = &mut sealed[sealed_done..];
            if range.end == chunk_start(index + 1) && rest.len() < layout.lookahead_len() {
                self.open_chunk(index + 1, rest)?;
            }
        }
        Ok(&mut sealed[..message_done])
    }
}

impl<S: Suite> fmt::Debug for Opener<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opener").finish_non_exhaustive()
    }
}

impl<S: Suite<Aead: ZeroizeOnDrop>> ZeroizeOnDrop for Opener<S> {}
