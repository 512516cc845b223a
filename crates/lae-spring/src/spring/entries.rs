//! The entries: every way from the modes into SPRING's vector code. None is generic, so they are compiled here, once.

use super::{CounterKey, Key, Prefix};
use crate::backend::Lane;

impl Key {
    /// Spr(`input`), which may be secret.
    pub fn evaluate(&self, input: u128) -> u128 {
        with_simd!(self.backend, |simd| self.evaluate_one(simd, input))
    }

    /// Replaces each input with its output. They share the transform, a lane each.
    pub fn evaluate_each(&self, blocks: &mut [u128]) {
        with_simd!(self.backend, |simd| self.evaluate_in_lanes(simd, blocks));
    }
}

impl CounterKey {
    /// `nonce` has the nonce at its top, and zeros in its low 32 bits.
    pub fn prefix(&self, nonce: u128) -> Prefix {
        Prefix(with_simd!(self.key.backend, |simd| self.key.product(simd, nonce).store()))
    }

    /// The outputs, as little-endian integers, for i = `first` on, all under 2^32.
    pub fn evaluate(&self, prefix: &Prefix, first: u64, outputs: &mut [Lane]) {
        with_simd!(self.key.backend, |simd| self.evaluate_groups(simd, prefix, first, outputs));
    }
}
