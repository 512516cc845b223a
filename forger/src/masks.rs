//! The masks' arithmetic (`docs/spec/masking.md`), which is the crate `masking`'s own.
//!
//! The search runs it too, on a random sample of each secret. So two masks are equal there when they are equal for
//! every key, and otherwise only by a chance of about 2^-127.

use crate::bits::Bits;
use masking::{Be127, Be128, Be256, Be512, Double, Lfsr1024x64};
use std::{array, ops::BitXor};

/// A secret, or a value computed from secrets and public numbers alone.
#[derive(Clone, Copy)]
pub struct Mask(pub Bits);

impl BitXor for Mask {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

/// A tower field of the PAE family.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    double: fn(u128) -> u128,
    halve: fn(u128) -> u128,
}

impl Field {
    /// The five fields of the specification, with their names.
    pub const NAMED: [(&str, Self); 5] = [
        ("Type0", Self::of::<masking::Type0>()),
        ("Type1", Self::of::<masking::Type1>()),
        ("Type2", Self::of::<masking::Type2>()),
        ("Type3", Self::of::<masking::Type3>()),
        ("Type4", Self::of::<masking::Type4>()),
    ];

    /// The primitive field of `docs/spec/errata.md`, which the PAE paper allows.
    pub const WEAK: Self = Self::of::<masking::hazmat::Tower<1, 1, 0x2499404a0792d7fade9aa14bf4bf71b4>>();

    pub(crate) const fn of<F: masking::Field>() -> Self {
        Self { double: F::double, halve: F::halve }
    }
}

impl Mask {
    pub fn new(bytes: &[u8]) -> Self {
        Self(Bits::new(bytes))
    }

    pub fn psi(self, field: Field) -> Self {
        Self::new(&(field.double)(u128::from_le_bytes(self.0.array())).to_le_bytes())
    }

    pub fn psi_inverse(self, field: Field) -> Self {
        Self::new(&(field.halve)(u128::from_le_bytes(self.0.array())).to_le_bytes())
    }

    pub fn phi(self) -> Self {
        self.through_lfsr(Lfsr1024x64::step)
    }

    pub fn beta(self) -> Self {
        self.through_lfsr(Lfsr1024x64::beta)
    }

    pub fn gamma(self) -> Self {
        self.through_lfsr(Lfsr1024x64::gamma)
    }

    fn through_lfsr(self, map: fn(Lfsr1024x64) -> Lfsr1024x64) -> Self {
        let words = array::from_fn(|index| u64::from_le_bytes(self.0.bytes().as_chunks().0[index]));
        Self::new(map(Lfsr1024x64::from_words(words)).words().map(u64::to_le_bytes).as_flattened())
    }

    /// `factor`·X, in the big-endian field of `width` bits.
    pub fn times(self, factor: u64, width: usize) -> Self {
        match width {
            127 => {
                // A block's spare bit is its last, and an element's is its first.
                let element = Be127::from_bytes((u128::from_be_bytes(self.0.array()) >> 1).to_be_bytes());
                Self::new(&(u128::from_be_bytes(*element.times(factor).bytes()) << 1).to_be_bytes())
            }
            128 => Self::new(Be128::from_bytes(self.0.array()).times(factor).bytes()),
            256 => Self::new(Be256::from_bytes(self.0.array()).times(factor).bytes()),
            512 => Self::new(Be512::from_bytes(self.0.array()).times(factor).bytes()),
            _ => unreachable!("no mode doubles in a field of {width} bits"),
        }
    }
}
