//! AVX2 and AVX-512: two lanes and four.

use super::{Choice, Lane, Simd, TableLine, Vector};
use core::{
    arch::x86_64::*,
    mem::transmute,
    ops::{BitAnd, BitXor},
};
use cpu::{
    Avx2, Avx512Clmul,
    bytes::{array_at, array_at_mut},
};

/// Shuffles of four parts.
const SWAP_HALVES: i32 = 0b01_00_11_10;
const SWAP_NEIGHBOURS: i32 = 0b10_11_00_01;

/// The two widths have most instructions under different names, which each lists below. Its own methods follow those.
macro_rules! width {
    (
        $vector:ident {
            register: $register:ty,
            lanes: $lanes:literal,
            token: $token:ident,
            xor: $xor:ident,
            and: $and:ident,
            add_u8: $add8:ident,
            add_i16: $add:ident,
            sub_i16: $sub:ident,
            mul_low_i16: $mul_low:ident,
            mul_high_i16: $mul_high:ident,
            shuffle_bytes: $shuffle:ident,
            shift_up_i16: $shl16:ident,
            shift_down_i16: $sar16:ident,
            shift_up_u64: $shl64:ident,
            shift_down_u64: $shr64:ident,
            zip_lower_i16: $lower:ident,
            zip_upper_i16: $upper:ident,
            splat_lane: $broadcast:ident,
            splat_i16: $set16:ident,
            $($own:item)+
        }
    ) => {
        #[doc = concat!("Made only from a proof of `", stringify!($token), "`'s features.")]
        #[derive(Clone, Copy)]
        pub struct $vector($register);

        impl BitXor for $vector {
            type Output = Self;
            binary!(bitxor = $xor);
        }

        impl BitAnd for $vector {
            type Output = Self;
            binary!(bitand = $and);
        }

        impl Vector for $vector {
            const LANES: usize = $lanes;

            binary!(add_bytes = $add8, add = $add, sub = $sub, mul_low = $mul_low, mul_high = $mul_high, look_up = $shuffle);
            $($own)+

            #[inline(always)]
            fn shift_words(self, bits: i32) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe {
                    let count = _mm_cvtsi32_si128(bits.abs());
                    if bits > 0 { $shl16(self.0, count) } else { $sar16(self.0, count) }
                })
            }

            #[inline(always)]
            fn shift_halves(self, bits: i32) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe {
                    let count = _mm_cvtsi32_si128(bits.abs());
                    if bits > 0 { $shl64(self.0, count) } else { $shr64(self.0, count) }
                })
            }

            #[inline(always)]
            fn zip(self, other: Self) -> [Self; 2] {
                // SAFETY: `self` proves the features.
                unsafe { [Self($lower(self.0, other.0)), Self($upper(self.0, other.0))] }
            }

            #[inline(always)]
            fn to_line(self) -> TableLine {
                let mut line = TableLine::ZERO;
                // SAFETY: both types are plain data of one size.
                *array_at_mut(&mut line.0, 0) = unsafe { transmute::<Self, [Lane; $lanes]>(self) };
                line
            }
        }

        impl Simd for $token {
            type Vector = $vector;
            type Narrow = Avx2;

            #[inline(always)]
            fn splat(self, lane: &Lane) -> $vector {
                // SAFETY: `self` proves the features, and a lane is a valid `__m128i`.
                $vector(unsafe { $broadcast(transmute::<Lane, __m128i>(*lane)) })
            }

            #[inline(always)]
            fn load(self, lanes: &[Lane], first: usize) -> $vector {
                // SAFETY: both types are plain data of one size, and `self` is the proof.
                unsafe { transmute::<[Lane; $lanes], $vector>(*array_at(lanes, first)) }
            }

            #[inline(always)]
            fn words(self, word: i16) -> $vector {
                // SAFETY: `self` proves the features.
                $vector(unsafe { $set16(word) })
            }
        }
    };
}

/// With X^128 = 1, the top product wraps onto the bottom one, and the middle ones turn by half a lane.
macro_rules! cyclic_product {
    ($a:expr, $b:expr, $clmul:ident, $xor:ident, $shuffle:ident) => {{
        let (a, b) = ($a, $b);
        let middle = $xor($clmul::<0x01>(a, b), $clmul::<0x10>(a, b));
        $xor($xor($clmul::<0x00>(a, b), $clmul::<0x11>(a, b)), $shuffle::<SWAP_HALVES>(middle))
    }};
}

width!(Ymm {
    register: __m256i,
    lanes: 2,
    token: Avx2,
    xor: _mm256_xor_si256,
    and: _mm256_and_si256,
    add_u8: _mm256_add_epi8,
    add_i16: _mm256_add_epi16,
    sub_i16: _mm256_sub_epi16,
    mul_low_i16: _mm256_mullo_epi16,
    mul_high_i16: _mm256_mulhi_epi16,
    shuffle_bytes: _mm256_shuffle_epi8,
    shift_up_i16: _mm256_sll_epi16,
    shift_down_i16: _mm256_sra_epi16,
    shift_up_u64: _mm256_sll_epi64,
    shift_down_u64: _mm256_srl_epi64,
    zip_lower_i16: _mm256_unpacklo_epi16,
    zip_upper_i16: _mm256_unpackhi_epi16,
    splat_lane: _mm256_broadcastsi128_si256,
    splat_i16: _mm256_set1_epi16,

    type Choice = Self;

    #[inline(always)]
    fn has_bit(self, bit: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_cmpeq_epi8((self & bit).0, bit.0) })
    }

    #[inline(always)]
    fn cyclic_product(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2 and PCLMULQDQ.
        Self(unsafe {
            let [a, b] = [_mm256_castsi256_si128(self.0), _mm256_castsi256_si128(other.0)];
            let [c, d] = [_mm256_extracti128_si256::<1>(self.0), _mm256_extracti128_si256::<1>(other.0)];
            _mm256_setr_m128i(
                cyclic_product!(a, b, _mm_clmulepi64_si128, _mm_xor_si128, _mm_shuffle_epi32),
                cyclic_product!(c, d, _mm_clmulepi64_si128, _mm_xor_si128, _mm_shuffle_epi32),
            )
        })
    }

    #[inline(always)]
    fn swap_lanes(self, _: usize) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_permute4x64_epi64::<SWAP_HALVES>(self.0) })
    }
});

width!(Zmm {
    register: __m512i,
    lanes: 4,
    token: Avx512Clmul,
    xor: _mm512_xor_si512,
    and: _mm512_and_si512,
    add_u8: _mm512_add_epi8,
    add_i16: _mm512_add_epi16,
    sub_i16: _mm512_sub_epi16,
    mul_low_i16: _mm512_mullo_epi16,
    mul_high_i16: _mm512_mulhi_epi16,
    shuffle_bytes: _mm512_shuffle_epi8,
    shift_up_i16: _mm512_sll_epi16,
    shift_down_i16: _mm512_sra_epi16,
    shift_up_u64: _mm512_sll_epi64,
    shift_down_u64: _mm512_srl_epi64,
    zip_lower_i16: _mm512_unpacklo_epi16,
    zip_upper_i16: _mm512_unpackhi_epi16,
    splat_lane: _mm512_broadcast_i32x4,
    splat_i16: _mm512_set1_epi16,

    type Choice = Opmask;

    #[inline(always)]
    fn has_bit(self, bit: Self) -> Opmask {
        // SAFETY: `self` proves AVX-512.
        Opmask(unsafe { _mm512_test_epi8_mask(self.0, bit.0) })
    }

    #[inline(always)]
    fn cyclic_product(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512 and VPCLMULQDQ.
        Self(unsafe { cyclic_product!(self.0, other.0, _mm512_clmulepi64_epi128, _mm512_xor_si512, _mm512_shuffle_epi32) })
    }

    #[inline(always)]
    fn swap_lanes(self, distance: usize) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe {
            match distance {
                1 => _mm512_shuffle_i64x2::<SWAP_NEIGHBOURS>(self.0, self.0),
                _ => _mm512_shuffle_i64x2::<SWAP_HALVES>(self.0, self.0),
            }
        })
    }
});

/// A bit for each byte, which makes a choice cost no instruction of its own.
#[derive(Clone, Copy)]
pub struct Opmask(__mmask64);

impl Choice<Zmm> for Opmask {
    #[inline(always)]
    fn select(self, otherwise: Zmm, chosen: Zmm) -> Zmm {
        // SAFETY: the vectors prove AVX-512.
        Zmm(unsafe { masked_blend(self.0, otherwise.0, chosen.0) })
    }

    #[inline(always)]
    fn add_bytes_to(self, sum: Zmm, term: Zmm) -> Zmm {
        // SAFETY: the vectors prove AVX-512.
        Zmm(unsafe { masked_add(self.0, sum.0, term.0) })
    }
}

/// One masked instruction, on registers. From an intrinsic the compiler could make a masked load, whose memory accesses
/// may depend on the mask. MemorySanitizer gets the intrinsic, since it takes assembly for a use of the secret.
macro_rules! masked {
    ($name:ident($mask:ident, $ours:ident, $theirs:ident) = $instruction:literal or $intrinsic:expr) => {
        #[inline]
        #[target_feature(enable = "avx512f,avx512bw")]
        fn $name($mask: __mmask64, mut $ours: __m512i, $theirs: __m512i) -> __m512i {
            if cfg!(masked_aead_taint) {
                return $intrinsic;
            }
            // SAFETY: the instruction needs only this function's features, and touches only its operands.
            unsafe {
                core::arch::asm!(
                    concat!($instruction, " {0}{{{1}}}, {0}, {2}"),
                    inout(zmm_reg) $ours, in(kreg) $mask, in(zmm_reg) $theirs,
                    options(pure, nomem, nostack, preserves_flags),
                )
            };
            $ours
        }
    };
}

masked!(masked_blend(mask, a, b) = "vpblendmb" or _mm512_mask_blend_epi8(mask, a, b));
masked!(masked_add(mask, a, b) = "vpaddb" or _mm512_mask_add_epi8(a, mask, a, b));
