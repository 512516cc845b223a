//! Doubling in binary fields whose elements are big-endian integers.

use crate::sealed::Sealed;
use core::{fmt, ops::BitXor};
use zeroize::DefaultIsZeroes;

/// An element of GF(2^`BITS`) modulo x^`BITS` + `LOW`, as a big-endian integer of `BYTES` bytes.
///
/// Its methods exist for the four aliases only.
#[derive(Clone, Copy)]
pub struct BigEndian<const BYTES: usize, const BITS: usize, const LOW: u128>([u8; BYTES]);

/// GF(2^127) modulo x^127 + x^126 + 1, in the low bits of a 128-bit integer.
pub type Be127 = BigEndian<16, 127, { 1 << 126 | 1 }>;
/// GF(2^128) modulo x^128 + x^7 + x^2 + x + 1.
pub type Be128 = BigEndian<16, 128, 0x87>;
/// GF(2^256) modulo x^256 + x^10 + x^5 + x^2 + 1.
pub type Be256 = BigEndian<32, 256, 0x425>;
/// GF(2^512) modulo x^512 + x^8 + x^5 + x^2 + 1.
pub type Be512 = BigEndian<64, 512, 0x125>;

impl Sealed for Be127 {}
impl Sealed for Be128 {}
impl Sealed for Be256 {}
impl Sealed for Be512 {}

/// A field with doubling: [`Be127`], [`Be128`], [`Be256`] or [`Be512`].
pub trait Double: Sealed + DefaultIsZeroes + BitXor<Output = Self> {
    /// The product with x.
    #[must_use]
    fn double(self) -> Self;

    /// The product with the polynomial whose coefficients are the bits of `factor`, which is public.
    #[must_use]
    #[inline(always)]
    fn times(mut self, mut factor: u64) -> Self {
        let mut product = Self::default();
        while factor != 0 {
            if factor & 1 == 1 {
                product = product ^ self;
            }
            self = self.double();
            factor >>= 1;
        }
        product
    }
}

impl<const BYTES: usize, const BITS: usize, const LOW: u128> BigEndian<BYTES, BITS, LOW>
where
    Self: Sealed,
{
    const SPARE_BITS: usize = 8 * BYTES - BITS;

    /// The field's polynomial without its leading term, for the vector forms in other crates.
    #[doc(hidden)]
    pub const LOW_TERMS: u128 = LOW;

    /// Reads an element. [`Be127`] ignores the first byte's top bit.
    #[inline]
    pub fn from_bytes(mut bytes: [u8; BYTES]) -> Self {
        if Self::SPARE_BITS > 0 {
            bytes[0] &= 0xff >> Self::SPARE_BITS;
        }
        Self(bytes)
    }

    /// The element's bytes.
    #[inline]
    pub fn bytes(&self) -> &[u8; BYTES] {
        &self.0
    }
}

impl<const BYTES: usize, const BITS: usize, const LOW: u128> Double for BigEndian<BYTES, BITS, LOW>
where
    Self: Sealed,
{
    #[inline]
    fn double(mut self) -> Self {
        let limbs = self.0.as_chunks_mut::<16>().0;
        let overflow = (i128::from_be_bytes(limbs[0]) << Self::SPARE_BITS >> 127) as u128;
        let mut incoming = overflow & LOW;
        for limb in limbs.iter_mut().rev() {
            let value = u128::from_be_bytes(*limb);
            *limb = ((value << 1 ^ incoming) & u128::MAX >> Self::SPARE_BITS).to_be_bytes();
            incoming = value >> 127;
        }
        self
    }
}

impl<const BYTES: usize, const BITS: usize, const LOW: u128> BitXor for BigEndian<BYTES, BITS, LOW> {
    type Output = Self;

    #[inline]
    fn bitxor(mut self, other: Self) -> Self {
        for (ours, theirs) in self.0.iter_mut().zip(other.0) {
            *ours ^= theirs;
        }
        self
    }
}

impl<const BYTES: usize, const BITS: usize, const LOW: u128> Default for BigEndian<BYTES, BITS, LOW> {
    #[inline]
    fn default() -> Self {
        Self([0; BYTES])
    }
}

impl<const BYTES: usize, const BITS: usize, const LOW: u128> DefaultIsZeroes for BigEndian<BYTES, BITS, LOW> {}

impl<const BYTES: usize, const BITS: usize, const LOW: u128> fmt::Debug for BigEndian<BYTES, BITS, LOW> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Be{BITS} {{ .. }}")
    }
}
