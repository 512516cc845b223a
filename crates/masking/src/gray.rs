//! Gray masks: gray(i)·X, where neighbours differ by one table entry.
//!
//! This follows "Big-endian doubling and Gray masks" in the specification.

use crate::{Double, polynomial::exponents};
use zeroize::ZeroizeOnDrop;

/// The bits of an index, each with its entry in the table.
const INDEX_BITS: usize = u64::BITS as usize;

/// The reflected binary code of `index`.
#[inline]
pub const fn gray(index: u64) -> u64 {
    index ^ (index >> 1)
}

/// The masks gray(i)·X of one secret X.
#[derive(Clone, Debug)]
pub struct Gray<T: Double> {
    /// Entry i is 2^i·X.
    doublings: [T; INDEX_BITS],
}

impl<T: Double> Gray<T> {
    /// Tabulates the doublings of `x`.
    #[inline]
    pub fn new(mut x: T) -> Self {
        let mut doublings = [T::default(); INDEX_BITS];
        for entry in &mut doublings {
            *entry = x;
            x = x.double();
        }
        Self { doublings }
    }

    /// The mask at `index`, directly.
    #[inline]
    pub fn at(&self, index: u64) -> T {
        let mut mask = T::default();
        for bit in exponents(gray(index)) {
            mask = mask ^ self.doublings[bit];
        }
        mask
    }

    /// The XOR of the masks at `index - 1` and `index`. The code is cyclic, so 0 follows `u64::MAX`.
    #[inline]
    pub fn difference(&self, index: u64) -> &T {
        // The codes differ in the index's lowest set bit. Index 0 has none, and there they differ in the top bit.
        const TOP_BIT: u64 = 1 << (INDEX_BITS - 1);
        let changed_bit = (index | TOP_BIT).trailing_zeros();
        &self.doublings[changed_bit as usize]
    }

    /// The masks from `index + 1` on, in sequence.
    #[inline]
    pub fn after(&self, index: u64) -> GraySequence<'_, T> {
        GraySequence { table: self, index, mask: self.at(index) }
    }
}

impl<T: Double> Drop for Gray<T> {
    #[inline]
    fn drop(&mut self) {
        // A plain fill behind a barrier compiles to wide stores, where volatile ones would not.
        self.doublings.fill(T::default());
        zeroize::optimization_barrier(&self.doublings);
    }
}

impl<T: Double> ZeroizeOnDrop for Gray<T> {}

/// Gray masks in sequence, from [`Gray::after`]. It ends after index `u64::MAX`.
#[derive(Clone, Debug)]
pub struct GraySequence<'a, T: Double> {
    table: &'a Gray<T>,
    index: u64,
    mask: T,
}

impl<T: Double> Iterator for GraySequence<'_, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.index = self.index.checked_add(1)?;
        self.mask = self.mask ^ *self.table.difference(self.index);
        Some(self.mask)
    }
}

impl<T: Double> Drop for GraySequence<'_, T> {
    #[inline]
    fn drop(&mut self) {
        zeroize::Zeroize::zeroize(&mut self.mask);
    }
}

impl<T: Double> ZeroizeOnDrop for GraySequence<'_, T> {}
