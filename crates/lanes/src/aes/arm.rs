//! The ARMv8 cryptography extension.

use super::{
    Block, Vector,
    fused::{Hardware, Rounds, Splat},
    repeat,
};
use crate::cpu::ArmAes;
use core::{
    arch::aarch64::*,
    ops::{BitAnd, BitXor},
};

/// Made only from a proof of AES and PMULL.
#[derive(Clone, Copy)]
pub struct Quad(uint8x16_t);

impl BitXor for Quad {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self((Block(self.0) ^ Block(other.0)).0)
    }
}

impl BitAnd for Quad {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vandq_u8(self.0, other.0) })
    }
}

impl Vector for Quad {
    const BLOCKS: usize = 1;

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        self.first().write(&mut bytes[..16]);
    }

    #[inline(always)]
    fn store_part(self, blocks: &mut [u8]) {
        self.store(blocks);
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
    fn round(self, key: Self) -> Self {
        self.middle_round::<false>(Self(Block::ZERO.0)) ^ key
    }

    #[inline(always)]
    fn shift_bytes(self, count: i32) -> Self {
        const PLACES: Block = Block::new([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        // SAFETY: the target has NEON. An index out of range gives zero.
        Self(unsafe { vqtbl1q_u8(self.0, vsubq_u8(PLACES.0, vdupq_n_u8(count as u8))) })
    }

    #[inline(always)]
    fn shift_halves(self, bits: i32) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe {
            vreinterpretq_u8_u64(vshlq_u64(vreinterpretq_u64_u8(self.0), vdupq_n_s64(bits.into())))
        })
    }

    #[inline(always)]
    fn carryless<const UPPER: bool>(self, factor: u64) -> Self {
        // SAFETY: `self` proves PMULL.
        Self(unsafe {
            let halves = vreinterpretq_p64_u8(self.0);
            vreinterpretq_u8_p128(if UPPER {
                vmull_high_p64(halves, vdupq_n_p64(factor))
            } else {
                vmull_p64(vgetq_lane_p64::<0>(halves), factor)
            })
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

impl Rounds for Quad {
    const KEY_FIRST: bool = true;

    #[inline(always)]
    fn shuffle(self, indices: Block) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vqtbl1q_u8(self.0, indices.0) })
    }

    #[inline(always)]
    fn middle_round<const INVERSE: bool>(self, key: Self) -> Self {
        // SAFETY: `self` proves AES.
        Self(unsafe {
            if INVERSE { vaesimcq_u8(vaesdq_u8(self.0, key.0)) } else { vaesmcq_u8(vaeseq_u8(self.0, key.0)) }
        })
    }

    #[inline(always)]
    fn last_round<const INVERSE: bool>(self, previous_key: Self, key: Self) -> Self {
        // SAFETY: `self` proves AES.
        let state = unsafe {
            if INVERSE { vaesdq_u8(self.0, previous_key.0) } else { vaeseq_u8(self.0, previous_key.0) }
        };
        Self(state) ^ key
    }
}

impl Splat<Quad> for ArmAes {
    #[inline(always)]
    fn splat(self, block: Block) -> Quad {
        Quad(block.0)
    }
}

impl Hardware for ArmAes {
    type Wide = Quad;
    type Narrow = Quad;

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Quad {
        self.splat(Block::filled(&bytes[..16]))
    }

    #[inline(always)]
    fn load_part(self, blocks: &[u8]) -> Quad {
        self.load(blocks)
    }

    #[inline(always)]
    fn inverse_mix_columns(self, block: Block) -> Block {
        // SAFETY: `self` proves AES.
        Block(unsafe { vaesimcq_u8(block.0) })
    }
}
