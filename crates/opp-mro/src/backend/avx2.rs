//! Four blocks at a time.

use super::{Lanes, Row};
use crate::blake2b::MixWord;
use core::{arch::x86_64::*, mem::transmute, ops::BitXor};
use cpu::Avx2;

/// The shuffle of 32-bit words that rotates each 64-bit one by 32.
pub(super) const SWAP_HALVES: i32 = 0b10_11_00_01;

/// Which 128-bit halves of two vectors to put together.
const BOTH_LOWER: i32 = 0x20;
const BOTH_UPPER: i32 = 0x31;
const UPPER_THEN_LOWER: i32 = 0x21;

/// Made only from a proof of AVX2, and of AVX-512VL too if `ROTATES`.
#[derive(Clone, Copy)]
pub struct Ymm<const ROTATES: bool>(pub(super) __m256i);

impl<const ROTATES: bool> BitXor for Ymm<ROTATES> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }
}

impl<const ROTATES: bool> MixWord for Ymm<ROTATES> {
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_add_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_sub_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn rotr(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX2, and AVX-512VL if `ROTATES`.
        Self(unsafe {
            if bits == 32 {
                _mm256_shuffle_epi32::<SWAP_HALVES>(self.0)
            } else if ROTATES {
                _mm256_rorv_epi64(self.0, _mm256_set1_epi64x(bits.into()))
            } else if bits.is_multiple_of(8) {
                _mm256_shuffle_epi8(self.0, byte_rotation(bits))
            } else {
                _mm256_or_si256(
                    _mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32)),
                    self.shl(64 - bits).0,
                )
            }
        })
    }
}

/// The shuffle that rotates each word down by whole bytes, which the compiler cannot see.
///
/// It would otherwise take a rotation by 16 for two shuffles of 16-bit words, and do those on both sides of G's XOR.
#[inline(always)]
fn byte_rotation(bits: u32) -> __m256i {
    static SHUFFLES: [__m256i; 8] = {
        let mut shuffles = [[0; 4]; 8];
        let mut bytes = 0;
        while bytes < shuffles.len() {
            // Rotating the bytes' own indices gives the shuffle that rotates the bytes.
            let low = 0x0706_0504_0302_0100_u64.rotate_right(8 * bytes as u32);
            let high = low + 0x0808_0808_0808_0808;
            shuffles[bytes] = [low, high, low, high];
            bytes += 1;
        }
        // SAFETY: both types are plain data of one size.
        unsafe { transmute::<[[u64; 4]; 8], [__m256i; 8]>(shuffles) }
    };
    cpu::hidden(&SHUFFLES)[bits as usize / 8]
}

impl<const ROTATES: bool> Row for Ymm<ROTATES> {
    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn window(self, next: Self, start: usize) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe {
            let middle = _mm256_permute2x128_si256::<UPPER_THEN_LOWER>(self.0, next.0);
            match start {
                1 => _mm256_alignr_epi8::<8>(middle, self.0),
                2 => middle,
                _ => _mm256_alignr_epi8::<8>(next.0, middle),
            }
        })
    }

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        // SAFETY: both types are 32 bytes of plain data.
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    fn bytes(self) -> [u8; 32] {
        // SAFETY: both types are 32 bytes of plain data.
        unsafe { transmute(self.0) }
    }
}

impl Lanes<4> for Avx2 {
    type Slice = Ymm<false>;
    type Row = Ymm<false>;

    #[inline(always)]
    fn row(self, words: [u64; 4]) -> Self::Row {
        // SAFETY: both types are 32 bytes of plain data.
        Ymm(unsafe { transmute::<[u64; 4], __m256i>(words) })
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; 32]) -> Self::Row {
        // SAFETY: both types are 32 bytes of plain data.
        Ymm(unsafe { transmute::<[u8; 32], __m256i>(*bytes) })
    }

    #[inline(always)]
    fn slice(self, words: [u64; 4]) -> Self::Slice {
        self.row(words)
    }

    #[inline(always)]
    fn rows_to_slices(self, [a, b, c, d]: [Self::Row; 4]) -> [Self::Slice; 4] {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let even_ab = _mm256_unpacklo_epi64(a.0, b.0);
            let odd_ab = _mm256_unpackhi_epi64(a.0, b.0);
            let even_cd = _mm256_unpacklo_epi64(c.0, d.0);
            let odd_cd = _mm256_unpackhi_epi64(c.0, d.0);
            [
                Ymm(_mm256_permute2x128_si256::<BOTH_LOWER>(even_ab, even_cd)),
                Ymm(_mm256_permute2x128_si256::<BOTH_LOWER>(odd_ab, odd_cd)),
                Ymm(_mm256_permute2x128_si256::<BOTH_UPPER>(even_ab, even_cd)),
                Ymm(_mm256_permute2x128_si256::<BOTH_UPPER>(odd_ab, odd_cd)),
            ]
        }
    }

    #[inline(always)]
    fn slices_to_rows(self, slices: [Self::Slice; 4]) -> [Self::Row; 4] {
        self.rows_to_slices(slices)
    }
}
