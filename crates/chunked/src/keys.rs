//! The user's key, for one suite.

use crate::{
    root_key::RootKey,
    suite::{self, Suite},
};
use aead::{KeyInit, KeySizeUser};
use core::{fmt, marker::PhantomData};
use mode::Depth;
use zeroize::ZeroizeOnDrop;

/// A key that seals any number of messages, each under a key of its own.
///
/// It must be uniformly random, as from `Key::<Self>::generate()`, and never a password.
pub struct Chunked<S: Suite> {
    pub(crate) root: RootKey,
    suite: PhantomData<fn() -> S>,
}

impl<S: Suite> KeySizeUser for Chunked<S> {
    type KeySize = <S::Aead as KeySizeUser>::KeySize;
}

impl<S: Suite> KeyInit for Chunked<S> {
    mode::key_init!(depth: Depth::Deep, |key| {
        const { suite::assert_valid::<S>() };
        Self { root: RootKey::new(key), suite: PhantomData }
    });
}

#[cfg(feature = "alloc")]
impl<S: Suite> Chunked<S> {
    /// Makes a key on the heap, where moving its owner makes no copy of it.
    pub(crate) fn boxed(make: impl FnOnce() -> Self) -> alloc::boxed::Box<Self> {
        mode::without_residue(Depth::Deep, || make().into())
    }
}

impl<S: Suite> Clone for Chunked<S> {
    fn clone(&self) -> Self {
        Self { root: self.root.clone(), suite: PhantomData }
    }
}

impl<S: Suite> fmt::Debug for Chunked<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chunked").field("suite", &S::NAME).finish_non_exhaustive()
    }
}

impl<S: Suite> ZeroizeOnDrop for Chunked<S> {}
