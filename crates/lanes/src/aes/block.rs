//! One block, in a vector register where there are any.

use crate::bytes::{load_short, store_short};
use core::{
    mem::transmute,
    ops::{BitXor, BitXorAssign},
};

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(super) type Register = core::arch::x86_64::__m128i;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
pub(super) type Register = core::arch::aarch64::uint8x16_t;
#[cfg(not(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little")
)))]
pub(super) type Register = u128;

/// Sixteen bytes.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Block(pub(super) Register);

impl Block {
    /// All zeros.
    pub const ZERO: Self = Self::new([0; 16]);

    /// The block with these bytes.
    #[inline(always)]
    #[allow(unnecessary_transmutes, reason = "the register is an integer on some targets only")]
    pub const fn new(bytes: [u8; 16]) -> Self {
        // SAFETY: both types are 16 bytes of plain data.
        Self(unsafe { transmute::<[u8; 16], Register>(bytes) })
    }

    /// Its bytes.
    #[inline(always)]
    pub const fn bytes(self) -> [u8; 16] {
        // SAFETY: both types are 16 bytes of plain data.
        unsafe { transmute::<Self, [u8; 16]>(self) }
    }

    /// From a little-endian integer.
    #[inline(always)]
    pub const fn from_le(value: u128) -> Self {
        Self::new(value.to_le_bytes())
    }

    /// As a little-endian integer.
    #[inline(always)]
    pub const fn le(self) -> u128 {
        u128::from_le_bytes(self.bytes())
    }

    /// From a big-endian integer.
    #[inline(always)]
    pub const fn from_be(value: u128) -> Self {
        Self::new(value.to_be_bytes())
    }

    /// As a big-endian integer.
    #[inline(always)]
    pub const fn be(self) -> u128 {
        u128::from_be_bytes(self.bytes())
    }

    /// Up to 16 bytes, then zeros.
    #[inline(always)]
    pub fn filled(bytes: &[u8]) -> Self {
        bytes.first_chunk().map_or_else(
            #[inline(always)]
            || Self::from_le(load_short(bytes)),
            #[inline(always)]
            |whole| Self::new(*whole),
        )
    }

    /// The padding that follows `len` bytes, at most 16: 0x80 and zeros, if there is room.
    #[inline(always)]
    pub fn padding(len: usize) -> Self {
        const TRACK: [u8; 32] = {
            let mut track = [0; 32];
            track[16] = 0x80;
            track
        };
        Self::filled(&TRACK[16 - len.min(16)..][..16])
    }

    /// pad(`bytes`, 16).
    #[inline(always)]
    pub fn padded(bytes: &[u8]) -> Self {
        Self::filled(bytes) ^ Self::padding(bytes.len())
    }

    /// Its first `len` bytes, then zeros.
    #[inline(always)]
    pub fn truncated(self, len: usize) -> Self {
        const EDGE: [[u8; 16]; 2] = [[0xff; 16], [0; 16]];
        let (mut bytes, edge) = (self.bytes(), &EDGE.as_flattened()[16 - len.min(16)..][..16]);
        for index in 0..16 {
            bytes[index] &= edge[index];
        }
        Self::new(bytes)
    }

    /// Writes as many of its first bytes as `bytes` has room for.
    #[inline(always)]
    pub fn write(self, bytes: &mut [u8]) {
        match bytes.first_chunk_mut() {
            Some(whole) => *whole = self.bytes(),
            None => store_short(self.le(), bytes),
        }
    }
}

impl From<[u8; 16]> for Block {
    #[inline(always)]
    fn from(bytes: [u8; 16]) -> Self {
        Self::new(bytes)
    }
}

impl Default for Block {
    #[inline(always)]
    fn default() -> Self {
        Self::ZERO
    }
}

impl BitXor for Block {
    type Output = Self;

    #[inline(always)]
    #[allow(unreachable_code, reason = "the last line serves the other targets")]
    fn bitxor(self, other: Self) -> Self {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        // SAFETY: the target has SSE2.
        return Self(unsafe { core::arch::x86_64::_mm_xor_si128(self.0, other.0) });
        #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
        // SAFETY: the target has NEON.
        return Self(unsafe { core::arch::aarch64::veorq_u8(self.0, other.0) });
        Self::new((u128::from_ne_bytes(self.bytes()) ^ u128::from_ne_bytes(other.bytes())).to_ne_bytes())
    }
}

impl BitXorAssign for Block {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}
