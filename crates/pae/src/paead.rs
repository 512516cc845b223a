//! The public PAEAD types.

use crate::{
    auth::MAX_STRINGS,
    encryption::{Constants, Encryption, State},
};
use aead::{AeadCore, Nonce, Result, Tag, TagPosition, consts::U16, inout::InOutBuf};
use core::marker::PhantomData;
use lanes::aes::{Block, Forward, Invertible, Keyed};
use masking::{Field, Type0};
use mode::{Buf, Mode, Origin, Secret, one_call};

mode::sizes! {
    /// The tag sizes: 8 to 16 bytes. Sealed.
    pub trait TagSizes, "the tag size must be 8 to 16 bytes": U8 U9 U10 U11 U12 U13 U14 U15 U16
}

/// What [`Paead1`] and [`Paead2`] share. Name it through them.
#[derive(Clone)]
pub struct Paead<C, T: TagSizes, F: Field, const SECOND: bool>(
    Secret<Encryption<C, F, SECOND>>,
    PhantomData<fn() -> T>,
);

/// One-pass encryption that seals with the cipher's forward direction. A repeated nonce exposes the key's masks.
pub type Paead1<C, TagSize = U16, F = Type0> = Paead<C, TagSize, F, false>;
/// One-pass encryption that opens with the cipher's forward direction. A repeated nonce exposes the key's masks.
pub type Paead2<C, TagSize = U16, F = Type0> = Paead<C, TagSize, F, true>;

mode::aes_aliases!(Paead1: Aes128Paead1, Aes192Paead1, Aes256Paead1);
mode::aes_aliases!(Paead2: Aes128Paead2, Aes192Paead2, Aes256Paead2);

impl<C: Forward, T: TagSizes, F: Field, const SECOND: bool> Paead<C, T, F, SECOND> {
    #[inline]
    fn with_parts(cipher: Keyed<C>, fstr: Block) -> Self {
        Self(
            Secret::new(Encryption { constants: Constants::new(cipher.forward(), fstr), cipher }),
            PhantomData,
        )
    }
}

impl<C, T: TagSizes, F: Field, const SECOND: bool> AeadCore for Paead<C, T, F, SECOND> {
    type NonceSize = U16;
    type TagSize = T;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

crate::constructors!(impl[C, F, T: TagSizes, const SECOND: bool] Paead<C, T, F, SECOND>);
mode::aead_traits!(impl[C: Invertible, T: TagSizes, F: Field, const SECOND: bool] Paead<C, T, F, SECOND> as Encryption<C, F, SECOND>);
mode::start_in_pieces!(impl[C: Invertible, T: TagSizes, F: Field, const SECOND: bool] Paead<C, T, F, SECOND>);
mode::opaque!(impl[C, T: TagSizes, F: Field, const SECOND: bool] Paead<C, T, F, SECOND>, named "Paead", wraps C);

impl<C: Invertible, T: TagSizes, F: Field, const SECOND: bool> Paead<C, T, F, SECOND> {
    fn start_with_headers(&self, nonce: &[u8], headers: &[&[u8]]) -> State {
        self.0.constants.start_with_headers(self.0.cipher.forward(), nonce, headers)
    }

    mode::with_headers!(Encryption<C, F, SECOND>, at most MAX_STRINGS, "254");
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
        one_call::check_lengths::<Encryption<C, F, false>>(associated_data.len(), buffer.len())?;
        let state = &mut Secret::new(self.0.start(nonce, associated_data));
        Ok(one_call::truncate(self.0.constants.crypt::<false>(
            self.0.cipher.forward(),
            Origin::State(state),
            buffer,
            true,
        )))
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
        if one_call::check_lengths::<Encryption<C, F, true>>(associated_data.len(), buffer.len()).is_err() {
            return Err(one_call::refuse(buffer));
        }
        let (engine, constants) = (self.0.cipher.forward(), &self.0.constants);
        let state = &mut Secret::new(self.0.start(nonce, associated_data));
        if buffer.get_in().as_ptr() != buffer.get_out().as_ptr() {
            let computed = constants.crypt::<true>(engine, Origin::State(state), buffer.reborrow(), true);
            return one_call::verify(computed, tag).map_err(|_| one_call::refuse(buffer));
        }
        one_call::verify(self.tag_of(&mut state.clone(), buffer.get_in()), tag)?;
        constants.crypt::<true>(engine, Origin::State(state), buffer, true);
        Ok(())
    }

    /// Decrypts into scratch space, for the tag alone.
    fn tag_of(&self, state: &mut State, mut ciphertext: &[u8]) -> [u8; 16] {
        let mut scratch = Secret::new([0; 2048]);
        loop {
            let piece;
            (piece, ciphertext) = ciphertext.split_at(ciphertext.len().min(scratch.len()));
            let buffer = Buf::new(piece, &mut scratch[..piece.len()]).expect("cut to one length");
            let tag = self.0.constants.crypt::<true>(
                self.0.cipher.forward(),
                Origin::State(state),
                buffer,
                ciphertext.is_empty(),
            );
            if ciphertext.is_empty() {
                return tag;
            }
        }
    }
}
