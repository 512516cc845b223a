//! The public types: thin generic shells around a key of `key.rs`.

use crate::key::{DaeKey, DaeadKey, Staged};
use aead::{
    AeadCore, TagPosition,
    array::ArraySize,
    consts::{U0, U16},
};
use aes_kernels::{Block, Forward, Keyed};
use core::marker::PhantomData;
use masking::{Field, Type0};
use mode::SecretKey;
use pauth::MAX_STRINGS;

/// Deterministic encryption with no nonce and no associated data. It shows only whether two messages were equal.
#[derive(Clone)]
pub struct Dae<C, F: Field = Type0>(SecretKey<DaeKey<C, F>>);

/// Deterministic encryption with associated data, and a nonce of any size, even 0. A repeated nonce shows only whether
/// two inputs were equal.
#[derive(Clone)]
pub struct Daead<C, NonceSize: ArraySize = U16, F: Field = Type0>(
    SecretKey<DaeadKey<C, F>>,
    PhantomData<fn() -> NonceSize>,
);

mode::aes_aliases! {
    /// The tag has 16 bytes. There is no nonce and no associated data, so equal messages give equal ciphertexts. The
    /// [crate's page](crate) has an example.
    Dae: Aes128Dae, Aes192Dae, Aes256Dae
}
mode::aes_aliases! {
    /// The nonce and the tag have 16 bytes. A nonce may repeat, which shows only whether two inputs were equal. The
    /// [crate's page](crate) has an example.
    Daead: Aes128Daead, Aes192Daead, Aes256Daead
}

impl<C: Forward, F: Field> Dae<C, F> {
    #[inline]
    fn with_parts(cipher: Keyed<C>, fstr: Block) -> Self {
        Self(SecretKey::new(DaeKey::new(cipher, fstr)))
    }
}

impl<C, F: Field> AeadCore for Dae<C, F> {
    type NonceSize = U0;
    type TagSize = U16;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

pauth::constructors!(impl[C, F] Dae<C, F>);
mode::aead_traits!(impl[C: Forward, F: Field] Dae<C, F> as DaeKey<C, F>);
mode::start_in_pieces!(impl[C: Forward, F: Field] Dae<C, F>);
mode::opaque!(impl[C, F: Field] Dae<C, F>, named "Dae", wraps C);

impl<C: Forward, N: ArraySize, F: Field> Daead<C, N, F> {
    #[inline]
    fn with_parts(cipher: Keyed<C>, fstr: Block) -> Self {
        Self(SecretKey::new(DaeadKey::new(cipher, fstr)), PhantomData)
    }

    fn start_with_headers(&self, nonce: &[u8], headers: &[&[u8]]) -> Staged {
        self.0.start_with_headers(nonce, headers)
    }

    // The message takes one string, and a nonce another.
    mode::with_headers!(DaeadKey<C, F>, at most MAX_STRINGS - 1 - N::USIZE.min(1), "252, or 253 with no nonce");
}

impl<C, N: ArraySize, F: Field> AeadCore for Daead<C, N, F> {
    type NonceSize = N;
    type TagSize = U16;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

pauth::constructors!(impl[C, F, N: ArraySize] Daead<C, N, F>);
mode::aead_traits!(impl[C: Forward, N: ArraySize, F: Field] Daead<C, N, F> as DaeadKey<C, F>);
mode::start_in_pieces!(impl[C: Forward, N: ArraySize, F: Field] Daead<C, N, F>);
mode::opaque!(impl[C, N: ArraySize, F: Field] Daead<C, N, F>, named "Daead", wraps C);
