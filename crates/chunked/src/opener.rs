//! Opening any chunk of a message, with no I/O and no allocator.

use crate::{CHUNK_LEN, Chunked, Error, Suite, keys::MessageKey, layout::chunk_start};
use aead::{AeadInOut, inout::InOutBuf};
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
    /// [`Error::Truncated`] if there are fewer, or [`Error::WrongKeyOrContext`].
    pub fn opener(&self, context: &[u8], sealed: &[u8]) -> Result<Opener<S>, Error> {
        self.derive_from_header(context, sealed, |key| Opener { key })
    }
}

impl<S: Suite> Opener<S> {
    /// Verifies and decrypts one sealed chunk in place, and returns its part of the message.
    ///
    /// # Errors
    /// [`Error::Altered`], [`Error::Truncated`] or [`Error::TooLong`]. This crate's suites leave the buffer unchanged.
    /// Another AEAD may leave unverified plaintext there.
    pub fn open_chunk<'a>(&self, index: u64, sealed: &'a mut [u8]) -> Result<&'a mut [u8], Error> {
        let (chunk, tag) = sealed.split_at_mut(Self::chunk_len(index, sealed)?);
        self.decrypt(index, chunk.into(), tag)?;
        Ok(chunk)
    }

    /// Verifies and decrypts the bytes at [`Chunked::sealed_range`] in place, and returns that range of the message.
    ///
    /// A range that passes the end is cut short, but only once the last chunk has been verified. A reversed one is
    /// empty, as [`Range::is_empty`] has it.
    ///
    /// # Errors
    /// As [`open_chunk`](Self::open_chunk), for the first chunk that fails; those before it have been decrypted.
    /// A range that starts beyond the last chunk has no bytes to prove that with, and gives [`Error::Truncated`].
    pub fn open_range<'a>(&self, range: Range<u64>, sealed: &'a mut [u8]) -> Result<&'a mut [u8], Error> {
        let mut sealed_done = 0;
        let mut message_done = 0;
        for index in Chunked::<S>::chunks_of(&range)? {
            let sealed_end = sealed.len().min(sealed_done + Chunked::<S>::SEALED_CHUNK_LEN);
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
        }
        Ok(&mut sealed[..message_done])
    }

    /// Opens a sealed chunk into the start of `output`, and returns how long it is.
    #[cfg(feature = "alloc")]
    pub(crate) fn open_chunk_into(
        &self,
        index: u64,
        sealed: &[u8],
        output: &mut [u8],
    ) -> Result<usize, Error> {
        let (ciphertext, tag) = sealed.split_at(Self::chunk_len(index, sealed)?);
        let output = &mut output[..ciphertext.len()];
        let buffer = InOutBuf::new(ciphertext, output).expect("cut to the chunk's length");
        // Some AEADs leave unverified plaintext behind, and `output` may be the caller's.
        self.decrypt(index, buffer, tag).inspect_err(|_| output.fill(0))?;
        Ok(ciphertext.len())
    }

    /// The bytes of message in a sealed chunk.
    fn chunk_len(index: u64, sealed: &[u8]) -> Result<usize, Error> {
        let len = sealed.len().checked_sub(Chunked::<S>::TAG_LEN).ok_or(Error::Truncated)?;
        Chunked::<S>::check_chunk(index, len)?;
        Ok(len)
    }

    fn decrypt(&self, index: u64, chunk: InOutBuf<'_, '_, u8>, tag: &[u8]) -> Result<(), Error> {
        let tag = tag.try_into().expect("split at the tag's length");
        self.key
            .aead
            .decrypt_inout_detached(&self.key.nonce(index), &[], chunk, tag)
            .or(Err(Error::Altered { index }))
    }
}

impl<S: Suite> fmt::Debug for Opener<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opener").finish_non_exhaustive()
    }
}

impl<S: Suite<Aead: ZeroizeOnDrop>> ZeroizeOnDrop for Opener<S> {}
