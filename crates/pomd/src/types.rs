//! The public types.

use crate::{
    chain::Chain,
    function::Hash,
    header::Header,
    sizes::{NonceSizes, TagSizes},
};
use aead::{
    AeadCore, Key, KeyInit, KeySizeUser, Nonce, Result, TagPosition,
    consts::{U24, U32},
};
use core::marker::PhantomData;
use mode::{Secret, one_call, staged::Message};

/// p-OMD over `H`'s compression function. A nonce must never repeat.
pub struct Pomd<H: Hash, NonceSize: NonceSizes<H::Size>, TagSize: TagSizes<H::Size>>(
    Secret<Chain<H::Function>>,
    PhantomData<fn() -> (NonceSize, TagSize)>,
);

/// [`Pomd`] over SHA-256: a 32-byte key, a 24-byte nonce and a 32-byte tag.
pub type PomdSha256 = Pomd<sha2::Sha256, U24, U32>;
/// [`Pomd`] over SHA-512: a 64-byte key, a 32-byte nonce and a 32-byte tag.
pub type PomdSha512 = Pomd<sha2::Sha512, U32, U32>;

impl<H: Hash, N: NonceSizes<H::Size>, T: TagSizes<H::Size>> Pomd<H, N, T> {
    pub(crate) fn with_function(function: H::Function) -> Self {
        Self(Secret::new(Chain::new(function, T::USIZE)), PhantomData)
    }

    /// Begins one message whose associated data is the concatenation of `pieces`.
    ///
    /// p-OMD reads its associated data beside the message, so the pieces stay borrowed until the end.
    ///
    /// # Errors
    /// The associated data is too long.
    pub fn start_with_pieces<'a>(
        &'a self,
        nonce: &Nonce<Self>,
        pieces: &'a [&'a [u8]],
    ) -> Result<Message<'a, Self>> {
        let header = Header::in_pieces(pieces, one_call::check_pieces::<Chain<H::Function>>(pieces)?);
        Ok(Message::new(&*self.0, self.0.start_with(nonce, header)))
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
    fn new(key: &Key<Self>) -> Self {
        Self::with_function(KeyInit::new(key))
    }
}

impl<H: Hash, N: NonceSizes<H::Size>, T: TagSizes<H::Size>> AeadCore for Pomd<H, N, T> {
    type NonceSize = N;
    type TagSize = T;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

mode::aead_traits!(impl[H: Hash, N: NonceSizes<H::Size>, T: TagSizes<H::Size>] Pomd<H, N, T> as Chain<H::Function>);
mode::opaque!(impl[H: Hash, N: NonceSizes<H::Size>, T: TagSizes<H::Size>] Pomd<H, N, T>, named "Pomd", wraps H);

#[cfg(feature = "hazmat")]
impl<H: Hash, N: NonceSizes<H::Size>, T: TagSizes<H::Size>> mode::unverified::Unverified for Pomd<H, N, T> {}
