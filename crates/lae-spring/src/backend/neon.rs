//! NEON with PMULL: one lane. This file is compiled only where NEON is part of the target.

use super::{Lane, Simd, TableLine, Vector};
use core::{
    arch::aarch64::*,
    mem::transmute,
    ops::{BitAnd, BitXor},
};
use cpu::NeonClmul;

/// Made only from a proof of PMULL.
#[derive(Clone, Copy)]
pub struct Neon(int16x8_t);

/// The register as the types that other instructions take, which costs nothing.
impl Neon {
    #[inline(always)]
    fn bytes(self) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { vreinterpretq_u8_s16(self.0) }
    }

    #[inline(always)]
    fn from_bytes(bytes: uint8x16_t) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vreinterpretq_s16_u8(bytes) })
    }

    /// Exchanges the halves.
    #[inline(always)]
    fn turn(self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vextq_s16::<4>(self.0, self.0) })
    }

    /// The carry-less product of the upper halves.
    #[inline(always)]
    fn upper_product(self, other: Self) -> Self {
        // SAFETY: `self` proves PMULL.
        Self(unsafe {
            vreinterpretq_s16_p128(vmull_high_p64(
                vreinterpretq_p64_s16(self.0),
                vreinterpretq_p64_s16(other.0),
            ))
        })
    }
}

impl BitXor for Neon {
    type Output = Self;
    binary!(bitxor = veorq_s16);
}

impl BitAnd for Neon {
    type Output = Self;
    binary!(bitand = vandq_s16);
}

impl Vector for Neon {
    const LANES: usize = 1;
    type Choice = Self;

    binary!(add = vaddq_s16, sub = vsubq_s16, mul_low = vmulq_s16);

    #[inline(always)]
    fn add_bytes(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self::from_bytes(unsafe { vaddq_u8(self.bytes(), other.bytes()) })
    }

    #[inline(always)]
    fn mul_high(self, other: Self) -> Self {
        // The doubled product saturates only for -2^15 squared, and one factor is always small.
        // SAFETY: the target has NEON.
        Self(unsafe { vqdmulhq_s16(self.0, other.0) }).shift_words(-1)
    }

    #[inline(always)]
    fn has_bit(self, bit: Self) -> Self {
        // SAFETY: the target has NEON.
        Self::from_bytes(unsafe { vtstq_u8(self.bytes(), bit.bytes()) })
    }

    #[inline(always)]
    fn shift_words(self, bits: i32) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vshlq_s16(self.0, vdupq_n_s16(bits as i16)) })
    }

    #[inline(always)]
    fn shift_halves(self, bits: i32) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe {
            vreinterpretq_s16_u64(vshlq_u64(vreinterpretq_u64_s16(self.0), vdupq_n_s64(bits.into())))
        })
    }

    #[inline(always)]
    fn look_up(self, indices: Self) -> Self {
        // SAFETY: the target has NEON.
        Self::from_bytes(unsafe { vqtbl1q_u8(self.bytes(), indices.bytes()) })
    }

    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        // SAFETY: the target has NEON.
        unsafe { [Self(vzip1q_s16(self.0, other.0)), Self(vzip2q_s16(self.0, other.0))] }
    }

    /// With X^128 = 1, the top product wraps onto the bottom one, and the middle ones turn by half a lane.
    #[inline(always)]
    fn cyclic_product(self, other: Self) -> Self {
        let outer = self.upper_product(other) ^ self.turn().upper_product(other.turn());
        let middle = self.upper_product(other.turn()) ^ self.turn().upper_product(other);
        outer ^ middle.turn()
    }

    #[inline(always)]
    fn swap_lanes(self, _: usize) -> Self {
        self
    }

    #[inline(always)]
    fn to_line(self) -> TableLine {
        // SAFETY: both types are 16 bytes of plain data.
        TableLine([unsafe { transmute::<Self, Lane>(self) }; _])
    }
}

impl Simd for NeonClmul {
    type Vector = Neon;
    type Narrow = Self;

    #[inline(always)]
    fn splat(self, lane: &Lane) -> Neon {
        // SAFETY: both types are 16 bytes of plain data, and `self` is the proof.
        unsafe { transmute::<Lane, Neon>(*lane) }
    }

    #[inline(always)]
    fn load(self, lanes: &[Lane], first: usize) -> Neon {
        self.splat(&lanes[first])
    }

    #[inline(always)]
    fn words(self, word: i16) -> Neon {
        // SAFETY: the target has NEON.
        Neon(unsafe { vdupq_n_s16(word) })
    }
}
