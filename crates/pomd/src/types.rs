//! The public types: thin generic shells around a [`PomdKey`].

use crate::{
    function::Hash,
    key::PomdKey,
    sizes::{NonceSizes, TagSizes},
};
use aead::{
    AeadCore, KeyInit, KeySizeUser, TagPosition,
    consts::{U24, U32},
};
use core::marker::PhantomData;
use mode::SecretKey;

/// p-OMD over `H`'s compression function. A nonce must never repeat.
pub struct Pomd<H: Hash, NonceSize: NonceSizes<H::Size>, TagSize: TagSizes<H::Size>>(
    SecretKey<PomdKey<H::Function>>,
    PhantomData<fn() -> (NonceSize, TagSize)>,
);

/// [`Pomd`] over SHA-256: a 32-byte key, a 24-byte nonce and a 32-byte tag. **A nonce must never repeat**; with
/// random ones, a key may seal 2^80 messages. The [crate's page](crate) has an example.
pub type PomdSha256 = Pomd<sha2::Sha256, U24, U32>;
/// [`Pomd`] over SHA-512: a 64-byte key, a 32-byte nonce and a 32-byte tag. **A nonce must never repeat**; random
/// ones are safe. The [crate's page](crate) has an example.
pub type PomdSha512 = Pomd<sha2::Sha512, U32, U32>;

impl<H: Hash, N: NonceSizes<H::Size>, T: TagSizes<H::Size>> Pomd<H, N, T> {
    pub(crate) fn with_function(function: H::Function) -> Self {
        Self(SecretKey::new(PomdKey::new(function, T::USIZE)), PhantomData)
    }
}

impl<H: Hash, N: NonceSizes<H::Size>, T: TagSizes<H::Size>> Clone for Pomd<H, N, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<H: Hash<Function: KeySizeUser>, N: NonceSizes<H::Size>, T: TagSizes<H::Size>> KeySizeUser
    for Pomd<H, N, T>
{
    type KeySize = <H::Function as KeySizeUser>::KeySize;
}

impl<H: Hash<Function: KeyInit>, N: NonceSizes<H::Size>, T: TagSizes<H::Size>> KeyInit for Pomd<H, N, T> {
    mode::key_init!(depth: mode::Depth::Medium, |key| Self::with_function(KeyInit::new(key)));
}

impl<H: Hash, N: NonceSizes<H::Size>, T: TagSizes<H::Size>> AeadCore for Pomd<H, N, T> {
    type NonceSize = N;
    type TagSize = T;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

mode::aead_traits!(impl[H: Hash, N: NonceSizes<H::Size>, T: TagSizes<H::Size>] Pomd<H, N, T> as PomdKey<H::Function>);
mode::opaque!(impl[H: Hash, N: NonceSizes<H::Size>, T: TagSizes<H::Size>] Pomd<H, N, T>, named "Pomd", wraps H);

#[cfg(feature = "hazmat")]
impl<H: Hash, N: NonceSizes<H::Size>, T: TagSizes<H::Size>> mode::unverified::Unverified for Pomd<H, N, T> {}
