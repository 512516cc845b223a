//! The ARMv8 cryptography extension.

use super::vector::{Vector, repeat};
use crate::Block;
use core::{
    arch::aarch64::*,
    ops::{BitAnd, BitXor},
};
use cpu::{ArmAes, bytes::array_at_mut};

/// One block. Made only from an [`ArmAes`], which proves AES and PMULL.
#[derive(Clone, Copy)]
pub struct Neon(uint8x16_t);

impl BitXor for Neon {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self((self.first() ^ other.first()).0)
    }
}

impl BitAnd for Neon {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self((self.first() & other.first()).0)
    }
}

impl Neon {
    /// Up for a positive count, and down for a negative one. A count of 64 gives zero.
    #[inline(always)]
    fn shift_halves(self, bits: i64) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vreinterpretq_u8_u64(vshlq_u64(vreinterpretq_u64_u8(self.0), vdupq_n_s64(bits))) })
    }
}

impl Vector for Neon {
    type Token = ArmAes;
    type Narrow = Self;

    const BLOCKS: usize = 1;
    const HAS_32_REGISTERS: bool = true;
    const KEY_FIRST: bool = true;

    #[inline(always)]
    fn splat(_: ArmAes, block: Block) -> Self {
        Self(block.0)
    }

    #[inline(always)]
    fn load(token: ArmAes, bytes: &[u8], offset: usize) -> Self {
        Self::splat(token, Block::at(bytes, offset))
    }

    #[inline(always)]
    fn load_part(token: ArmAes, blocks: &[u8]) -> Self {
        Self::load(token, blocks, 0)
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8], offset: usize) {
        *array_at_mut(bytes, offset) = self.first().bytes();
    }

    #[inline(always)]
    fn store_part(self, blocks: &mut [u8]) {
        self.store(blocks, 0);
    }

    #[inline(always)]
    fn first(self) -> Block {
        Block(self.0)
    }

    #[inline(always)]
    fn fold(self) -> Block {
        self.first()
    }

    #[inline(always)]
    fn middle_round<const DECRYPTS: bool>(self, key: Self) -> Self {
        // SAFETY: `self` proves AES.
        Self(unsafe {
            if DECRYPTS {
                vaesimcq_u8(vaesdq_u8(self.0, key.0))
            } else {
                vaesmcq_u8(vaeseq_u8(self.0, key.0))
            }
        })
    }

    #[inline(always)]
    fn last_round<const DECRYPTS: bool>(self, previous_key: Self, key: Self) -> Self {
        // SAFETY: `self` proves AES.
        let state = unsafe {
            if DECRYPTS { vaesdq_u8(self.0, previous_key.0) } else { vaeseq_u8(self.0, previous_key.0) }
        };
        Self(state) ^ key
    }

    #[inline(always)]
    fn inverse_mix_columns(_: ArmAes, block: Block) -> Block {
        // SAFETY: the token proves AES.
        Block(unsafe { vaesimcq_u8(block.0) })
    }

    #[inline(always)]
    fn shuffle(self, indices: Block) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vqtbl1q_u8(self.0, indices.0) })
    }

    #[inline(always)]
    fn shift_halves_up(self, bits: u32) -> Self {
        self.shift_halves(bits.into())
    }

    #[inline(always)]
    fn shift_halves_down(self, bits: u32) -> Self {
        self.shift_halves(-i64::from(bits))
    }

    #[inline(always)]
    fn times_lower_half(self, factor: u64) -> Self {
        // SAFETY: `self` proves PMULL.
        Self(unsafe {
            vreinterpretq_u8_p128(vmull_p64(vgetq_lane_p64::<0>(vreinterpretq_p64_u8(self.0)), factor))
        })
    }

    #[inline(always)]
    fn times_upper_half(self, factor: u64) -> Self {
        // SAFETY: `self` proves PMULL.
        Self(unsafe {
            vreinterpretq_u8_p128(vmull_high_p64(vreinterpretq_p64_u8(self.0), vdupq_n_p64(factor)))
        })
    }

    #[inline(always)]
    fn double_words(self, word_bits: u32) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe {
            match word_bits {
                8 => vshlq_n_u8::<1>(self.0),
                16 => vreinterpretq_u8_u16(vshlq_n_u16::<1>(vreinterpretq_u16_u8(self.0))),
                32 => vreinterpretq_u8_u32(vshlq_n_u32::<1>(vreinterpretq_u32_u8(self.0))),
                _ => vreinterpretq_u8_u64(vshlq_n_u64::<1>(vreinterpretq_u64_u8(self.0))),
            }
        })
    }

    #[inline(always)]
    fn where_top_bit(self, word_bits: u32, value: u64) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe {
            let negative = match word_bits {
                8 => vcltzq_s8(vreinterpretq_s8_u8(self.0)),
                16 => vreinterpretq_u8_u16(vcltzq_s16(vreinterpretq_s16_u8(self.0))),
                32 => vreinterpretq_u8_u32(vcltzq_s32(vreinterpretq_s32_u8(self.0))),
                _ => vreinterpretq_u8_u64(vcltzq_s64(vreinterpretq_s64_u8(self.0))),
            };
            vandq_u8(negative, vreinterpretq_u8_u64(vdupq_n_u64(repeat(word_bits, value))))
        })
    }
}
