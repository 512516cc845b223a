//! The public types.

use crate::{aes_rounds::AesRounds, generator::Generator, gray::Gray, offset_codebook::OffsetCodebook};
use aead::{
    AeadCore, Key, KeyInit, KeySizeUser, Nonce, Result, Tag, TagPosition,
    consts::{U12, U16},
    inout::InOutBuf,
};
use core::marker::PhantomData;
use lanes::aes::{Forward, Invertible, Keyed};
use mode::{Mode, Secret, one_call};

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
pub struct Gocb<C, G: Generator, N: NonceSizes, T: TagSizes>(
    pub(crate) Secret<OffsetCodebook<C, G>>,
    PhantomData<fn() -> (N, T)>,
);

/// OCB3, exactly as in RFC 7253, over any block cipher with 16-byte blocks. A nonce must never repeat.
pub type Ocb3<C, NonceSize = U12, TagSize = U16> = Gocb<C, Gray, NonceSize, TagSize>;
/// GOCB with the masks A1, from one AES round. A nonce must never repeat.
pub type Gocb1<C, TagSize = U16> = Gocb<C, AesRounds<1>, U12, TagSize>;
/// GOCB with the masks A2, from two AES rounds. A nonce must never repeat.
pub type Gocb2<C, TagSize = U16> = Gocb<C, AesRounds<2>, U12, TagSize>;

mode::aes_aliases!(Ocb3: Aes128Ocb3, Aes192Ocb3, Aes256Ocb3);
mode::aes_aliases!(Gocb1: Aes128Gocb1, Aes192Gocb1, Aes256Gocb1);
mode::aes_aliases!(Gocb2: Aes128Gocb2, Aes192Gocb2, Aes256Gocb2);

impl<C: KeySizeUser, G: Generator, N: NonceSizes, T: TagSizes> KeySizeUser for Gocb<C, G, N, T> {
    type KeySize = C::KeySize;
}

impl<C: Forward + KeyInit, G: Generator, N: NonceSizes, T: TagSizes> KeyInit for Gocb<C, G, N, T> {
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        Self::with_cipher(Keyed::new(key))
    }
}

/// Runs on the cipher's own code, even for AES. [`KeyInit::new`] is faster.
impl<C: Forward, G: Generator, N: NonceSizes, T: TagSizes> From<C> for Gocb<C, G, N, T> {
    fn from(cipher: C) -> Self {
        Self::with_cipher(cipher.into())
    }
}

impl<C, G: Generator, N: NonceSizes, T: TagSizes> AeadCore for Gocb<C, G, N, T> {
    type NonceSize = N;
    type TagSize = T;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

mode::aead_traits!(impl[C: Invertible, G: Generator, N: NonceSizes, T: TagSizes] Gocb<C, G, N, T> as OffsetCodebook<C, G>);
mode::start_in_pieces!(impl[C: Invertible, G: Generator, N: NonceSizes, T: TagSizes] Gocb<C, G, N, T>);
mode::opaque!(impl[C, G: Generator, N: NonceSizes, T: TagSizes] Gocb<C, G, N, T>, named "Gocb", wraps C);

impl<C: Forward, G: Generator, N: NonceSizes, T: TagSizes> Gocb<C, G, N, T> {
    #[inline(always)]
    fn with_cipher(cipher: Keyed<C>) -> Self {
        const {
            assert!(
                !matches!(G::NONCE_LEN, Some(len) if len != N::USIZE),
                "these masks need another nonce size"
            )
        };
        Self(Secret::new(OffsetCodebook::new(cipher, T::USIZE)), PhantomData)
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
        one_call::check_lengths::<OffsetCodebook<C, G>>(associated_data.len(), buffer.len())?;
        let state = &mut Secret::new(self.0.start(nonce, associated_data));
        Ok(one_call::truncate(self.0.seal_forward(state, buffer)))
    }
}

#[cfg(feature = "hazmat")]
impl<C: Invertible, G: Generator, N: NonceSizes, T: TagSizes> Gocb<C, G, N, T> {
    /// The unit of random reads.
    pub const BLOCK_LEN: usize = 16;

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
impl<C: Invertible, G: Generator, N: NonceSizes, T: TagSizes> mode::unverified::Unverified
    for Gocb<C, G, N, T>
{
}
