//! Two blocks at a time. This file is compiled only where NEON is part of the target, which makes its intrinsics safe.

use super::{Lanes, Row};
use crate::blake2b::MixWord;
use core::{arch::aarch64::*, mem::transmute, ops::BitXor};
use cpu::Neon;

#[derive(Clone, Copy)]
pub struct Pair(uint64x2_t);

impl Pair {
    /// Left for a positive count, and right for a negative one.
    #[inline(always)]
    fn shift(self, bits: i64) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(bits)) })
    }

    #[inline(always)]
    fn straddle(self, next: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vextq_u64::<1>(self.0, next.0) })
    }

    #[inline(always)]
    fn transpose(self, other: Self) -> [Self; 2] {
        // SAFETY: the target has NEON.
        unsafe { [Self(vzip1q_u64(self.0, other.0)), Self(vzip2q_u64(self.0, other.0))] }
    }
}

impl BitXor for Pair {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { veorq_u64(self.0, other.0) })
    }
}

impl MixWord for Pair {
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vaddq_u64(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vsubq_u64(self.0, other.0) })
    }

    #[inline(always)]
    fn rotr(self, bits: u32) -> Self {
        if !bits.is_multiple_of(8) {
            return self.shift(-i64::from(bits)).add(self.shift(64 - i64::from(bits)));
        }
        let low = 0x0706_0504_0302_0100_u64.rotate_right(bits);
        // SAFETY: the target has NEON.
        Self(unsafe {
            let order = vcombine_u8(vcreate_u8(low), vcreate_u8(low + 0x0808_0808_0808_0808));
            vreinterpretq_u64_u8(vqtbl1q_u8(vreinterpretq_u8_u64(self.0), order))
        })
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct NeonRow(Pair, Pair);

impl BitXor for NeonRow {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0, self.1 ^ other.1)
    }
}

impl MixWord for NeonRow {
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0.add(other.0), self.1.add(other.1))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.sub(other.0), self.1.sub(other.1))
    }

    #[inline(always)]
    fn rotr(self, bits: u32) -> Self {
        Self(self.0.rotr(bits), self.1.rotr(bits))
    }
}

impl Row for NeonRow {
    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(self.0.shift(bits.into()), self.1.shift(bits.into()))
    }

    #[inline(always)]
    fn window(self, next: Self, start: usize) -> Self {
        match start {
            1 => Self(self.0.straddle(self.1), self.1.straddle(next.0)),
            2 => Self(self.1, next.0),
            _ => Self(self.1.straddle(next.0), next.0.straddle(next.1)),
        }
    }

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        // SAFETY: both types are 32 bytes of plain data.
        unsafe { transmute(self) }
    }

    #[inline(always)]
    fn bytes(self) -> [u8; 32] {
        // SAFETY: both types are 32 bytes of plain data.
        unsafe { transmute(self) }
    }
}

impl Lanes<2> for Neon {
    type Slice = Pair;
    type Row = NeonRow;

    #[inline(always)]
    fn row(self, words: [u64; 4]) -> NeonRow {
        // SAFETY: both types are 32 bytes of plain data.
        unsafe { transmute(words) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; 32]) -> NeonRow {
        // SAFETY: both types are 32 bytes of plain data.
        unsafe { transmute(*bytes) }
    }

    #[inline(always)]
    fn slice(self, words: [u64; 2]) -> Pair {
        // SAFETY: both types are 16 bytes of plain data.
        unsafe { transmute(words) }
    }

    #[inline(always)]
    fn rows_to_slices(self, [first, second]: [NeonRow; 2]) -> [Pair; 4] {
        let [a, b] = first.0.transpose(second.0);
        let [c, d] = first.1.transpose(second.1);
        [a, b, c, d]
    }

    #[inline(always)]
    fn slices_to_rows(self, [a, b, c, d]: [Pair; 4]) -> [NeonRow; 2] {
        let low = a.transpose(b);
        let high = c.transpose(d);
        [NeonRow(low[0], high[0]), NeonRow(low[1], high[1])]
    }
}
