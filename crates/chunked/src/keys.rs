//! The user's key, and what is derived from it for one message: C2SP, "Key derivation" and "AEAD usage".

use crate::{
    layout::{COMMITMENT_LEN, SALT_LEN},
    suite::{self, MAX_KEY_LEN, MAX_NONCE_LEN, NAME_END, Suite},
};
use aead::{AeadCore, Key, KeyInit, KeySizeUser, Nonce, array::typenum::Unsigned};
use core::{fmt, marker::PhantomData};
use hkdf::Hkdf;
use mode::{Secret, without_residue};
use sha2::Sha512;
use zeroize::ZeroizeOnDrop;

const INFO_PREFIX: &[u8] = b"c2sp.org/chunked-encryption@v1+";

/// The stack that HKDF takes in an optimised build, and so must clear: its states are as good as the key.
const HKDF_STACK: usize = 4 << 10;

/// A key that seals any number of messages, each under a key of its own.
///
/// It must be uniformly random, as from `Key::<Self>::generate()`, and never a password.
pub struct Chunked<S: Suite> {
    hkdf: Secret<Hkdf<Sha512>>,
    suite: PhantomData<fn() -> S>,
}

impl<S: Suite> KeySizeUser for Chunked<S> {
    type KeySize = <S::Aead as KeySizeUser>::KeySize;
}

impl<S: Suite> KeyInit for Chunked<S> {
    fn new(key: &Key<Self>) -> Self {
        const { suite::assert_valid::<S>() };
        without_residue::<_, HKDF_STACK>(|| {
            // `hkdf` refuses a key under 64 bytes. HMAC pads its key with zeros to SHA-512's block of 128 anyway
            // (RFC 2104, section 2), so doing that first changes nothing.
            let mut padded = Secret::new([0; MAX_KEY_LEN]);
            padded[..key.len()].copy_from_slice(key);
            let hkdf = Hkdf::from_prk(&*padded).expect("the padded key is longer than a hash");
            Self { hkdf: Secret::new(hkdf), suite: PhantomData }
        })
    }

    mode::new_from_slice!(HKDF_STACK);
}

impl<S: Suite> Chunked<S> {
    /// The key of the message with this salt and context, and the commitment to all three.
    pub(crate) fn derive(
        &self,
        salt: &[u8; SALT_LEN],
        context: &[u8],
    ) -> (MessageKey<S>, [u8; COMMITMENT_LEN]) {
        let key_len = Self::key_size();
        let nonce_len = <S::Aead as AeadCore>::NonceSize::USIZE;
        let mut room = Secret::new([0; MAX_KEY_LEN + MAX_NONCE_LEN + COMMITMENT_LEN]);
        let output = &mut room[..key_len + nonce_len + COMMITMENT_LEN];
        let info = [INFO_PREFIX, S::NAME.as_bytes(), &[NAME_END], salt, context];
        without_residue::<_, HKDF_STACK>(|| self.hkdf.expand_multi_info(&info, output))
            .expect("HKDF gives up to 255 hashes");

        let (key, rest) = output.split_at(key_len);
        let (base_nonce, commitment) = rest.split_at(nonce_len);
        let message_key = MessageKey {
            aead: Secret::new(S::Aead::new(key.try_into().expect("split at the key's length"))),
            base_nonce: Secret::new(base_nonce.try_into().expect("split at the nonce's length")),
        };
        (message_key, commitment.try_into().expect("the commitment is what remains"))
    }
}

impl<S: Suite> Clone for Chunked<S> {
    fn clone(&self) -> Self {
        Self { hkdf: self.hkdf.clone(), suite: PhantomData }
    }
}

impl<S: Suite> fmt::Debug for Chunked<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chunked").field("suite", &S::NAME).finish_non_exhaustive()
    }
}

impl<S: Suite> ZeroizeOnDrop for Chunked<S> {}

/// What seals and opens the chunks of one message.
pub(crate) struct MessageKey<S: Suite> {
    pub aead: Secret<S::Aead>,
    base_nonce: Secret<Nonce<S::Aead>>,
}

impl<S: Suite> MessageKey<S> {
    /// The base nonce XOR the chunk's index, as a big-endian integer of the same width.
    pub fn nonce(&self, index: u64) -> Nonce<S::Aead> {
        let mut nonce = (*self.base_nonce).clone();
        let low = nonce.last_chunk_mut().expect("a nonce is wider than an index");
        *low = (u64::from_be_bytes(*low) ^ index).to_be_bytes();
        nonce
    }
}
