//! SHA-256 on x86's SHA extension.

use super::constants::SHA256;
use crate::function::Compress;
use core::{arch::x86_64::*, mem::transmute};
use lanes::cpu::ShaNi;
use masking::Be256;

/// Reorders the bytes of each half of a block.
#[inline(always)]
fn shuffle(_: ShaNi, block: [u8; 32], order: [u8; 16]) -> [__m128i; 2] {
    // SAFETY: the token proves SSSE3, and the types are plain data of the same sizes.
    unsafe {
        let ([first, second], order) =
            (transmute::<[u8; 32], [__m128i; 2]>(block), transmute::<[u8; 16], __m128i>(order));
        [_mm_shuffle_epi8(first, order), _mm_shuffle_epi8(second, order)]
    }
}

const REVERSED: [u8; 16] = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0];
const BIG_ENDIAN_WORDS: [u8; 16] = [3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12];

impl Compress<Be256> for ShaNi {
    /// The words a, b, e, f and c, d, g, h, highest first.
    type Chain = [__m128i; 2];

    #[inline(always)]
    fn chain(self, block: Be256) -> Self::Chain {
        let [abcd, efgh] = shuffle(self, *block.bytes(), REVERSED);
        // SAFETY: the target has SSE2.
        unsafe { [_mm_unpackhi_epi64(efgh, abcd), _mm_unpacklo_epi64(efgh, abcd)] }
    }

    #[inline(always)]
    fn block(self, [abef, cdgh]: Self::Chain) -> Be256 {
        // SAFETY: the target has SSE2, and the types are plain data of the same sizes.
        Be256::from_bytes(unsafe {
            let words = transmute::<[__m128i; 2], [u8; 32]>([
                _mm_unpackhi_epi64(cdgh, abef),
                _mm_unpacklo_epi64(cdgh, abef),
            ]);
            transmute::<[__m128i; 2], [u8; 32]>(shuffle(self, words, REVERSED))
        })
    }

    #[inline(always)]
    fn compress(self, key: &Be256, chain: Self::Chain, tweak: Be256, input: Be256) -> Self::Chain {
        let ([w0, w1], [w2, w3]) =
            (shuffle(self, *key.bytes(), BIG_ENDIAN_WORDS), shuffle(self, *input.bytes(), BIG_ENDIAN_WORDS));
        let (mut w, tweak) = ([w0, w1, w2, w3], self.chain(tweak));
        // SAFETY: `self` proves the SHA extension and SSSE3, and each load has its four constants.
        unsafe {
            let start = [_mm_xor_si128(chain[0], tweak[0]), _mm_xor_si128(chain[1], tweak[1])];
            let [mut abef, mut cdgh] = start;
            for constants in SHA256.as_chunks::<4>().0 {
                let words = _mm_add_epi32(w[0], _mm_loadu_si128(constants.as_ptr().cast()));
                cdgh = _mm_sha256rnds2_epu32(cdgh, abef, words);
                abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(words, words));
                let partial =
                    _mm_add_epi32(_mm_sha256msg1_epu32(w[0], w[1]), _mm_alignr_epi8::<4>(w[3], w[2]));
                w = [w[1], w[2], w[3], _mm_sha256msg2_epu32(partial, w[3])];
            }
            [_mm_add_epi32(abef, start[0]), _mm_add_epi32(cdgh, start[1])]
        }
    }
}
