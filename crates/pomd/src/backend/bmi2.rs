//! SHA-512 on x86: the rounds in general registers, while the vector units extend the schedule ahead of them.

use super::constants::SHA512;
use crate::function::Compress;
use core::{arch::x86_64::*, mem::transmute};
use lanes::cpu::{Avx2, Avx512};
use masking::Be512;

/// A proof of AVX2 and BMI2. Under AVX-512 the same code compiles to rotations and three-way XORs.
pub trait Bmi2: Copy {}
impl Bmi2 for Avx2 {}
impl Bmi2 for Avx512 {}

/// σ0 or σ1, on two words.
#[inline(always)]
fn small_sigma(words: __m128i, [first, second, shift]: [i32; 3]) -> __m128i {
    // SAFETY: the target has SSE2.
    unsafe {
        let mut sum = _mm_srl_epi64(words, _mm_cvtsi32_si128(shift));
        for bits in [first, second] {
            let (down, up) = (_mm_srl_epi64(words, _mm_cvtsi32_si128(bits)), _mm_sll_epi64(words, _mm_cvtsi32_si128(64 - bits)));
            sum = _mm_xor_si128(sum, _mm_or_si128(down, up));
        }
        sum
    }
}

/// Replaces pair `at` of the last sixteen words with the next pair.
#[inline(always)]
fn extend(_: impl Bmi2, w: &mut [__m128i; 8], at: usize) {
    // SAFETY: the token proves SSSE3.
    w[at] = unsafe {
        let sigma0 = small_sigma(_mm_alignr_epi8::<8>(w[(at + 1) % 8], w[at]), [1, 8, 7]);
        let older = _mm_add_epi64(_mm_add_epi64(w[at], sigma0), _mm_alignr_epi8::<8>(w[(at + 5) % 8], w[(at + 4) % 8]));
        _mm_add_epi64(older, small_sigma(w[(at + 7) % 8], [19, 61, 6]))
    };
}

#[inline(always)]
fn round([a, b, c, d, e, f, g, h]: [u64; 8], word: u64) -> [u64; 8] {
    let sigma1 = e.rotate_right(14) ^ e.rotate_right(18) ^ e.rotate_right(41);
    let sigma0 = a.rotate_right(28) ^ a.rotate_right(34) ^ a.rotate_right(39);
    let t = h.wrapping_add(word).wrapping_add((e & f) | (!e & g)).wrapping_add(sigma1);
    let majority = ((a ^ b) & (b ^ c)) ^ b;
    [t.wrapping_add(majority).wrapping_add(sigma0), a, b, c, d.wrapping_add(t), e, f, g]
}

/// Sixteen rounds, with the next sixteen words if `EXTEND`.
#[inline(always)]
fn rounds<const EXTEND: bool>(token: impl Bmi2, state: &mut [u64; 8], w: &mut [__m128i; 8], constants: &[u64; 16]) {
    let mut words = [[0u64; 2]; 8];
    for at in 0..8 {
        // SAFETY: the target has SSE2, and the types are plain data of the same size.
        words[at] = unsafe {
            transmute::<__m128i, [u64; 2]>(_mm_add_epi64(w[at], transmute::<[u64; 2], __m128i>(constants.as_chunks().0[at])))
        };
    }
    // Through memory the words cost the integer units nothing. Extracting them would.
    let words = core::hint::black_box(&words);
    macro_rules! pairs {
        ($($at:literal)+) => {$(
            if EXTEND {
                extend(token, w, $at);
            }
            *state = round(round(*state, words[$at][0]), words[$at][1]);
        )+};
    }
    pairs!(0 1 2 3 4 5 6 7);
}

impl<T: Bmi2> Compress<Be512> for T {
    type Chain = [u64; 8];

    #[inline(always)]
    fn chain(self, block: Be512) -> [u64; 8] {
        let mut words = [0; 8];
        for (word, bytes) in words.iter_mut().zip(block.bytes().as_chunks().0) {
            *word = u64::from_be_bytes(*bytes);
        }
        words
    }

    #[inline(always)]
    fn block(self, chain: [u64; 8]) -> Be512 {
        let mut block = [0; 64];
        for (bytes, word) in block.as_chunks_mut().0.iter_mut().zip(chain) {
            *bytes = word.to_be_bytes();
        }
        Be512::from_bytes(block)
    }

    #[inline(always)]
    fn compress(self, key: &Be512, mut chain: [u64; 8], tweak: Be512, input: Be512) -> [u64; 8] {
        // SAFETY: both types are 128 bytes of plain data.
        let mut w = unsafe { transmute::<[[u64; 8]; 2], [__m128i; 8]>([self.chain(*key), self.chain(input)]) };
        for (word, tweak) in chain.iter_mut().zip(self.chain(tweak)) {
            *word ^= tweak;
        }
        let (mut state, constants) = (chain, SHA512.as_chunks().0);
        for constants in &constants[..4] {
            rounds::<true>(self, &mut state, &mut w, constants);
        }
        rounds::<false>(self, &mut state, &mut w, &constants[4]);
        for (word, end) in chain.iter_mut().zip(state) {
            *word = word.wrapping_add(end);
        }
        chain
    }
}
