//! Messages that fit in memory.

use crate::{
    Chunked, Error, Suite,
    context::Context,
    layout::chunk_start,
    message_key::{ChunkCipher, MessageKey},
    part::{End, Part},
    root_key::{self, Salt},
};
use aead::{Payload, rand_core::TryCryptoRng};
use alloc::{vec, vec::Vec};
use zeroize::Zeroize;

/// Records. A payload's `aad` is the context, and a bare slice has an empty one.
impl<S: Suite> Chunked<S> {
    /// Seals a message, with a salt from the system.
    ///
    /// # Errors
    /// [`Error::NoRandomness`], [`Error::TooLong`] or [`Error::ReservedContext`].
    #[cfg(feature = "getrandom")]
    pub fn encrypt<'m, 'a>(&self, message: impl Into<Payload<'m, 'a>>) -> Result<Vec<u8>, Error> {
        let Payload { msg, aad } = message.into();
        self.seal_record(&[], &root_key::new_salt()?, Context::new(aad)?, msg)
    }

    /// Seals a message, with a salt from `rng`. A salt that repeats under one key and context repeats nonces.
    ///
    /// # Errors
    /// [`Error::NoRandomness`], [`Error::TooLong`] or [`Error::ReservedContext`].
    pub fn encrypt_with_rng<'m, 'a>(
        &self,
        message: impl Into<Payload<'m, 'a>>,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Vec<u8>, Error> {
        let Payload { msg, aad } = message.into();
        self.seal_record(&[], &root_key::salt_from(rng)?, Context::new(aad)?, msg)
    }

    /// Verifies and decrypts a whole message.
    ///
    /// # Errors
    /// [`Error::WrongKeyOrContext`], [`Error::Truncated`], [`Error::Altered`], [`Error::TooLong`] or
    /// [`Error::ReservedContext`].
    pub fn decrypt<'m, 'a>(&self, sealed: impl Into<Payload<'m, 'a>>) -> Result<Vec<u8>, Error> {
        let Payload { msg, aad } = sealed.into();
        self.open_record(Context::new(aad)?, msg)
    }

    /// `prefix`, and then the sealed message.
    pub(crate) fn seal_record(
        &self,
        prefix: &[u8],
        salt: &Salt,
        context: Context<'_>,
        message: &[u8],
    ) -> Result<Vec<u8>, Error> {
        // The key is used here, and not within the set-up, so that its drop clears the stack that the AEAD used.
        let started: (MessageKey<S>, _) = self.root.start_message(salt, context, |key, header| (key, header));
        let (key, header) = &started;
        Part::new(key, 0, message, End::OfMessage)?.seal_after(&[prefix, header])
    }

    pub(crate) fn open_record(&self, context: Context<'_>, sealed: &[u8]) -> Result<Vec<u8>, Error> {
        let key = self.root.open_header::<S, _>(sealed, context, |key| key);
        // `?` alone would move the key, and leave a copy of it on the stack.
        let key = key.as_ref().map_err(|error| *error)?;
        let mut message = vec![0; Self::message_len(sealed.len() as u64)? as usize];
        open_whole(key, sealed, &mut message)?;
        Ok(message)
    }
}

/// Opens all of `sealed` into `message`, whose length is its [`message_len`](Chunked::message_len).
pub fn open_whole(key: &(impl ChunkCipher + ?Sized), sealed: &[u8], message: &mut [u8]) -> Result<(), Error> {
    let layout = key.layout();
    // A valid length also means that the chunks below end with a short one.
    assert_eq!(layout.message_len(sealed.len() as u64)?, message.len() as u64);
    for (index, chunk) in (0..).zip(sealed[layout.header_len..].chunks(layout.sealed_chunk_len())) {
        let (opened, rest) = message.split_at_mut(chunk_start(index) as usize);
        key.open_into(index, chunk, rest).inspect_err(|_| opened.zeroize())?;
    }
    Ok(())
}
