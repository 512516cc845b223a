//! AES-NI, VAES-256 and VAES-512.

use super::vector::{Vector, repeat};
use crate::{BLOCK_LEN, Block};
use core::{
    arch::x86_64::*,
    mem::transmute,
    ops::{BitAnd, BitXor},
};
use cpu::{
    AesNi, Vaes256, Vaes512,
    bytes::{array_at, array_at_mut},
};

/// One block. Made only from an [`AesNi`].
#[derive(Clone, Copy)]
pub struct Xmm(__m128i);

/// Two blocks. Made only from a [`Vaes256`], or as half of a [`Zmm`].
#[derive(Clone, Copy)]
pub struct Ymm(__m256i);

/// Four blocks. Made only from a [`Vaes512`].
#[derive(Clone, Copy)]
pub struct Zmm(__m512i);

/// Which halves a carry-less product takes: the first operand's lower or upper one, and the second's lower.
const LOWER_HALF: i32 = 0x00;
const UPPER_HALF: i32 = 0x01;

/// Implements [`Vector`] for a width. Most instructions differ between the widths in name alone, and each width lists
/// its names below. What differs by more is in the width's own `impl`, which this calls.
macro_rules! impl_vector {
    (
        $vector:ident {
            register: $register:ty,
            token: $token:ty,
            has_32_registers: $has_32_registers:literal,
            xor: $xor:ident,
            and: $and:ident,
            and_not: $and_not:ident,
            splat_u64: $splat_u64:ident,
            shuffle_bytes: $shuffle_bytes:ident,
            shift_up_u64: $shift_up_u64:ident,
            shift_down_u64: $shift_down_u64:ident,
            shift_down_i16: $shift_down_i16:ident,
            shift_down_i32: $shift_down_i32:ident,
            add_u8: $add_u8:ident,
            add_u16: $add_u16:ident,
            add_u32: $add_u32:ident,
            add_u64: $add_u64:ident,
            carryless_product: $carryless_product:ident,
            encrypt_round: $encrypt_round:ident,
            encrypt_last_round: $encrypt_last_round:ident,
            decrypt_round: $decrypt_round:ident,
            decrypt_last_round: $decrypt_last_round:ident,
            $($extra:item)*
        }
    ) => {
        impl BitXor for $vector {
            type Output = Self;

            #[inline(always)]
            fn bitxor(self, other: Self) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe { $xor(self.0, other.0) })
            }
        }

        impl BitAnd for $vector {
            type Output = Self;

            #[inline(always)]
            fn bitand(self, other: Self) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe { $and(self.0, other.0) })
            }
        }

        impl Vector for $vector {
            type Token = $token;
            type Narrow = Xmm;

            const BLOCKS: usize = size_of::<$register>() / BLOCK_LEN;
            const HAS_32_REGISTERS: bool = $has_32_registers;
            const KEY_FIRST: bool = false;

            #[inline(always)]
            fn splat(_: $token, block: Block) -> Self {
                // SAFETY: the token proves the features.
                unsafe { Self::broadcast(block) }
            }

            #[inline(always)]
            fn load(_: $token, bytes: &[u8], offset: usize) -> Self {
                // SAFETY: both types are plain data of one size, and the token is the proof.
                unsafe { transmute::<[u8; size_of::<$register>()], Self>(*array_at(bytes, offset)) }
            }

            #[inline(always)]
            fn load_part(token: $token, blocks: &[u8]) -> Self {
                if blocks.len() >= Self::LEN {
                    return Self::load(token, blocks, 0);
                }
                // SAFETY: the token proves the features.
                unsafe { Self::load_fewer(blocks) }
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8], offset: usize) {
                // SAFETY: both types are plain data of one size.
                *array_at_mut(bytes, offset) = unsafe { transmute::<Self, [u8; size_of::<$register>()]>(self) };
            }

            #[inline(always)]
            fn store_part(self, blocks: &mut [u8]) {
                if blocks.len() >= Self::LEN { self.store(blocks, 0) } else { self.store_fewer(blocks) }
            }

            #[inline(always)]
            fn first(self) -> Block {
                self.first_block()
            }

            #[inline(always)]
            fn fold(self) -> Block {
                self.sum_of_blocks()
            }

            #[inline(always)]
            fn middle_round<const DECRYPTS: bool>(self, key: Self) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe { if DECRYPTS { $decrypt_round(self.0, key.0) } else { $encrypt_round(self.0, key.0) } })
            }

            #[inline(always)]
            fn last_round<const DECRYPTS: bool>(self, _: Self, key: Self) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe {
                    if DECRYPTS { $decrypt_last_round(self.0, key.0) } else { $encrypt_last_round(self.0, key.0) }
                })
            }

            #[inline(always)]
            fn inverse_mix_columns(_: $token, block: Block) -> Block {
                // SAFETY: the token proves AES-NI.
                Block(unsafe { _mm_aesimc_si128(block.0) })
            }

            #[inline(always)]
            fn shuffle(self, indices: Block) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe { $shuffle_bytes(self.0, Self::broadcast(indices).0) })
            }

            #[inline(always)]
            fn shift_halves_up(self, bits: u32) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe { $shift_up_u64(self.0, _mm_cvtsi32_si128(bits as i32)) })
            }

            #[inline(always)]
            fn shift_halves_down(self, bits: u32) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe { $shift_down_u64(self.0, _mm_cvtsi32_si128(bits as i32)) })
            }

            #[inline(always)]
            fn times_lower_half(self, factor: u64) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe { $carryless_product::<LOWER_HALF>(self.0, $splat_u64(factor as i64)) })
            }

            #[inline(always)]
            fn times_upper_half(self, factor: u64) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe { $carryless_product::<UPPER_HALF>(self.0, $splat_u64(factor as i64)) })
            }

            #[inline(always)]
            fn double_words(self, word_bits: u32) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe {
                    match word_bits {
                        8 => $add_u8(self.0, self.0),
                        16 => $add_u16(self.0, self.0),
                        32 => $add_u32(self.0, self.0),
                        _ => $add_u64(self.0, self.0),
                    }
                })
            }

            #[inline(always)]
            fn where_top_bit(self, word_bits: u32, value: u64) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe {
                    let value = $splat_u64(repeat(word_bits, value) as i64);
                    match word_bits {
                        // A shuffle gives zero exactly where its index has the top bit.
                        8 => $and_not($shuffle_bytes(value, self.0), value),
                        16 => $and($shift_down_i16::<15>(self.0), value),
                        32 => $and($shift_down_i32::<31>(self.0), value),
                        _ => $and(self.spread_top_bit_of_halves().0, value),
                    }
                })
            }

            $($extra)*
        }
    };
}

impl_vector!(Xmm {
    register: __m128i,
    token: AesNi,
    has_32_registers: false,
    xor: _mm_xor_si128,
    and: _mm_and_si128,
    and_not: _mm_andnot_si128,
    splat_u64: _mm_set1_epi64x,
    shuffle_bytes: _mm_shuffle_epi8,
    shift_up_u64: _mm_sll_epi64,
    shift_down_u64: _mm_srl_epi64,
    shift_down_i16: _mm_srai_epi16,
    shift_down_i32: _mm_srai_epi32,
    add_u8: _mm_add_epi8,
    add_u16: _mm_add_epi16,
    add_u32: _mm_add_epi32,
    add_u64: _mm_add_epi64,
    carryless_product: _mm_clmulepi64_si128,
    encrypt_round: _mm_aesenc_si128,
    encrypt_last_round: _mm_aesenclast_si128,
    decrypt_round: _mm_aesdec_si128,
    decrypt_last_round: _mm_aesdeclast_si128,
});

impl Xmm {
    /// # Safety
    /// The CPU has the features that a value proves.
    #[inline(always)]
    unsafe fn broadcast(block: Block) -> Self {
        Self(block.0)
    }

    /// Fewer than one block is none.
    ///
    /// # Safety
    /// The CPU has the features that a value proves.
    #[inline(always)]
    unsafe fn load_fewer(_: &[u8]) -> Self {
        Self(Block::ZERO.0)
    }

    #[inline(always)]
    fn store_fewer(self, _: &mut [u8]) {}

    #[inline(always)]
    fn first_block(self) -> Block {
        Block(self.0)
    }

    #[inline(always)]
    fn sum_of_blocks(self) -> Block {
        Block(self.0)
    }

    #[inline(always)]
    fn spread_top_bit_of_halves(self) -> Self {
        const ODD_WORDS_TWICE: i32 = 0b11_11_01_01;
        // SAFETY: the target has SSE2.
        Self(unsafe { _mm_shuffle_epi32::<ODD_WORDS_TWICE>(_mm_srai_epi32::<31>(self.0)) })
    }
}

impl_vector!(Ymm {
    register: __m256i,
    token: Vaes256,
    has_32_registers: false,
    xor: _mm256_xor_si256,
    and: _mm256_and_si256,
    and_not: _mm256_andnot_si256,
    splat_u64: _mm256_set1_epi64x,
    shuffle_bytes: _mm256_shuffle_epi8,
    shift_up_u64: _mm256_sll_epi64,
    shift_down_u64: _mm256_srl_epi64,
    shift_down_i16: _mm256_srai_epi16,
    shift_down_i32: _mm256_srai_epi32,
    add_u8: _mm256_add_epi8,
    add_u16: _mm256_add_epi16,
    add_u32: _mm256_add_epi32,
    add_u64: _mm256_add_epi64,
    carryless_product: _mm256_clmulepi64_epi128,
    encrypt_round: _mm256_aesenc_epi128,
    encrypt_last_round: _mm256_aesenclast_epi128,
    decrypt_round: _mm256_aesdec_epi128,
    decrypt_last_round: _mm256_aesdeclast_epi128,
});

impl Ymm {
    /// # Safety
    /// The CPU has the features that a value proves.
    #[inline(always)]
    unsafe fn broadcast(block: Block) -> Self {
        // SAFETY: the caller promises AVX2.
        Self(unsafe { _mm256_broadcastsi128_si256(block.0) })
    }

    /// One block.
    ///
    /// # Safety
    /// The CPU has the features that a value proves.
    #[inline(always)]
    unsafe fn load_fewer(blocks: &[u8]) -> Self {
        // SAFETY: the caller promises AVX2.
        Self(unsafe { _mm256_zextsi128_si256(Block::at(blocks, 0).0) })
    }

    #[inline(always)]
    fn store_fewer(self, blocks: &mut [u8]) {
        *array_at_mut(blocks, 0) = self.first_block().bytes();
    }

    #[inline(always)]
    fn first_block(self) -> Block {
        // SAFETY: `self` proves AVX2.
        Block(unsafe { _mm256_castsi256_si128(self.0) })
    }

    #[inline(always)]
    fn sum_of_blocks(self) -> Block {
        // SAFETY: `self` proves AVX2.
        self.first_block() ^ Block(unsafe { _mm256_extracti128_si256::<1>(self.0) })
    }

    #[inline(always)]
    fn spread_top_bit_of_halves(self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_cmpgt_epi64(_mm256_setzero_si256(), self.0) })
    }
}

impl_vector!(Zmm {
    register: __m512i,
    token: Vaes512,
    has_32_registers: true,
    xor: _mm512_xor_si512,
    and: _mm512_and_si512,
    and_not: _mm512_andnot_si512,
    splat_u64: _mm512_set1_epi64,
    shuffle_bytes: _mm512_shuffle_epi8,
    shift_up_u64: _mm512_sll_epi64,
    shift_down_u64: _mm512_srl_epi64,
    shift_down_i16: _mm512_srai_epi16,
    shift_down_i32: _mm512_srai_epi32,
    add_u8: _mm512_add_epi8,
    add_u16: _mm512_add_epi16,
    add_u32: _mm512_add_epi32,
    add_u64: _mm512_add_epi64,
    carryless_product: _mm512_clmulepi64_epi128,
    encrypt_round: _mm512_aesenc_epi128,
    encrypt_last_round: _mm512_aesenclast_epi128,
    decrypt_round: _mm512_aesdec_epi128,
    decrypt_last_round: _mm512_aesdeclast_epi128,

    #[inline(always)]
    fn by_top_nibble(self, word_bits: u32, table: &[u8; 128]) -> Option<Self> {
        Some(self.look_up_top_nibble(word_bits, table))
    }

    #[inline(always)]
    fn shift_halves_by_place(self) -> Option<[Self; 2]> {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let places = _mm512_setr_epi64(0, 0, 1, 1, 2, 2, 3, 3);
            let complements = _mm512_sub_epi64(_mm512_set1_epi64(64), places);
            Some([Self(_mm512_sllv_epi64(self.0, places)), Self(_mm512_srlv_epi64(self.0, complements))])
        }
    }
});

impl Zmm {
    /// # Safety
    /// The CPU has the features that a value proves.
    #[inline(always)]
    unsafe fn broadcast(block: Block) -> Self {
        // SAFETY: the caller promises AVX-512.
        Self(unsafe { _mm512_broadcast_i32x4(block.0) })
    }

    /// One, two or three blocks. A masked load would be shorter, but it cannot take its data from a store that is
    /// still in flight, and nor can any load from a masked store.
    ///
    /// # Safety
    /// The CPU has the features that a value proves.
    #[inline(always)]
    unsafe fn load_fewer(blocks: &[u8]) -> Self {
        // SAFETY: the caller promises AVX-512, and 32 bytes are a valid `__m256i`.
        Self(unsafe {
            if blocks.len() < 2 * BLOCK_LEN {
                return Self(_mm512_zextsi128_si512(Block::at(blocks, 0).0));
            }
            let two = _mm512_zextsi256_si512(transmute::<[u8; 32], __m256i>(*array_at(blocks, 0)));
            if blocks.len() < 3 * BLOCK_LEN {
                return Self(two);
            }
            _mm512_inserti32x4::<2>(two, Block::at(blocks, 2 * BLOCK_LEN).0)
        })
    }

    #[inline(always)]
    fn store_fewer(self, blocks: &mut [u8]) {
        let [lower, upper] = self.halves();
        lower.store_part(blocks);
        if blocks.len() >= 3 * BLOCK_LEN {
            *array_at_mut(blocks, 2 * BLOCK_LEN) = upper.first_block().bytes();
        }
    }

    #[inline(always)]
    fn halves(self) -> [Ymm; 2] {
        // SAFETY: `self` proves AVX-512, and with it all that a `Ymm` does.
        unsafe { [Ymm(_mm512_castsi512_si256(self.0)), Ymm(_mm512_extracti64x4_epi64::<1>(self.0))] }
    }

    #[inline(always)]
    fn first_block(self) -> Block {
        // SAFETY: `self` proves AVX-512.
        Block(unsafe { _mm512_castsi512_si128(self.0) })
    }

    #[inline(always)]
    fn sum_of_blocks(self) -> Block {
        let [lower, upper] = self.halves();
        (lower ^ upper).sum_of_blocks()
    }

    #[inline(always)]
    fn spread_top_bit_of_halves(self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_srai_epi64::<63>(self.0) })
    }

    #[inline(always)]
    fn look_up_top_nibble(self, word_bits: u32, table: &[u8; 128]) -> Self {
        // SAFETY: `self` proves AVX-512, and 64 bytes are a valid `__m512i`.
        Self(unsafe {
            let entries = transmute::<[u8; 64], __m512i>(*array_at(table, 0));
            match word_bits {
                8 => {
                    let nibbles = _mm512_and_si512(_mm512_srli_epi16::<4>(self.0), _mm512_set1_epi8(15));
                    _mm512_shuffle_epi8(entries, nibbles)
                }
                16 => _mm512_permutexvar_epi16(_mm512_srli_epi16::<12>(self.0), entries),
                32 => _mm512_permutexvar_epi32(_mm512_srli_epi32::<28>(self.0), entries),
                // Only eight entries fit a register, so the top bit adds its own by linearity. A shuffle of two
                // registers would do, but MemorySanitizer cannot follow one.
                _ => {
                    let of_low_bits = _mm512_permutexvar_epi64(_mm512_srli_epi64::<60>(self.0), entries);
                    let of_top_bit = self.where_top_bit(64, u64::from_le_bytes(*array_at(table, 64)));
                    _mm512_xor_si512(of_low_bits, of_top_bit.0)
                }
            }
        })
    }
}
