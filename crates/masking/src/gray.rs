//! Gray masks: gray(i)·X, where neighbours differ by one table entry.

use crate::Double;
use zeroize::ZeroizeOnDrop;

/// The reflected binary code of `index`.
#[inline]
pub const fn gray(index: u64) -> u64 {
    index ^ index >> 1
}

/// The masks gray(i)·X of one secret X.
#[derive(Clone, Debug)]
pub struct Gray<T: Double> {
    doublings: [T; 64],
}

impl<T: Double> Gray<T> {
    /// Tabulates the doublings of `x`.
    #[inline]
    pub fn new(mut x: T) -> Self {
        let mut doublings = [T::default(); 64];
        for entry in &mut doublings {
            *entry = x;
            x = x.double();
        }
        Self { doublings }
    }

    /// The mask at `index`, directly.
    #[inline]
    pub fn at(&self, index: u64) -> T {
        let (mut mask, mut bits) = (T::default(), gray(index));
        while bits != 0 {
            mask = mask ^ *self.difference(bits);
            bits &= bits - 1;
        }
        mask
    }

    /// The XOR of the masks at `index - 1` and `index`. The code is cyclic, so 0 follows `u64::MAX`.
    #[inline]
    pub fn difference(&self, index: u64) -> &T {
        &self.doublings[(index | 1 << 63).trailing_zeros() as usize]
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
