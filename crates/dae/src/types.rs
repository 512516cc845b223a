//! The public types.

use crate::synthetic::{State, Synthetic};
use aead::{
    AeadCore, TagPosition,
    array::ArraySize,
    consts::{U0, U16},
};
use core::marker::PhantomData;
use lanes::aes::{Block, Forward, Keyed};
use masking::{Field, Type0};
use mode::Secret;
use pae::internal::MAX_STRINGS;

/// Deterministic encryption with no nonce and no associated data. It shows only whether two messages were equal.
#[derive(Clone)]
pub struct Dae<C, F: Field = Type0>(Secret<Synthetic<C, F, false>>);

/// Deterministic encryption with associated data, and a nonce of any size, even 0. A repeated nonce shows only whether
/// two inputs were equal.
#[derive(Clone)]
pub struct Daead<C, NonceSize: ArraySize = U16, F: Field = Type0>(
    Secret<Synthetic<C, F, true>>,
    PhantomData<fn() -> NonceSize>,
);

mode::aes_aliases!(Dae: Aes128Dae, Aes192Dae, Aes256Dae);
mode::aes_aliases!(Daead: Aes128Daead, Aes192Daead, Aes256Daead);

impl<C: Forward, F: Field> Dae<C, F> {
    #[inline]
    fn with_parts(cipher: Keyed<C>, fstr: Block) -> Self {
        Self(Secret::new(Synthetic::new(cipher, fstr)))
    }
}

impl<C, F: Field> AeadCore for Dae<C, F> {
    type NonceSize = U0;
    type TagSize = U16;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

pae::constructors!(impl[C, F] Dae<C, F>);
mode::aead_traits!(impl[C: Forward, F: Field] Dae<C, F> as Synthetic<C, F, false>);
mode::start_in_pieces!(impl[C: Forward, F: Field] Dae<C, F>);
mode::opaque!(impl[C, F: Field] Dae<C, F>, named "Dae", wraps C);

impl<C: Forward, N: ArraySize, F: Field> Daead<C, N, F> {
    #[inline]
    fn with_parts(cipher: Keyed<C>, fstr: Block) -> Self {
        Self(Secret::new(Synthetic::new(cipher, fstr)), PhantomData)
    }

    fn start_with_headers(&self, nonce: &[u8], headers: &[&[u8]]) -> State {
        self.0.start_with_headers(nonce, headers)
    }

    // The message takes one string, and a nonce another.
    mode::with_headers!(Synthetic<C, F, true>, at most MAX_STRINGS - 1 - N::USIZE.min(1), "252, or 253 with no nonce");
}

impl<C, N: ArraySize, F: Field> AeadCore for Daead<C, N, F> {
    type NonceSize = N;
    type TagSize = U16;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

pae::constructors!(impl[C, F, N: ArraySize] Daead<C, N, F>);
mode::aead_traits!(impl[C: Forward, N: ArraySize, F: Field] Daead<C, N, F> as Synthetic<C, F, true>);
mode::start_in_pieces!(impl[C: Forward, N: ArraySize, F: Field] Daead<C, N, F>);
mode::opaque!(impl[C, N: ArraySize, F: Field] Daead<C, N, F>, named "Daead", wraps C);
