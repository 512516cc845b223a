//! Records that name their key: `docs/spec/chunked.md`, "Rings".

use crate::{Chunked, Error, Suite, context::Context};
use aead::{Key, KeyInit, Payload};
use alloc::{boxed::Box, collections::BTreeMap, vec::Vec};
use core::fmt;
use mode::{Depth, without_residue};
use zeroize::{ZeroizeOnDrop, Zeroizing};

const ID_LEN: usize = size_of::<u32>();

/// Keys by number, of which one seals and all open. A record starts with its key's id.
///
/// A fleet rotates in three steps: all machines learn the new key, all seal with it, and the old one goes once nothing
/// names it.
///
/// ```
/// use chunked::{Aes256Ocb3, Generate, Keyring, Payload};
///
/// let (old_key, new_key) = (Generate::generate(), Generate::generate());
/// let stored = Keyring::<Aes256Ocb3>::new(1, &old_key).encrypt(Payload { msg: b"a secret", aad: b"users/7" })?;
///
/// let ring = Keyring::<Aes256Ocb3>::new(2, &new_key).with_key(1, &old_key)?;
/// let rotated = ring.rotate(Payload { msg: &stored, aad: b"users/7" })?.expect("it was under the old key");
/// assert_eq!(Keyring::<Aes256Ocb3>::key_id(&rotated)?, 2);
/// assert_eq!(ring.decrypt(Payload { msg: &rotated, aad: b"users/7" })?, b"a secret");
/// # Ok::<(), chunked::Error>(())
/// ```
pub struct Keyring<S: Suite> {
    sealing_id: u32,
    /// Boxed, since a map moves its values and would leave copies behind.
    keys: BTreeMap<u32, Box<Chunked<S>>>,
}

impl<S: Suite> Keyring<S> {
    /// A ring with the one key that seals.
    pub fn new(id: u32, key: &Key<Chunked<S>>) -> Self {
        Self { sealing_id: id, keys: [(id, Chunked::boxed(|| Chunked::new(key)))].into() }
    }

    /// Adds a key that only opens.
    ///
    /// # Errors
    /// [`Error::DuplicateKey`] if the id is taken, or if this is the sealing key, from which `rotate` would then move
    /// nothing.
    pub fn with_key(mut self, id: u32, key: &Key<Chunked<S>>) -> Result<Self, Error> {
        let key = Chunked::boxed(|| Chunked::new(key));
        if self.keys.contains_key(&id) {
            return Err(Error::DuplicateKey { id });
        }
        if key.root.is_same_as(&self.sealing_key().root) {
            return Err(Error::DuplicateKey { id: self.sealing_id });
        }
        self.keys.insert(id, key);
        Ok(self)
    }

    /// The id that a record or a wrapped key names. It is **unverified**.
    ///
    /// # Errors
    /// [`Error::Truncated`] for fewer than four bytes.
    pub fn key_id(sealed: &[u8]) -> Result<u32, Error> {
        Ok(u32::from_be_bytes(*sealed.first_chunk().ok_or(Error::Truncated)?))
    }

    /// Verifies and decrypts a record. A payload's `aad` is the context.
    ///
    /// # Errors
    /// [`Error::UnknownKey`], [`Error::ReservedContext`], or those of [`Chunked::decrypt`].
    pub fn decrypt<'m, 'a>(&self, sealed: impl Into<Payload<'m, 'a>>) -> Result<Vec<u8>, Error> {
        let Payload { msg, aad } = sealed.into();
        self.open(msg, Context::new(aad)?)
    }

    /// Verifies a wrapped key, whose payload's `aad` is its context, and sets it up.
    ///
    /// # Errors
    /// [`Error::UnknownKey`], or those of [`Chunked::decrypt`].
    pub fn open_data_key<'m, 'a>(&self, wrapped: impl Into<Payload<'m, 'a>>) -> Result<Chunked<S>, Error> {
        let Payload { msg, aad } = wrapped.into();
        without_residue(Depth::Deep, || {
            let key = Zeroizing::new(self.open(msg, Context::of_wrapped_key(aad))?);
            Chunked::new_from_slice(&key).or(Err(Error::WrongKeyOrContext))
        })
    }

    fn sealing_key(&self) -> &Chunked<S> {
        &self.keys[&self.sealing_id]
    }

    fn open(&self, sealed: &[u8], context: Context<'_>) -> Result<Vec<u8>, Error> {
        let id = Self::key_id(sealed)?;
        let key = self.keys.get(&id).ok_or(Error::UnknownKey { id })?;
        key.open_record(context, &sealed[ID_LEN..])
    }
}

/// Sealing, with salts from the system.
#[cfg(feature = "getrandom")]
impl<S: Suite> Keyring<S> {
    /// Seals a record. A payload's `aad` is the context.
    ///
    /// # Errors
    /// [`Error::ReservedContext`], or those of [`Chunked::encrypt`].
    pub fn encrypt<'m, 'a>(&self, message: impl Into<Payload<'m, 'a>>) -> Result<Vec<u8>, Error> {
        let Payload { msg, aad } = message.into();
        self.seal(msg, Context::new(aad)?)
    }

    /// Verifies a record, and gives it under the sealing key, or `None` if it is already.
    ///
    /// # Errors
    /// Those of [`decrypt`](Self::decrypt) and [`encrypt`](Self::encrypt).
    pub fn rotate<'m, 'a>(&self, sealed: impl Into<Payload<'m, 'a>>) -> Result<Option<Vec<u8>>, Error> {
        let Payload { msg, aad } = sealed.into();
        self.reseal(msg, Context::new(aad)?)
    }

    /// A key for one large object, and that key wrapped, to store beside the object.
    ///
    /// # Errors
    /// [`Error::NoRandomness`].
    pub fn new_data_key(&self, context: &[u8]) -> Result<(Chunked<S>, Vec<u8>), Error> {
        without_residue(Depth::Deep, || {
            let mut key = Key::<Chunked<S>>::default();
            self.sealing_key().root.new_data_key(context, &mut key)?;
            let wrapped = self.seal(&key, Context::of_wrapped_key(context))?;
            Ok((Chunked::new(&key), wrapped))
        })
    }

    /// [`rotate`](Self::rotate) for a wrapped key. The object stays as it is, so **this does not help once its data key
    /// has leaked**, as it has to anyone who holds an old ring key and the old wrapped key.
    ///
    /// # Errors
    /// Those of [`open_data_key`](Self::open_data_key), or [`Error::NoRandomness`].
    pub fn rotate_data_key<'m, 'a>(
        &self,
        wrapped: impl Into<Payload<'m, 'a>>,
    ) -> Result<Option<Vec<u8>>, Error> {
        let Payload { msg, aad } = wrapped.into();
        self.reseal(msg, Context::of_wrapped_key(aad))
    }

    fn seal(&self, message: &[u8], context: Context<'_>) -> Result<Vec<u8>, Error> {
        let salt = crate::root_key::new_salt()?;
        self.sealing_key().seal_record(&self.sealing_id.to_be_bytes(), &salt, context, message)
    }

    fn reseal(&self, sealed: &[u8], context: Context<'_>) -> Result<Option<Vec<u8>>, Error> {
        let message = Zeroizing::new(self.open(sealed, context)?);
        if Self::key_id(sealed)? == self.sealing_id {
            return Ok(None);
        }
        self.seal(&message, context).map(Some)
    }
}

impl<S: Suite> Clone for Keyring<S> {
    fn clone(&self) -> Self {
        let copy = |key: &Chunked<S>| Chunked::boxed(|| key.clone());
        Self {
            sealing_id: self.sealing_id,
            keys: self.keys.iter().map(|(&id, key)| (id, copy(key))).collect(),
        }
    }
}

impl<S: Suite> fmt::Debug for Keyring<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keyring")
            .field("sealing_id", &self.sealing_id)
            .field("ids", &self.keys.keys())
            .finish()
    }
}

impl<S: Suite> ZeroizeOnDrop for Keyring<S> {}
