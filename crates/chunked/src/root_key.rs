//! The user's key, whatever the suite, and what is derived from it: C2SP, "Key derivation".

use crate::{
    Error,
    context::Context,
    layout::{COMMITMENT_LEN, HEADER_LEN, SALT_LEN},
    message_key::MessageKey,
    suite::{MAX_KEY_LEN, MAX_NONCE_LEN, NAME_END, Suite},
};
use aead::{Key, Nonce, consts::U32};
use hkdf::Hkdf;
use mode::{Depth, HasDepth, Secret, SecretKey, without_residue};
use sha2::Sha512;

const INFO_PREFIX: &[u8] = b"c2sp.org/chunked-encryption@v1+";

/// The random start of a message.
pub type Salt = [u8; SALT_LEN];

/// The key from which each message's own is derived.
#[derive(Clone)]
pub struct RootKey(SecretKey<Expander>);

#[derive(Clone)]
struct Expander(Hkdf<Sha512>);

/// A message's key clears only what lies below its own drop. This clears the frames of the stream that held it.
impl HasDepth for Expander {
    fn depth(&self) -> Depth {
        Depth::Shallow
    }
}

impl RootKey {
    /// The caller clears the stack.
    #[inline(always)]
    pub(crate) fn new(key: &[u8]) -> Self {
        // `hkdf` refuses a key under 64 bytes. HMAC pads its key with zeros to SHA-512's block of 128 anyway
        // (RFC 2104, section 2), so doing that first changes nothing.
        let mut padded = Secret::new([0; MAX_KEY_LEN]);
        padded[..key.len()].copy_from_slice(key);
        let hkdf = Hkdf::from_prk(&*padded).expect("the padded key is longer than a hash");
        Self(SecretKey::new(Expander(hkdf)))
    }

    /// Sets a key up on the heap, where moving its owner makes no copy of it.
    #[cfg(feature = "std")]
    pub fn boxed(key: &[u8]) -> alloc::boxed::Box<Self> {
        without_residue(Depth::Deep, || Self::new(key).into())
    }

    /// HKDF-Expand. The caller clears the stack.
    pub fn expand(&self, info: &[&[u8]], output: &mut [u8]) {
        self.0.0.expand_multi_info(info, output).expect("HKDF gives up to 255 hashes");
    }

    /// Equal only for equal keys. It shows nothing else of them, so code may branch on it.
    #[cfg(feature = "alloc")]
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut fingerprint = [0; _];
        without_residue(Depth::Deep, || self.expand(&[b"masked-aead fingerprint\0"], &mut fingerprint));
        fingerprint
    }

    /// Whether both were set up from the same bytes, in constant time.
    #[cfg(feature = "alloc")]
    pub fn is_same_as(&self, other: &Self) -> bool {
        mode::one_call::verify::<U32>(self.fingerprint(), &other.fingerprint().into()).is_ok()
    }

    /// Fills `key` with a new data key: `docs/spec/chunked.md`, "Rings".
    #[cfg(all(feature = "alloc", feature = "getrandom"))]
    pub fn new_data_key(&self, context: &[u8], key: &mut [u8]) -> Result<(), Error> {
        let random: [u8; 32] = aead::Generate::try_generate().or(Err(Error::NoRandomness))?;
        // The generator's own output would give two cloned machines' users one key.
        without_residue(Depth::Deep, || self.expand(&[b"masked-aead data key\0", &random, context], key));
        Ok(())
    }

    /// Gives `keep` the key and the header of a new message.
    ///
    /// Each move of a key leaves a copy on the stack. Those within `keep` are cleared, so it builds the final value.
    #[inline(always)]
    pub fn start_message<S: Suite, T>(
        &self,
        salt: &Salt,
        context: Context<'_>,
        keep: impl FnOnce(MessageKey<S>, [u8; HEADER_LEN]) -> T,
    ) -> T {
        self.derive::<S, T>(salt, context, |key, base_nonce, commitment| {
            let mut header = [0; HEADER_LEN];
            header[..SALT_LEN].copy_from_slice(salt);
            header[SALT_LEN..].copy_from_slice(commitment);
            keep(MessageKey::new(key, base_nonce), header)
        })
    }

    /// Likewise gives `keep` the key of the message that starts `sealed`, if its commitment is right.
    #[inline(always)]
    pub fn open_header<S: Suite, T>(
        &self,
        sealed: &[u8],
        context: Context<'_>,
        keep: impl FnOnce(MessageKey<S>) -> T,
    ) -> Result<T, Error> {
        let header = sealed.first_chunk::<HEADER_LEN>().ok_or(Error::Truncated)?;
        let (salt, received) = header.split_first_chunk().expect("a header starts with a salt");
        self.derive::<S, _>(salt, context, |key, base_nonce, commitment| {
            mode::one_call::verify::<U32>(received, commitment.into()).or(Err(Error::WrongKeyOrContext))?;
            Ok(keep(MessageKey::new(key, base_nonce)))
        })
    }

    #[inline(always)]
    fn derive<S: Suite, T>(
        &self,
        salt: &Salt,
        context: Context<'_>,
        keep: impl FnOnce(&Key<S::Aead>, &Nonce<S::Aead>, &[u8; COMMITMENT_LEN]) -> T,
    ) -> T {
        without_residue(Depth::Deep, || {
            let key_len = size_of::<Key<S::Aead>>();
            let nonce_len = size_of::<Nonce<S::Aead>>();
            let mut room = [0; MAX_KEY_LEN + MAX_NONCE_LEN + COMMITMENT_LEN];
            let output = &mut room[..key_len + nonce_len + COMMITMENT_LEN];
            let info = [INFO_PREFIX, S::NAME.as_bytes(), &[NAME_END], salt, context.prefix, context.bytes];
            self.expand(&info, output);

            let (key, rest) = output.split_at(key_len);
            let (base_nonce, commitment) = rest.split_at(nonce_len);
            keep(
                key.try_into().expect("split at the key's length"),
                base_nonce.try_into().expect("split at the nonce's length"),
                commitment.try_into().expect("the commitment is what remains"),
            )
        })
    }
}

/// A salt from the system.
#[cfg(feature = "getrandom")]
pub fn new_salt() -> Result<Salt, Error> {
    aead::Generate::try_generate().or(Err(Error::NoRandomness))
}

pub(crate) fn salt_from(rng: &mut (impl aead::rand_core::TryCryptoRng + ?Sized)) -> Result<Salt, Error> {
    aead::Generate::try_generate_from_rng(rng).or(Err(Error::NoRandomness))
}
