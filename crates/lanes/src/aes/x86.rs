//! AES-NI, VAES-256 and VAES-512.

use super::{
    Block, Vector,
    fused::{Hardware, Rounds, Splat},
    repeat,
};
use crate::cpu::{AesNi, Vaes256, Vaes512};
use core::{
    arch::x86_64::*,
    ops::{BitAnd, BitXor},
};

/// Byte indices for a shuffle that shifts a block up by `count` bytes.
#[inline(always)]
fn shift_indices(count: i32) -> Block {
    const TRACK: [[u8; 16]; 3] =
        [[0x80; 16], [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], [0x80; 16]];
    Block::filled(&TRACK.as_flattened()[(16 - count) as usize..][..16])
}

/// The three widths have the same instructions under different names.
macro_rules! width {
    ($vector:ident($register:ty), $blocks:literal blocks, proved by $token:ident [$($prover:ident)+]:
     $xor:ident $and:ident $andnot:ident $load:ident $store:ident $set64:ident $shuffle:ident $shl:ident $shr:ident
     $clmul:ident [$add8:ident $add16:ident $add32:ident $add64:ident] [$sar16:ident $sar32:ident]
     [$enc:ident $enc_last:ident $dec:ident $dec_last:ident]) => {
        #[doc = concat!("Made only from a proof of `", stringify!($token), "`'s features.")]
        #[derive(Clone, Copy)]
        pub struct $vector($register);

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
            const BLOCKS: usize = $blocks;

            #[inline(always)]
            fn store(self, bytes: &mut [u8]) {
                // SAFETY: `self` proves the features, and the slice is as long as the store.
                unsafe { $store(bytes[..Self::LEN].as_mut_ptr().cast(), self.0) }
            }

            #[inline(always)]
            fn store_part(self, blocks: &mut [u8]) {
                Edges::store_part(self, blocks);
            }

            #[inline(always)]
            fn first(self) -> Block {
                Edges::first(self)
            }

            #[inline(always)]
            fn fold(self) -> Block {
                Edges::fold(self)
            }

            #[inline(always)]
            fn by_top_nibble(self, word_bits: u32, table: &[u8; 128]) -> Option<Self> {
                Edges::by_top_nibble(self, word_bits, table)
            }

            #[inline(always)]
            fn round(self, key: Self) -> Self {
                self.middle_round::<false>(key)
            }

            #[inline(always)]
            fn shift_bytes(self, count: i32) -> Self {
                self.shuffle(shift_indices(count))
            }

            #[inline(always)]
            fn shift_halves(self, bits: i32) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe {
                    let count = _mm_cvtsi32_si128(bits.abs());
                    if bits > 0 { $shl(self.0, count) } else { $shr(self.0, count) }
                })
            }

            #[inline(always)]
            fn carryless<const UPPER: bool>(self, factor: u64) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe {
                    let factor = $set64(factor as i64);
                    if UPPER { $clmul::<1>(self.0, factor) } else { $clmul::<0>(self.0, factor) }
                })
            }

            #[inline(always)]
            fn double_words(self, word_bits: u32) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe {
                    match word_bits {
                        8 => $add8(self.0, self.0),
                        16 => $add16(self.0, self.0),
                        32 => $add32(self.0, self.0),
                        _ => $add64(self.0, self.0),
                    }
                })
            }

            #[inline(always)]
            fn where_top_bit(self, word_bits: u32, value: u64) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe {
                    let value = $set64(repeat(word_bits, value) as i64);
                    match word_bits {
                        // A shuffle gives zero exactly where its index has the top bit.
                        8 => $andnot($shuffle(value, self.0), value),
                        16 => $and($sar16::<15>(self.0), value),
                        32 => $and($sar32::<31>(self.0), value),
                        _ => $and(self.spread_top_bit_of_halves().0, value),
                    }
                })
            }
        }

        impl Rounds for $vector {
            const KEY_FIRST: bool = false;

            #[inline(always)]
            fn shuffle(self, indices: Block) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe { $shuffle(self.0, Self::splat(indices).0) })
            }

            #[inline(always)]
            fn middle_round<const INVERSE: bool>(self, key: Self) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe { if INVERSE { $dec(self.0, key.0) } else { $enc(self.0, key.0) } })
            }

            #[inline(always)]
            fn last_round<const INVERSE: bool>(self, _: Self, key: Self) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe { if INVERSE { $dec_last(self.0, key.0) } else { $enc_last(self.0, key.0) } })
            }
        }

        $(impl Splat<$vector> for $prover {
            #[inline(always)]
            fn splat(self, block: Block) -> $vector {
                // SAFETY: `self` proves the features.
                unsafe { $vector::splat(block) }
            }
        })+

        impl Hardware for $token {
            type Wide = $vector;
            type Narrow = Xmm;

            #[inline(always)]
            fn load(self, bytes: &[u8]) -> $vector {
                // SAFETY: `self` proves the features, and the slice is as long as the load.
                $vector(unsafe { $load(bytes[..$vector::LEN].as_ptr().cast()) })
            }

            #[inline(always)]
            fn load_part(self, blocks: &[u8]) -> $vector {
                // SAFETY: `self` proves the features.
                unsafe { $vector::load_part(blocks) }
            }

            #[inline(always)]
            fn inverse_mix_columns(self, block: Block) -> Block {
                // SAFETY: `self` proves AES-NI.
                Block(unsafe { _mm_aesimc_si128(block.0) })
            }
        }
    };
}

width! {
    Xmm(__m128i), 1 blocks, proved by AesNi [AesNi Vaes256 Vaes512]:
    _mm_xor_si128 _mm_and_si128 _mm_andnot_si128 _mm_loadu_si128 _mm_storeu_si128 _mm_set1_epi64x
    _mm_shuffle_epi8 _mm_sll_epi64 _mm_srl_epi64 _mm_clmulepi64_si128
    [_mm_add_epi8 _mm_add_epi16 _mm_add_epi32 _mm_add_epi64] [_mm_srai_epi16 _mm_srai_epi32]
    [_mm_aesenc_si128 _mm_aesenclast_si128 _mm_aesdec_si128 _mm_aesdeclast_si128]
}
width! {
    Ymm(__m256i), 2 blocks, proved by Vaes256 [Vaes256]:
    _mm256_xor_si256 _mm256_and_si256 _mm256_andnot_si256 _mm256_loadu_si256 _mm256_storeu_si256 _mm256_set1_epi64x
    _mm256_shuffle_epi8 _mm256_sll_epi64 _mm256_srl_epi64 _mm256_clmulepi64_epi128
    [_mm256_add_epi8 _mm256_add_epi16 _mm256_add_epi32 _mm256_add_epi64] [_mm256_srai_epi16 _mm256_srai_epi32]
    [_mm256_aesenc_epi128 _mm256_aesenclast_epi128 _mm256_aesdec_epi128 _mm256_aesdeclast_epi128]
}
width! {
    Zmm(__m512i), 4 blocks, proved by Vaes512 [Vaes512]:
    _mm512_xor_si512 _mm512_and_si512 _mm512_andnot_si512 _mm512_loadu_si512 _mm512_storeu_si512 _mm512_set1_epi64
    _mm512_shuffle_epi8 _mm512_sll_epi64 _mm512_srl_epi64 _mm512_clmulepi64_epi128
    [_mm512_add_epi8 _mm512_add_epi16 _mm512_add_epi32 _mm512_add_epi64] [_mm512_srai_epi16 _mm512_srai_epi32]
    [_mm512_aesenc_epi128 _mm512_aesenclast_epi128 _mm512_aesdec_epi128 _mm512_aesdeclast_epi128]
}

/// What differs between the widths by more than a name.
trait Edges: Sized {
    /// # Safety
    /// The CPU has the features that a value proves.
    unsafe fn splat(block: Block) -> Self;
    /// # Safety
    /// The CPU has the features that a value proves.
    unsafe fn load_part(blocks: &[u8]) -> Self;
    fn store_part(self, blocks: &mut [u8]);
    fn first(self) -> Block;
    fn fold(self) -> Block;
    fn spread_top_bit_of_halves(self) -> Self;

    #[inline(always)]
    fn by_top_nibble(self, _: u32, _: &[u8; 128]) -> Option<Self> {
        None
    }
}

impl Edges for Xmm {
    #[inline(always)]
    unsafe fn splat(block: Block) -> Self {
        Self(block.0)
    }

    #[inline(always)]
    unsafe fn load_part(blocks: &[u8]) -> Self {
        Self(Block::filled(&blocks[..16]).0)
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
        Block(self.0)
    }

    #[inline(always)]
    fn spread_top_bit_of_halves(self) -> Self {
        // SAFETY: the target has SSE2.
        Self(unsafe { _mm_shuffle_epi32::<0b11_11_01_01>(_mm_srai_epi32::<31>(self.0)) })
    }
}

impl Edges for Ymm {
    #[inline(always)]
    unsafe fn splat(block: Block) -> Self {
        // SAFETY: the caller promises AVX2.
        Self(unsafe { _mm256_broadcastsi128_si256(block.0) })
    }

    #[inline(always)]
    unsafe fn load_part(blocks: &[u8]) -> Self {
        // SAFETY: the caller promises AVX2, and the wide load has its 32 bytes.
        Self(unsafe {
            if blocks.len() >= 32 {
                _mm256_loadu_si256(blocks.as_ptr().cast())
            } else {
                _mm256_zextsi128_si256(Xmm::load_part(blocks).0)
            }
        })
    }

    #[inline(always)]
    fn store_part(self, blocks: &mut [u8]) {
        if blocks.len() >= 32 { self.store(blocks) } else { Edges::first(self).write(&mut blocks[..16]) }
    }

    #[inline(always)]
    fn first(self) -> Block {
        // SAFETY: `self` proves AVX2.
        Block(unsafe { _mm256_castsi256_si128(self.0) })
    }

    #[inline(always)]
    fn fold(self) -> Block {
        // SAFETY: `self` proves AVX2.
        Edges::first(self) ^ Block(unsafe { _mm256_extracti128_si256::<1>(self.0) })
    }

    #[inline(always)]
    fn spread_top_bit_of_halves(self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_cmpgt_epi64(_mm256_setzero_si256(), self.0) })
    }
}

impl Zmm {
    #[inline(always)]
    fn halves(self) -> [Ymm; 2] {
        // SAFETY: `self` proves AVX-512, and with it all that a `Ymm` does.
        unsafe { [Ymm(_mm512_castsi512_si256(self.0)), Ymm(_mm512_extracti64x4_epi64::<1>(self.0))] }
    }
}

impl Edges for Zmm {
    #[inline(always)]
    fn by_top_nibble(self, word_bits: u32, table: &[u8; 128]) -> Option<Self> {
        // SAFETY: `self` proves AVX-512, and the table is longer than the load.
        Some(Self(unsafe {
            let first = _mm512_loadu_si512(table.as_ptr().cast());
            match word_bits {
                8 => _mm512_shuffle_epi8(
                    first,
                    _mm512_and_si512(_mm512_srli_epi16::<4>(self.0), _mm512_set1_epi8(15)),
                ),
                16 => _mm512_permutexvar_epi16(_mm512_srli_epi16::<12>(self.0), first),
                32 => _mm512_permutexvar_epi32(_mm512_srli_epi32::<28>(self.0), first),
                // Eight entries fit a register. A shuffle of two would do, but MemorySanitizer cannot follow one.
                _ => _mm512_xor_si512(
                    _mm512_permutexvar_epi64(_mm512_srli_epi64::<60>(self.0), first),
                    self.where_top_bit(64, u64::from_le_bytes(table.as_chunks().0[8])).0,
                ),
            }
        }))
    }

    #[inline(always)]
    unsafe fn splat(block: Block) -> Self {
        // SAFETY: the caller promises AVX-512.
        Self(unsafe { _mm512_broadcast_i32x4(block.0) })
    }

    #[inline(always)]
    unsafe fn load_part(blocks: &[u8]) -> Self {
        // Masked loads and stores would be shorter, but one cannot take its data from another that is in flight.
        // SAFETY: the caller promises AVX-512, and the wide load has its 64 bytes.
        Self(unsafe {
            match blocks.len() {
                64.. => _mm512_loadu_si512(blocks.as_ptr().cast()),
                48.. => _mm512_inserti32x4::<2>(
                    _mm512_zextsi256_si512(Ymm::load_part(blocks).0),
                    Xmm::load_part(&blocks[32..]).0,
                ),
                _ => _mm512_zextsi256_si512(Ymm::load_part(blocks).0),
            }
        })
    }

    #[inline(always)]
    fn store_part(self, blocks: &mut [u8]) {
        if blocks.len() >= 64 {
            return self.store(blocks);
        }
        let [lower, upper] = self.halves();
        Edges::store_part(lower, blocks);
        if blocks.len() >= 48 {
            Edges::first(upper).write(&mut blocks[32..48]);
        }
    }

    #[inline(always)]
    fn first(self) -> Block {
        // SAFETY: `self` proves AVX-512.
        Block(unsafe { _mm512_castsi512_si128(self.0) })
    }

    #[inline(always)]
    fn fold(self) -> Block {
        let [lower, upper] = self.halves();
        Edges::fold(lower ^ upper)
    }

    #[inline(always)]
    fn spread_top_bit_of_halves(self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_srai_epi64::<63>(self.0) })
    }
}
