//! SHA-256 on x86's SHA extension.

use super::{Compress, Keyed, LIMB_LEN, constants::SHA256};
use core::{arch::x86_64::*, mem::transmute};
use cpu::{ShaNi, bytes::array_at, unroll};

const REVERSED: [u8; 16] = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0];
const BIG_ENDIAN_WORDS: [u8; 16] = [3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12];

/// The words a, b, e, f and c, d, g, h, highest first.
type Chain = [__m128i; 2];

#[inline(always)]
fn vector(bytes: [u8; LIMB_LEN]) -> __m128i {
    // SAFETY: both types are 16 bytes of plain data.
    unsafe { transmute::<[u8; LIMB_LEN], __m128i>(bytes) }
}

#[inline(always)]
pub fn xor(a: [u8; LIMB_LEN], b: [u8; LIMB_LEN]) -> [u8; LIMB_LEN] {
    // SAFETY: the target has SSE2, and both types are 16 bytes of plain data.
    unsafe { transmute::<__m128i, [u8; LIMB_LEN]>(_mm_xor_si128(vector(a), vector(b))) }
}

/// Reorders the bytes of each half of a block.
#[inline(always)]
fn shuffle(_: ShaNi, [first, second]: [__m128i; 2], order: [u8; 16]) -> [__m128i; 2] {
    // SAFETY: the token proves SSSE3.
    unsafe { [_mm_shuffle_epi8(first, vector(order)), _mm_shuffle_epi8(second, vector(order))] }
}

#[inline(always)]
fn halves(bytes: &[u8; 32]) -> [__m128i; 2] {
    [vector(*array_at(bytes, 0)), vector(*array_at(bytes, LIMB_LEN))]
}

/// F on `COUNT` chains, whose rounds take turns.
#[inline(always)]
fn compress_each<const COUNT: usize>(
    Keyed(token, key): Keyed<'_, ShaNi, [u8; 32]>,
    starts: [Chain; COUNT],
    inputs: [[u8; 32]; COUNT],
) -> [Chain; COUNT] {
    // The next sixteen words of each message schedule.
    let [w0, w1] = shuffle(token, halves(key), BIG_ENDIAN_WORDS);
    let mut schedules = [[w0; 4]; COUNT];
    unroll!(COUNT, |index| {
        let [w2, w3] = shuffle(token, halves(&inputs[index]), BIG_ENDIAN_WORDS);
        schedules[index] = [w0, w1, w2, w3];
    });

    let mut chains = starts;
    unroll!(16, |four_rounds| {
        unroll!(COUNT, |index| {
            let [mut abef, mut cdgh] = chains[index];
            let [w0, w1, w2, w3] = schedules[index];
            // SAFETY: the token proves the SHA extension and SSSE3, and four constants are a valid vector.
            unsafe {
                let words =
                    _mm_add_epi32(w0, transmute::<[u32; 4], __m128i>(*array_at(&SHA256, 4 * four_rounds)));
                cdgh = _mm_sha256rnds2_epu32(cdgh, abef, words);
                abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(words, words));
                let partial = _mm_add_epi32(_mm_sha256msg1_epu32(w0, w1), _mm_alignr_epi8::<4>(w3, w2));
                schedules[index] = [w1, w2, w3, _mm_sha256msg2_epu32(partial, w3)];
            }
            chains[index] = [abef, cdgh];
        });
    });

    unroll!(COUNT, |index| {
        let [abef, cdgh] = chains[index];
        // SAFETY: the target has SSE2.
        chains[index] =
            unsafe { [_mm_add_epi32(abef, starts[index][0]), _mm_add_epi32(cdgh, starts[index][1])] };
    });
    chains
}

impl Compress<[u8; 32]> for Keyed<'_, ShaNi, [u8; 32]> {
    type Chain = Chain;

    #[inline(always)]
    fn chain(self, bytes: [u8; 32]) -> Chain {
        let [abcd, efgh] = shuffle(self.0, halves(&bytes), REVERSED);
        // SAFETY: the target has SSE2.
        unsafe { [_mm_unpackhi_epi64(efgh, abcd), _mm_unpacklo_epi64(efgh, abcd)] }
    }

    #[inline(always)]
    fn bytes(self, [abef, cdgh]: Chain) -> [u8; 32] {
        // SAFETY: the target has SSE2, and both types are 32 bytes of plain data.
        unsafe {
            let words = [_mm_unpackhi_epi64(cdgh, abef), _mm_unpacklo_epi64(cdgh, abef)];
            transmute::<[__m128i; 2], [u8; 32]>(shuffle(self.0, words, REVERSED))
        }
    }

    #[inline(always)]
    fn compress(self, chain: Chain, tweak: [u8; 32], input: [u8; 32]) -> Chain {
        let tweak = self.chain(tweak);
        // SAFETY: the target has SSE2.
        let start = unsafe { [_mm_xor_si128(chain[0], tweak[0]), _mm_xor_si128(chain[1], tweak[1])] };
        compress_each(self, [start], [input])[0]
    }

    #[inline(always)]
    fn compress_pair(self, chains: [Chain; 2], inputs: [[u8; 32]; 2]) -> [Chain; 2] {
        compress_each(self, chains, inputs)
    }
}
