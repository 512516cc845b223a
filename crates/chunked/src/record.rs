//! Messages that fit in memory.

use crate::{Chunked, Error, HEADER_LEN, Suite, layout::chunk_start};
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
        in_place(&mut self.sealer(aad))?.seal_whole(&[], msg)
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
        in_place(&mut self.sealer_with_rng(aad, rng))?.seal_whole(&[], msg)
    }

    /// Verifies and decrypts a whole message.
    ///
    /// # Errors
    /// [`Error::WrongKeyOrContext`], [`Error::Truncated`], [`Error::Altered`] or [`Error::TooLong`].
    pub fn decrypt<'m, 'a>(&self, sealed: impl Into<Payload<'m, 'a>>) -> Result<Vec<u8>, Error> {
        let Payload { msg: sealed, aad } = sealed.into();
        let mut opener = self.opener(aad, sealed);
        let opener = in_place(&mut opener)?;
        // A valid length also means that the chunks below end with a short one.
        let mut message = vec![0; Self::message_len(sealed.len() as u64)? as usize];
        for (index, chunk) in (0..).zip(sealed[HEADER_LEN..].chunks(Self::SEALED_CHUNK_LEN)) {
            let (opened, rest) = message.split_at_mut(chunk_start(index) as usize);
            opener.open_chunk_into(index, chunk, rest).inspect_err(|_| opened.zeroize())?;
        }
        Ok(message)
    }
}

/// `?` alone would move the key, and leave a copy of it on the stack.
pub(crate) fn in_place<T>(result: &mut Result<T, Error>) -> Result<&mut T, Error> {
    result.as_mut().map_err(|error| *error)
}
