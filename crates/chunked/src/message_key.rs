//! Sealing and opening one chunk: C2SP, "AEAD usage". Nothing above [`ChunkCipher`] needs to know the suite.

use crate::{Error, Suite, layout::Layout};
use aead::{AeadInOut, Key, KeyInit, Nonce};
use mode::{Buf, Secret};

/// What seals and opens the chunks of one message. Whoever seals with it keeps its indices from repeating.
pub trait ChunkCipher {
    /// Where the message's bytes are stored.
    fn layout(&self) -> Layout;

    /// Encrypts a chunk, and fills `tag`.
    fn encrypt(&self, index: u64, chunk: Buf<'_, '_>, tag: &mut [u8]) -> Result<(), Error>;

    /// Verifies and decrypts a chunk.
    fn decrypt(&self, index: u64, chunk: Buf<'_, '_>, tag: &[u8]) -> Result<(), Error>;

    /// Seals `chunk` into the start of `sealed`, tag and all, and returns how long that is.
    #[cfg(feature = "alloc")]
    fn seal_into(&self, index: u64, chunk: &[u8], sealed: &mut [u8]) -> Result<usize, Error> {
        let sealed_len = chunk.len() + self.layout().tag_len;
        let (ciphertext, tag) = sealed[..sealed_len].split_at_mut(chunk.len());
        self.encrypt(index, Buf::new(chunk, ciphertext).expect("split at the chunk's length"), tag)?;
        Ok(sealed_len)
    }

    /// Opens a sealed chunk in place, and returns its part of the message.
    fn open_in_place<'a>(&self, index: u64, sealed: &'a mut [u8]) -> Result<&'a mut [u8], Error> {
        let (chunk, tag) = sealed.split_at_mut(self.layout().chunk_len(index, sealed.len())?);
        self.decrypt(index, chunk.into(), tag)?;
        Ok(chunk)
    }

    /// Opens a sealed chunk into the start of `output`, and returns how long it is.
    #[cfg(feature = "alloc")]
    fn open_into(&self, index: u64, sealed: &[u8], output: &mut [u8]) -> Result<usize, Error> {
        let (ciphertext, tag) = sealed.split_at(self.layout().chunk_len(index, sealed.len())?);
        let output = &mut output[..ciphertext.len()];
        let chunk = Buf::new(ciphertext, output).expect("cut to the chunk's length");
        // Some AEADs leave unverified plaintext behind, and `output` may be the caller's.
        self.decrypt(index, chunk, tag).inspect_err(|_| output.fill(0))?;
        Ok(ciphertext.len())
    }
}

/// The [`ChunkCipher`] of a suite.
pub struct MessageKey<S: Suite> {
    aead: Secret<S::Aead>,
    base_nonce: Secret<Nonce<S::Aead>>,
}

impl<S: Suite> MessageKey<S> {
    #[inline(always)]
    pub(crate) fn new(key: &Key<S::Aead>, base_nonce: &Nonce<S::Aead>) -> Self {
        Self { aead: Secret::new(S::Aead::new(key)), base_nonce: Secret::new(base_nonce.clone()) }
    }

    /// The base nonce XOR the chunk's index, as a big-endian integer of the same width.
    #[inline(always)]
    fn nonce(&self, index: u64) -> Secret<Nonce<S::Aead>> {
        let mut nonce = self.base_nonce.clone();
        let low = nonce.last_chunk_mut().expect("a nonce is wider than an index");
        *low = (u64::from_be_bytes(*low) ^ index).to_be_bytes();
        nonce
    }
}

impl<S: Suite> ChunkCipher for MessageKey<S> {
    fn layout(&self) -> Layout {
        Layout::of::<S>()
    }

    fn encrypt(&self, index: u64, chunk: Buf<'_, '_>, tag: &mut [u8]) -> Result<(), Error> {
        let computed = self.aead.encrypt_inout_detached(&self.nonce(index), &[], chunk);
        tag.copy_from_slice(&computed.or(Err(Error::TooLong))?);
        Ok(())
    }

    fn decrypt(&self, index: u64, chunk: Buf<'_, '_>, tag: &[u8]) -> Result<(), Error> {
        let tag = tag.try_into().expect("split at the tag's length");
        self.aead
            .decrypt_inout_detached(&self.nonce(index), &[], chunk, tag)
            .or(Err(Error::Altered { index }))
    }
}
