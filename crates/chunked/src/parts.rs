//! One message, sealed by many workers: `docs/spec/chunked.md`, "Parts".

use crate::{
    Chunked, Error, MisuseResistant, Suite,
    context::Context,
    message_key::MessageKey,
    part::{End, Part},
};
use alloc::vec::Vec;
use core::fmt;
use zeroize::ZeroizeOnDrop;

/// Seals any ranges of one message, in any order and from any number of threads and machines.
///
/// The message is its header and then the parts, in order. A part that is missing, repeated or out of place is refused
/// on opening.
///
/// A part may be sealed again. Two attempts on different data show their lengths, and which chunks at one offset are
/// equal. Whoever holds both can mix them chunk by chunk, and end the message at any last chunk that was ever sealed
/// under that header, and the mix verifies. So **a header serves one version of one object**.
///
/// ```
/// use chunked::{CHUNK_LEN, ChunkedAes256Daead, Generate, KeyInit, Payload};
///
/// let cipher = ChunkedAes256Daead::new(&Generate::generate());
/// let object = vec![7; 4 * CHUNK_LEN + 100];
/// let header = cipher.begin_parts(b"backups/7")?;
///
/// // Each worker has the key, the context and the header.
/// let sealer = cipher.part_sealer(b"backups/7", &header)?;
/// let last = sealer.seal_last_part(3 * CHUNK_LEN as u64, &object[3 * CHUNK_LEN..])?;
/// let first = sealer.seal_part(0, &object[..3 * CHUNK_LEN])?;
///
/// let stored = [&header[..], &first, &last].concat();
/// assert_eq!(cipher.decrypt(Payload { msg: &stored, aad: b"backups/7" })?, object);
/// # Ok::<(), chunked::Error>(())
/// ```
pub struct PartSealer<S: MisuseResistant> {
    key: MessageKey<S>,
}

/// Parts, for the suites that are [`MisuseResistant`].
// The bound is on each method, since only then does the compiler give the trait's own message.
impl<S: Suite> Chunked<S> {
    /// The header of a new message, with a salt from the system. It is no secret, but it must reach the workers as
    /// safely as the key does: whoever gives them an old object's header can splice the two objects.
    ///
    /// # Errors
    /// [`Error::NoRandomness`] or [`Error::ReservedContext`].
    #[cfg(feature = "getrandom")]
    pub fn begin_parts(&self, context: &[u8]) -> Result<[u8; crate::HEADER_LEN], Error>
    where
        S: MisuseResistant,
    {
        let salt = crate::root_key::new_salt()?;
        Ok(self.root.start_message::<S, _>(&salt, Context::new(context)?, |_, header| header))
    }

    /// Checks the key and the context against a header from `begin_parts`.
    ///
    /// # Errors
    /// Those of [`opener`](Self::opener).
    pub fn part_sealer(&self, context: &[u8], header: &[u8]) -> Result<PartSealer<S>, Error>
    where
        S: MisuseResistant,
    {
        self.root.open_header(header, Context::new(context)?, |key| PartSealer { key })
    }
}

impl<S: MisuseResistant> PartSealer<S> {
    /// Seals the whole chunks that start `offset` bytes into the plaintext.
    ///
    /// # Errors
    /// [`Error::Misaligned`] unless the offset and the length are multiples of [`CHUNK_LEN`](crate::CHUNK_LEN), or
    /// [`Error::TooLong`].
    pub fn seal_part(&self, offset: u64, part: &[u8]) -> Result<Vec<u8>, Error> {
        Part::new(&self.key, offset, part, End::OfChunk)?.seal_after(&[])
    }

    /// Seals the plaintext from `offset` to its end. Every message needs this part, even if it is empty.
    ///
    /// # Errors
    /// [`Error::Misaligned`] unless the offset is a multiple of [`CHUNK_LEN`](crate::CHUNK_LEN), or [`Error::TooLong`].
    pub fn seal_last_part(&self, offset: u64, part: &[u8]) -> Result<Vec<u8>, Error> {
        Part::new(&self.key, offset, part, End::OfMessage)?.seal_after(&[])
    }
}

impl<S: MisuseResistant> fmt::Debug for PartSealer<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PartSealer").finish_non_exhaustive()
    }
}

impl<S: MisuseResistant<Aead: ZeroizeOnDrop>> ZeroizeOnDrop for PartSealer<S> {}
