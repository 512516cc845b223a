//! Vectors of SHA-2's words, in AVX2 and AVX-512.

use super::lanes::{ShaWords, Variant, WORDS_32, WORDS_64};
use core::{
    arch::x86_64::*,
    mem::transmute,
    ops::{BitAnd, BitXor},
};
use cpu::{
    Avx2, Avx512,
    bytes::{array_at, array_at_mut},
};

/// The shuffle that reverses the bytes of each word of `word_len` bytes.
const fn byte_swap<const LEN: usize>(word_len: usize) -> [u8; LEN] {
    let mut order = [0; LEN];
    let mut place = 0;
    while place < LEN {
        order[place] = ((place % 16) ^ (word_len - 1)) as u8;
        place += 1;
    }
    order
}

/// Declares a vector, from the names of the instructions that differ in nothing else, and its own other methods.
macro_rules! words {
    (
        $vector:ident {
            register: $register:ty,
            word: $word:ty,
            token: $token:ty,
            variant: $variant:ident,
            splat: $splat:ident,
            xor: $xor:ident,
            and: $and:ident,
            add: $add:ident,
            shift_down: $shift_down:ident,
            shuffle_bytes: $shuffle_bytes:ident,
            $($own:item)+
        }
    ) => {
        #[doc = concat!("Made only from an [`", stringify!($token), "`].")]
        #[derive(Clone, Copy)]
        pub struct $vector($register);

        impl $vector {
            const LEN: usize = size_of::<$register>();

            #[inline(always)]
            fn swap_bytes(self) -> Self {
                let order = const { byte_swap(Self::WORD_LEN) };
                // SAFETY: `self` proves the features, and both types are plain data of one size.
                Self(unsafe { $shuffle_bytes(self.0, transmute::<[u8; Self::LEN], $register>(order)) })
            }
        }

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

        impl ShaWords for $vector {
            type Token = $token;
            const VARIANT: Variant = $variant;
            const WORD_LEN: usize = size_of::<$word>();

            #[inline(always)]
            fn splat(_: $token, word: u64) -> Self {
                // SAFETY: the token proves the features.
                Self(unsafe { $splat(word as $word) })
            }

            #[inline(always)]
            fn load(_: $token, bytes: &[u8], offset: usize) -> Self {
                // SAFETY: both types are plain data of one size, and the token is the proof.
                unsafe { transmute::<[u8; Self::LEN], Self>(*array_at(bytes, offset)) }.swap_bytes()
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8], offset: usize) {
                // SAFETY: both types are plain data of one size.
                *array_at_mut(bytes, offset) = unsafe { transmute::<Self, [u8; Self::LEN]>(self.swap_bytes()) };
            }

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe { $add(self.0, other.0) })
            }

            #[inline(always)]
            fn shr(self, bits: u32) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe { $shift_down(self.0, _mm_cvtsi32_si128(bits as i32)) })
            }

            $($own)+
        }
    };
}

/// AVX2's shuffles of two vectors keep to 128-bit halves. This order of the 64-bit quarters undoes that.
const SWAP_MIDDLE_QUARTERS: i32 = 0b11_01_10_00;

#[inline(always)]
fn swap_middle(_proof: impl ShaWords, vector: __m256i) -> __m256i {
    // SAFETY: every vector in this file proves AVX2.
    unsafe { _mm256_permute4x64_epi64::<SWAP_MIDDLE_QUARTERS>(vector) }
}

words!(U32x8 {
    register: __m256i,
    word: i32,
    token: Avx2,
    variant: WORDS_32,
    splat: _mm256_set1_epi32,
    xor: _mm256_xor_si256,
    and: _mm256_and_si256,
    add: _mm256_add_epi32,
    shift_down: _mm256_srl_epi32,
    shuffle_bytes: _mm256_shuffle_epi8,

    #[inline(always)]
    fn rotr(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX2.
        self.shr(bits) ^ Self(unsafe { _mm256_sll_epi32(self.0, _mm_cvtsi32_si128(32 - bits as i32)) })
    }

    #[inline(always)]
    fn unzip(self, next: Self) -> [Self; 2] {
        const EVEN: i32 = 0b10_00_10_00;
        const ODD: i32 = 0b11_01_11_01;
        // SAFETY: `self` proves AVX2.
        unsafe {
            let [first, second] = [_mm256_castsi256_ps(self.0), _mm256_castsi256_ps(next.0)];
            let even = _mm256_castps_si256(_mm256_shuffle_ps::<EVEN>(first, second));
            let odd = _mm256_castps_si256(_mm256_shuffle_ps::<ODD>(first, second));
            [Self(swap_middle(self, even)), Self(swap_middle(self, odd))]
        }
    }

    #[inline(always)]
    fn zip(self, odd: Self) -> [Self; 2] {
        let [even, odd] = [swap_middle(self, self.0), swap_middle(self, odd.0)];
        // SAFETY: `self` proves AVX2.
        unsafe { [Self(_mm256_unpacklo_epi32(even, odd)), Self(_mm256_unpackhi_epi32(even, odd))] }
    }
});

words!(U64x4 {
    register: __m256i,
    word: i64,
    token: Avx2,
    variant: WORDS_64,
    splat: _mm256_set1_epi64x,
    xor: _mm256_xor_si256,
    and: _mm256_and_si256,
    add: _mm256_add_epi64,
    shift_down: _mm256_srl_epi64,
    shuffle_bytes: _mm256_shuffle_epi8,

    #[inline(always)]
    fn rotr(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX2.
        self.shr(bits) ^ Self(unsafe { _mm256_sll_epi64(self.0, _mm_cvtsi32_si128(64 - bits as i32)) })
    }

    #[inline(always)]
    fn unzip(self, next: Self) -> [Self; 2] {
        // SAFETY: `self` proves AVX2.
        let [even, odd] = unsafe { [_mm256_unpacklo_epi64(self.0, next.0), _mm256_unpackhi_epi64(self.0, next.0)] };
        [Self(swap_middle(self, even)), Self(swap_middle(self, odd))]
    }

    #[inline(always)]
    fn zip(self, odd: Self) -> [Self; 2] {
        let [even, odd] = [swap_middle(self, self.0), swap_middle(self, odd.0)];
        // SAFETY: `self` proves AVX2.
        unsafe { [Self(_mm256_unpacklo_epi64(even, odd)), Self(_mm256_unpackhi_epi64(even, odd))] }
    }
});

/// Maj's truth table. The compiler finds the one instruction for Ch and the sigmas, but not for this.
/// MemorySanitizer cannot follow a secret through that intrinsic, so its build does without.
#[cfg(not(masked_aead_taint))]
const MAJORITY: i32 = 0b1110_1000;

words!(U32x16 {
    register: __m512i,
    word: i32,
    token: Avx512,
    variant: WORDS_32,
    splat: _mm512_set1_epi32,
    xor: _mm512_xor_si512,
    and: _mm512_and_si512,
    add: _mm512_add_epi32,
    shift_down: _mm512_srl_epi32,
    shuffle_bytes: _mm512_shuffle_epi8,

    #[cfg(not(masked_aead_taint))]
    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_ternarylogic_epi32::<MAJORITY>(self.0, b.0, c.0) })
    }

    #[inline(always)]
    fn rotr(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_rorv_epi32(self.0, _mm512_set1_epi32(bits as i32)) })
    }

    #[inline(always)]
    fn unzip(self, next: Self) -> [Self; 2] {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
            let odd = _mm512_add_epi32(even, _mm512_set1_epi32(1));
            [Self(_mm512_permutex2var_epi32(self.0, even, next.0)), Self(_mm512_permutex2var_epi32(self.0, odd, next.0))]
        }
    }

    #[inline(always)]
    fn zip(self, odd: Self) -> [Self; 2] {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let first = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            let second = _mm512_add_epi32(first, _mm512_set1_epi32(8));
            [Self(_mm512_permutex2var_epi32(self.0, first, odd.0)), Self(_mm512_permutex2var_epi32(self.0, second, odd.0))]
        }
    }
});

words!(U64x8 {
    register: __m512i,
    word: i64,
    token: Avx512,
    variant: WORDS_64,
    splat: _mm512_set1_epi64,
    xor: _mm512_xor_si512,
    and: _mm512_and_si512,
    add: _mm512_add_epi64,
    shift_down: _mm512_srl_epi64,
    shuffle_bytes: _mm512_shuffle_epi8,

    #[cfg(not(masked_aead_taint))]
    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_ternarylogic_epi32::<MAJORITY>(self.0, b.0, c.0) })
    }

    #[inline(always)]
    fn rotr(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_rorv_epi64(self.0, _mm512_set1_epi64(bits.into())) })
    }

    #[inline(always)]
    fn unzip(self, next: Self) -> [Self; 2] {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let even = _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14);
            let odd = _mm512_add_epi64(even, _mm512_set1_epi64(1));
            [Self(_mm512_permutex2var_epi64(self.0, even, next.0)), Self(_mm512_permutex2var_epi64(self.0, odd, next.0))]
        }
    }

    #[inline(always)]
    fn zip(self, odd: Self) -> [Self; 2] {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let first = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
            let second = _mm512_add_epi64(first, _mm512_set1_epi64(4));
            [Self(_mm512_permutex2var_epi64(self.0, first, odd.0)), Self(_mm512_permutex2var_epi64(self.0, second, odd.0))]
        }
    }
});
