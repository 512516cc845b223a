//! The public types: thin generic shells around a [`GocbKey`].

use crate::{aes_rounds::AesRounds, entries::Entries, generator::Sizes, key::GocbKey, ocb3_masks::Ocb3Masks};
use aead::{
    AeadCore, KeyInit, KeySizeUser, Nonce, Result, Tag, TagPosition,
    consts::{U12, U16},
    inout::InOutBuf,
};
use aes_kernels::{Forward, Invertible, Keyed};
use core::marker::PhantomData;
use cpu::without_residue;
use mode::{SecretKey, one_call};

mode::sizes! {
    /// OCB3's nonce sizes: 6 to 15 bytes. Sealed.
    pub trait NonceSizes, "the nonce size must be 6 to 15 bytes": U6 U7 U8 U9 U10 U11 U12 U13 U14 U15
}
mode::sizes! {
    /// The tag sizes: 8 to 16 bytes. Sealed.
    pub trait TagSizes, "the tag size must be 8 to 16 bytes": U8 U9 U10 U11 U12 U13 U14 U15 U16
}

/// The mode over the mask generator `G`, with nonces of `N` bytes. Name it through [`Ocb3`], [`Gocb1`] or [`Gocb2`].
#[derive(Clone)]
pub struct Gocb<C, G: Entries, N: NonceSizes, T: TagSizes>(
    pub(crate) SecretKey<GocbKey<C, G>>,
    PhantomData<fn() -> (N, T)>,
);

/// OCB3 (RFC 7253), over any block cipher with 16-byte blocks: a nonce of 6 to 15 bytes, and a tag of 8 to 16.
/// **A nonce must never repeat.** The [crate's page](crate) has an example.
///
/// The RFC also allows shorter nonces and tags. They are left out, since such a nonce leaves room for few messages,
/// and such a tag can be forged by guessing.
pub type Ocb3<C, NonceSize = U12, TagSize = U16> = Gocb<C, Ocb3Masks, NonceSize, TagSize>;
/// GOCB with the masks A1, from one AES round: a nonce of 12 bytes, and a tag of 8 to 16.
/// **A nonce must never repeat.** The [crate's page](crate) has an example.
pub type Gocb1<C, TagSize = U16> = Gocb<C, AesRounds<1>, U12, TagSize>;
/// GOCB with the masks A2, from two AES rounds: a nonce of 12 bytes, and a tag of 8 to 16.
/// **A nonce must never repeat.** The [crate's page](crate) has an example.
pub type Gocb2<C, TagSize = U16> = Gocb<C, AesRounds<2>, U12, TagSize>;

mode::aes_aliases! {
    /// The nonce has 12 bytes and the tag 16. **A nonce must never repeat**; with random ones, a key may seal 2^32
    /// messages. The [crate's page](crate) has an example.
    Ocb3: Aes128Ocb3, Aes192Ocb3, Aes256Ocb3
}
mode::aes_aliases! {
    /// The nonce has 12 bytes and the tag 16. **A nonce must never repeat**; with random ones, a key may seal 2^32
    /// messages. The [crate's page](crate) has an example.
    Gocb1: Aes128Gocb1, Aes192Gocb1, Aes256Gocb1
}
mode::aes_aliases! {
    /// The nonce has 12 bytes and the tag 16. **A nonce must never repeat**; with random ones, a key may seal 2^32
    /// messages. The [crate's page](crate) has an example.
    Gocb2: Aes128Gocb2, Aes192Gocb2, Aes256Gocb2
}

impl<C: KeySizeUser, G: Entries, N: NonceSizes, T: TagSizes> KeySizeUser for Gocb<C, G, N, T> {
    type KeySize = C::KeySize;
}

impl<C: Forward + KeyInit, G: Entries, N: NonceSizes, T: TagSizes> KeyInit for Gocb<C, G, N, T> {
    mode::key_init!(depth: aes_kernels::depth_of_setup::<C>(), |key| Self::with_cipher(Keyed::new(key)));
}

/// Runs on the cipher's own code, even for AES. [`KeyInit::new`] is faster.
impl<C: Forward, G: Entries, N: NonceSizes, T: TagSizes> From<C> for Gocb<C, G, N, T> {
    fn from(cipher: C) -> Self {
        without_residue(aes_kernels::depth_of_own_code::<C>(), || Self::with_cipher(cipher.into()))
    }
}

impl<C, G: Entries, N: NonceSizes, T: TagSizes> AeadCore for Gocb<C, G, N, T> {
    type NonceSize = N;
    type TagSize = T;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

// `AeadInOut`, `Batch` and `Start`. A one-call message goes from there to `Whole`, in `key.rs`.
mode::aead_traits!(impl[C: Invertible, G: Entries, N: NonceSizes, T: TagSizes] Gocb<C, G, N, T> as GocbKey<C, G>);
mode::start_in_pieces!(impl[C: Invertible, G: Entries, N: NonceSizes, T: TagSizes] Gocb<C, G, N, T>);
mode::opaque!(impl[C, G: Entries, N: NonceSizes, T: TagSizes] Gocb<C, G, N, T>, named "Gocb", wraps C);

impl<C: Forward, G: Entries, N: NonceSizes, T: TagSizes> Gocb<C, G, N, T> {
    #[inline(always)]
    fn with_cipher(cipher: Keyed<C>) -> Self {
        const {
            assert!(
                !matches!(G::NONCE_LEN, Some(len) if len != N::USIZE),
                "these masks need another nonce size"
            )
        };
        let sizes = Sizes { nonce: N::USIZE, tag: T::USIZE };
        Self(SecretKey::new(GocbKey::new(cipher, sizes)), PhantomData)
    }

    /// `encrypt_inout_detached`, for a cipher that has only its forward direction.
    ///
    /// # Errors
    /// An input is too long. The buffer is unchanged.
    pub fn encrypt_only(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> Result<Tag<Self>> {
        one_call::seal::<GocbKey<C, G>, _>(nonce, associated_data, buffer, |job| self.0.seal_forward(job))
    }
}

#[cfg(feature = "hazmat")]
impl<C: Invertible, G: Entries, N: NonceSizes, T: TagSizes> Gocb<C, G, N, T> {
    /// The unit of random reads.
    pub const BLOCK_LEN: usize = aes_kernels::BLOCK_LEN;

    /// Unverified random reads of one message, whose `message_len` excludes the tag. Behind `hazmat`.
    ///
    /// # Errors
    /// The message is too long.
    #[inline]
    pub fn reader(&self, nonce: &Nonce<Self>, message_len: u64) -> Result<mode::Reader<'_, Self>> {
        mode::Reader::new(mode::staged::Start::start(self, nonce, &[])?, message_len)
    }
}

#[cfg(feature = "hazmat")]
impl<C: Invertible, G: Entries, N: NonceSizes, T: TagSizes> mode::unverified::Unverified
    for Gocb<C, G, N, T>
{
}
