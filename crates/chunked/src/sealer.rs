//! Sealing a message chunk by chunk, with no I/O and no allocator.

use crate::{
    CHUNK_LEN, Chunked, Error, HEADER_LEN, Suite,
    context::Context,
    message_key::{ChunkCipher, MessageKey},
    root_key::{self, Salt},
};
use aead::{Tag, inout::InOutBuf, rand_core::TryCryptoRng};
use core::fmt;
use zeroize::ZeroizeOnDrop;

/// Seals one message. It goes in sequence and cannot be cloned, so it uses no nonce twice.
///
/// A `fork` or a restored snapshot does copy it, and a writer with it. **Only one of the copies may go on.**
///
/// Store its [`header`](Self::header), and then each chunk followed by its tag.
///
/// ```
/// use chunked::{CHUNK_LEN, ChunkedAes128Ocb3, Generate, KeyInit};
///
/// let cipher = ChunkedAes128Ocb3::new(&Generate::generate());
/// let mut sealer = cipher.sealer(b"sensor log")?;
/// let mut stored = sealer.header().to_vec();
/// // The empty chunk ends the message, since the one before it is whole.
/// for chunk in [&mut [7; CHUNK_LEN][..], &mut []] {
///     let tag = sealer.seal_chunk(chunk.into())?;
///     stored.extend_from_slice(chunk);
///     stored.extend_from_slice(&tag);
/// }
/// let payload = chunked::Payload { msg: &stored, aad: b"sensor log" };
/// assert_eq!(cipher.decrypt(payload)?, [7; CHUNK_LEN]);
/// # Ok::<(), chunked::Error>(())
/// ```
pub struct Sealer<S: Suite> {
    key: MessageKey<S>,
    header: [u8; HEADER_LEN],
    /// `None` once nothing more may be sealed.
    next_index: Option<u64>,
}

/// Sealing and opening with no I/O and no allocator.
impl<S: Suite> Chunked<S> {
    /// Starts a message, with a salt from the system.
    ///
    /// # Errors
    /// [`Error::NoRandomness`] or [`Error::ReservedContext`].
    #[cfg(feature = "getrandom")]
    pub fn sealer(&self, context: &[u8]) -> Result<Sealer<S>, Error> {
        self.sealer_with_salt(context, &root_key::new_salt()?)
    }

    /// Starts a message, with a salt from `rng`. A salt that repeats under one key and context repeats nonces.
    ///
    /// # Errors
    /// [`Error::NoRandomness`] or [`Error::ReservedContext`].
    pub fn sealer_with_rng(
        &self,
        context: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Sealer<S>, Error> {
        self.sealer_with_salt(context, &root_key::salt_from(rng)?)
    }

    fn sealer_with_salt(&self, context: &[u8], salt: &Salt) -> Result<Sealer<S>, Error> {
        // Wrapping the sealer in `Ok` later would copy its key.
        let keep = |key, header| Ok(Sealer { key, header, next_index: Some(0) });
        self.root.start_message(salt, Context::new(context)?, keep)
    }
}

impl<S: Suite> Sealer<S> {
    /// What goes before the first chunk.
    pub fn header(&self) -> &[u8; HEADER_LEN] {
        &self.header
    }

    /// Encrypts the next chunk, in place or into a second buffer, and returns its tag.
    ///
    /// A chunk of fewer than [`CHUNK_LEN`] bytes is the last. Every message needs one, even if it is empty.
    ///
    /// # Errors
    /// [`Error::TooLong`] or [`Error::Finished`]. The buffer is unchanged.
    pub fn seal_chunk(&mut self, chunk: InOutBuf<'_, '_, u8>) -> Result<Tag<S::Aead>, Error> {
        let index = self.next_index.ok_or(Error::Finished)?;
        self.key.layout().check_chunk(index, chunk.len())?;
        let is_last = chunk.len() < CHUNK_LEN;

        // The nonce is spent even if the AEAD fails or panics.
        self.next_index = None;
        let mut tag = Tag::<S::Aead>::default();
        self.key.encrypt(index, chunk, &mut tag)?;
        if !is_last {
            self.next_index = Some(index + 1);
        }
        Ok(tag)
    }
}

impl<S: Suite> fmt::Debug for Sealer<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sealer").finish_non_exhaustive()
    }
}

impl<S: Suite<Aead: ZeroizeOnDrop>> ZeroizeOnDrop for Sealer<S> {}
