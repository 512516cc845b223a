//! The user's key, and what is derived from it for one message: C2SP, "Key derivation" and "AEAD usage".

use crate::{
    Error,
    layout::{COMMITMENT_LEN, HEADER_LEN, SALT_LEN},
    suite::{self, MAX_KEY_LEN, MAX_NONCE_LEN, NAME_END, Suite},
};
use aead::{AeadCore, KeyInit, KeySizeUser, Nonce, array::typenum::Unsigned, consts::U32};
use core::{fmt, marker::PhantomData};
use hkdf::Hkdf;
use mode::{Secret, SecretKey, StackUse, without_residue};
use sha2::Sha512;
use zeroize::ZeroizeOnDrop;

const INFO_PREFIX: &[u8] = b"c2sp.org/chunked-encryption@v1+";

/// The stack that HKDF takes in an optimised build, and so must clear: its states are as good as the key.
pub(crate) const HKDF_STACK: usize = 4 << 10;

/// The copies that an optimised build makes of a key, on its way into the value that holds it.
pub(crate) const MOST_MOVES: usize = 3;

/// A key that seals any number of messages, each under a key of its own.
///
/// It must be uniformly random, as from `Key::<Self>::generate()`, and never a password.
pub struct Chunked<S: Suite> {
    hkdf: SecretKey<Expander>,
    suite: PhantomData<fn() -> S>,
}

#[derive(Clone)]
struct Expander(Hkdf<Sha512>);

/// A message's own key clears the frames below its drop. This is for those of the streams, which lie above.
impl StackUse for Expander {
    fn stack_of_message(&self) -> usize {
        2 << 10
    }
}

impl<S: Suite> KeySizeUser for Chunked<S> {
    type KeySize = <S::Aead as KeySizeUser>::KeySize;
}

impl<S: Suite> KeyInit for Chunked<S> {
    mode::key_init!(stack: HKDF_STACK, |key| Self::from_key(key));
}

impl<S: Suite> Chunked<S> {
    #[inline(always)]
    fn from_key(key: &[u8]) -> Self {
        const { suite::assert_valid::<S>() };
        // `hkdf` refuses a key under 64 bytes. HMAC pads its key with zeros to SHA-512's block of 128 anyway
        // (RFC 2104, section 2), so doing that first changes nothing.
        let mut padded = Secret::new([0; MAX_KEY_LEN]);
        padded[..key.len()].copy_from_slice(key);
        let hkdf = Hkdf::from_prk(&*padded).expect("the padded key is longer than a hash");
        Self { hkdf: SecretKey::new(Expander(hkdf)), suite: PhantomData }
    }

    /// HKDF-Expand. The caller clears [`HKDF_STACK`].
    pub(crate) fn expand(&self, info: &[&[u8]], output: &mut [u8]) {
        self.hkdf.0.expand_multi_info(info, output).expect("HKDF gives up to 255 hashes");
    }

    /// Gives `keep` the key of the message that starts `sealed`, if its commitment is right.
    #[inline(always)]
    pub(crate) fn derive_from_header<T>(
        &self,
        context: &[u8],
        sealed: &[u8],
        keep: impl FnOnce(MessageKey<S>) -> T,
    ) -> Result<T, Error> {
        let header = sealed.first_chunk::<HEADER_LEN>().ok_or(Error::Truncated)?;
        let (salt, received) = header.split_first_chunk::<SALT_LEN>().expect("a header starts with a salt");
        self.derive(salt, context, |key, commitment| {
            mode::one_call::verify::<U32>(received, commitment.into()).or(Err(Error::WrongKeyOrContext))?;
            Ok(keep(key))
        })
    }

    /// Gives `keep` the key of the message with this salt and context, and the commitment to all three.
    ///
    /// Each move of a key leaves a copy on the stack. Those within `keep` are cleared, so it builds the final value.
    #[inline(always)]
    pub(crate) fn derive<T>(
        &self,
        salt: &[u8; SALT_LEN],
        context: &[u8],
        keep: impl FnOnce(MessageKey<S>, &[u8; COMMITMENT_LEN]) -> T,
    ) -> T {
        without_residue(HKDF_STACK + MOST_MOVES * size_of::<MessageKey<S>>(), || {
            let key_len = Self::key_size();
            let nonce_len = <S::Aead as AeadCore>::NonceSize::USIZE;
            let mut room = [0; MAX_KEY_LEN + MAX_NONCE_LEN + COMMITMENT_LEN];
            let output = &mut room[..key_len + nonce_len + COMMITMENT_LEN];
            let info = [INFO_PREFIX, S::NAME.as_bytes(), &[NAME_END], salt, context];
            self.expand(&info, output);

            let (key, rest) = output.split_at(key_len);
            let (base_nonce, commitment) = rest.split_at(nonce_len);
            let message_key = MessageKey {
                aead: Secret::new(S::Aead::new(key.try_into().expect("split at the key's length"))),
                base_nonce: Secret::new(base_nonce.try_into().expect("split at the nonce's length")),
            };
            keep(message_key, commitment.try_into().expect("the commitment is what remains"))
        })
    }
}

/// Puts what holds a key on the heap, where moving its owner makes no copy of it.
#[cfg(feature = "alloc")]
pub(crate) fn boxed<T>(make: impl FnOnce() -> Result<T, Error>) -> Result<alloc::boxed::Box<T>, Error> {
    without_residue((MOST_MOVES + 1) * size_of::<T>(), || make().map(Into::into))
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
    #[inline(always)]
    pub fn nonce(&self, index: u64) -> Secret<Nonce<S::Aead>> {
        let mut nonce = self.base_nonce.clone();
        let low = nonce.last_chunk_mut().expect("a nonce is wider than an index");
        *low = (u64::from_be_bytes(*low) ^ index).to_be_bytes();
        nonce
    }
}
