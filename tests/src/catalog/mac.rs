//! A MAC with its type erased.

use crate::catalog::{Entry, instance, residue::is_wiped};
use digest::{FixedOutputReset, Mac, common::KeySizeUser};
use std::fmt::Debug;
use zeroize::ZeroizeOnDrop;

/// A keyed MAC.
pub trait Authenticator: Debug + Send + Sync {
    /// Takes a piece.
    fn update(&mut self, piece: &[u8]);
    /// Writes the tag, and resets.
    fn finish(&mut self, tag: &mut [u8]);
    /// Forgets the input.
    fn reset(&mut self);
    /// Whether `tag` is right for the input so far.
    fn verifies(&self, tag: &[u8]) -> bool;
    /// Whether a clone is all zeros after drop.
    fn wipes(&self) -> bool;
}

impl<M: Mac + FixedOutputReset + Clone + Debug + Send + Sync + ZeroizeOnDrop> Authenticator for M {
    fn update(&mut self, piece: &[u8]) {
        Mac::update(self, piece);
    }

    fn finish(&mut self, tag: &mut [u8]) {
        tag.copy_from_slice(&self.finalize_fixed_reset());
    }

    fn reset(&mut self) {
        Mac::reset(self);
    }

    fn verifies(&self, tag: &[u8]) -> bool {
        self.clone().verify_slice(tag).is_ok()
    }

    fn wipes(&self) -> bool {
        is_wiped(self.clone())
    }
}

pub fn entry<M: Authenticator + Mac + KeySizeUser + 'static>(
    (name, description, backend): (&'static str, &str, fn() -> &'static str),
    new: fn(&[u8], Option<&[u8]>) -> M,
) -> Entry<dyn Authenticator> {
    Entry {
        name,
        instance: instance(description, M::key_size(), M::output_size()),
        nonce_len: 0,
        max_message: u64::MAX,
        max_header: 0,
        backend,
        new: Box::new(move |key, fstr| Box::new(new(key, fstr))),
    }
}
