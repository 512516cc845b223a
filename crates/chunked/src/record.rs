//! Messages that fit in memory.

use crate::{CHUNK_LEN, Chunked, Error, HEADER_LEN, Sealer, Suite, layout::chunk_start};
use aead::{Payload, rand_core::TryCryptoRng};
use alloc::{vec, vec::Vec};
use zeroize::Zeroize;

/// Records. A payload's `aad` is the context, and a bare slice has an empty one.
impl<S: Suite> Chunked<S> {
    /// Seals a message, with a salt from the system.
    ///
    /// # Errors
    /// [`Error::NoRandomness`] or [`Error::TooLong`].
    #[cfg(feature = "getrandom")]
    pub fn encrypt<'m, 'a>(&self, message: impl Into<Payload<'m, 'a>>) -> Result<Vec<u8>, Error> {
        let Payload { msg, aad } = message.into();
        Self::seal_whole(&mut self.sealer(aad)?, msg)
    }

    /// Seals a message, with a salt from `rng`. A salt that repeats under one key and context repeats nonces.
    ///
    /// # Errors
    /// [`Error::NoRandomness`] or [`Error::TooLong`].
    pub fn encrypt_with_rng<'m, 'a>(
        &self,
        message: impl Into<Payload<'m, 'a>>,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Vec<u8>, Error> {
        let Payload { msg, aad } = message.into();
        Self::seal_whole(&mut self.sealer_with_rng(aad, rng)?, msg)
    }

    /// Verifies and decrypts a whole message.
    ///
    /// # Errors
    /// [`Error::WrongKeyOrContext`], [`Error::Truncated`], [`Error::Altered`] or [`Error::TooLong`].
    pub fn decrypt<'m, 'a>(&self, sealed: impl Into<Payload<'m, 'a>>) -> Result<Vec<u8>, Error> {
        let Payload { msg: sealed, aad } = sealed.into();
        let opener = self.opener(aad, sealed)?;
        // A valid length also means that the chunks below end with a short one.
        let mut message = vec![0; Self::message_len(sealed.len() as u64)? as usize];
        for (index, chunk) in (0..).zip(sealed[HEADER_LEN..].chunks(Self::SEALED_CHUNK_LEN)) {
            let (opened, rest) = message.split_at_mut(chunk_start(index) as usize);
            opener.open_chunk_into(index, chunk, rest).inspect_err(|_| opened.zeroize())?;
        }
        Ok(message)
    }

    fn seal_whole(sealer: &mut Sealer<S>, message: &[u8]) -> Result<Vec<u8>, Error> {
        let sealed_len = Self::sealed_len(message.len() as u64)?;
        let mut sealed = vec![0; isize::try_from(sealed_len).or(Err(Error::TooLong))? as usize];
        sealed[..HEADER_LEN].copy_from_slice(sealer.header());

        let whole_chunks = message.chunks_exact(CHUNK_LEN);
        let last_chunk = whole_chunks.remainder();
        let mut done = HEADER_LEN;
        for chunk in whole_chunks.chain([last_chunk]) {
            done += sealer.seal_chunk_into(chunk, &mut sealed[done..])?;
        }
        Ok(sealed)
    }
}
