//! The public PAEAD types: thin generic shells around a [`PaeadKey`].

use crate::{
    encryption::Core,
    key::{PaeadKey, Staged},
};
use aead::{AeadCore, Nonce, Result, Tag, TagPosition, consts::U16, inout::InOutBuf};
use aes_kernels::{Block, Forward, Invertible, Keyed};
use core::marker::PhantomData;
use masking::{Field, Type0};
use mode::{Job, SecretKey, one_call, verdict};
use pauth::MAX_STRINGS;

mode::sizes! {
    /// The tag sizes: 8 to 16 bytes. Sealed.
    pub trait TagSizes, "the tag size must be 8 to 16 bytes": U8 U9 U10 U11 U12 U13 U14 U15 U16
}

/// What [`Paead1`] and [`Paead2`] share. Name it through them.
#[derive(Clone)]
pub struct Paead<C, T: TagSizes, F: Field, const SECOND: bool>(
    SecretKey<PaeadKey<C, F>>,
    PhantomData<fn() -> T>,
);

/// One-pass encryption that seals with the cipher's forward direction: a nonce of 16 bytes, and a tag of 8 to 16.
/// **A nonce must never repeat**, since that exposes the key's masks. The [crate's page](crate) has an example.
pub type Paead1<C, TagSize = U16, F = Type0> = Paead<C, TagSize, F, false>;
/// One-pass encryption that opens with the cipher's forward direction: a nonce of 16 bytes, and a tag of 8 to 16.
/// **A nonce must never repeat**, since that exposes the key's masks. The [crate's page](crate) has an example.
pub type Paead2<C, TagSize = U16, F = Type0> = Paead<C, TagSize, F, true>;

mode::aes_aliases! {
    /// The nonce and the tag have 16 bytes. **A nonce must never repeat**; random ones are safe. The
    /// [crate's page](crate) has an example.
    Paead1: Aes128Paead1, Aes192Paead1, Aes256Paead1
}
mode::aes_aliases! {
    /// The nonce and the tag have 16 bytes. **A nonce must never repeat**; random ones are safe. The
    /// [crate's page](crate) has an example.
    Paead2: Aes128Paead2, Aes192Paead2, Aes256Paead2
}

impl<C: Forward, T: TagSizes, F: Field, const SECOND: bool> Paead<C, T, F, SECOND> {
    #[inline]
    fn with_parts(cipher: Keyed<C>, fstr: Block) -> Self {
        let core = if SECOND { Core::Inverse } else { Core::Forward };
        Self(SecretKey::new(PaeadKey::new(cipher, core, fstr)), PhantomData)
    }
}

impl<C, T: TagSizes, F: Field, const SECOND: bool> AeadCore for Paead<C, T, F, SECOND> {
    type NonceSize = U16;
    type TagSize = T;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

pauth::constructors!(impl[C, F, T: TagSizes, const SECOND: bool] Paead<C, T, F, SECOND>);
mode::aead_traits!(impl[C: Invertible, T: TagSizes, F: Field, const SECOND: bool] Paead<C, T, F, SECOND> as PaeadKey<C, F>);
mode::start_in_pieces!(impl[C: Invertible, T: TagSizes, F: Field, const SECOND: bool] Paead<C, T, F, SECOND>);
mode::opaque!(impl[C, T: TagSizes, F: Field, const SECOND: bool] Paead<C, T, F, SECOND>, named "Paead", wraps C);

impl<C: Invertible, T: TagSizes, F: Field, const SECOND: bool> Paead<C, T, F, SECOND> {
    fn start_with_headers(&self, nonce: &[u8], headers: &[&[u8]]) -> Staged {
        self.0.start_with_headers(nonce, headers)
    }

    mode::with_headers!(PaeadKey<C, F>, at most MAX_STRINGS, "254");
}

impl<C: Forward, T: TagSizes, F: Field> Paead1<C, T, F> {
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
        one_call::seal::<PaeadKey<C, F>, _>(nonce, associated_data, buffer, |job| self.0.seal_forward(job))
    }
}

impl<C: Forward, T: TagSizes, F: Field> Paead2<C, T, F> {
    /// `decrypt_inout_detached`, for a cipher that has only its forward direction.
    ///
    /// In place it takes two passes: it could not restore the ciphertext, so it verifies first.
    ///
    /// # Errors
    /// The tag is wrong, or an input too long. The output then holds the ciphertext.
    pub fn decrypt_only(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self>,
    ) -> Result<()> {
        if one_call::check_lengths::<PaeadKey<C, F>>(associated_data.len(), buffer.len()).is_err() {
            return Err(verdict::refuse(buffer));
        }
        if verdict::is_in_place(&mut buffer) {
            let job = &mut Job { nonce, header: associated_data, buffer, received_tag: tag };
            let _dit = mode::Dit::set();
            one_call::verify(self.0.tag_forward(job), tag)?;
            self.0.open_forward(job);
            return Ok(());
        }
        verdict::open_or_restore(
            buffer,
            tag,
            |buffer| {
                self.0.open_forward(&mut Job { nonce, header: associated_data, buffer, received_tag: tag })
            },
            |_| unreachable!("only a buffer in place is restored"),
        )
    }
}
