//! SHA-256 and SHA-512 on the ARMv8 instructions. A chain is the words in their order.

use super::{
    Compress, Keyed, LIMB_LEN,
    constants::{SHA256, SHA512},
};
use core::{arch::aarch64::*, mem::transmute};
use cpu::{
    ArmSha2, ArmSha512,
    bytes::{array_at, array_at_mut},
    unroll,
};

#[inline(always)]
fn vector(bytes: [u8; LIMB_LEN]) -> uint8x16_t {
    // SAFETY: both types are 16 bytes of plain data.
    unsafe { transmute::<[u8; LIMB_LEN], uint8x16_t>(bytes) }
}

#[inline(always)]
fn limb(vector: uint8x16_t) -> [u8; LIMB_LEN] {
    // SAFETY: both types are 16 bytes of plain data.
    unsafe { transmute::<uint8x16_t, [u8; LIMB_LEN]>(vector) }
}

#[inline(always)]
pub fn xor(a: [u8; LIMB_LEN], b: [u8; LIMB_LEN]) -> [u8; LIMB_LEN] {
    // SAFETY: the target has NEON.
    limb(unsafe { veorq_u8(vector(a), vector(b)) })
}

type Sha256<'a> = Keyed<'a, ArmSha2, [u8; 32]>;

/// F on `COUNT` chains, whose rounds take turns.
#[inline(always)]
fn compress_each<const COUNT: usize>(
    f: Sha256<'_>,
    starts: [[uint32x4_t; 2]; COUNT],
    inputs: [[u8; 32]; COUNT],
) -> [[uint32x4_t; 2]; COUNT] {
    // The next sixteen words of each message schedule.
    let [w0, w1] = f.chain(*f.1);
    let mut schedules = [[w0; 4]; COUNT];
    unroll!(COUNT, |index| {
        let [w2, w3] = f.chain(inputs[index]);
        schedules[index] = [w0, w1, w2, w3];
    });

    let mut chains = starts;
    unroll!(16, |four_rounds| {
        unroll!(COUNT, |index| {
            let [abcd, efgh] = chains[index];
            let [w0, w1, w2, w3] = schedules[index];
            // SAFETY: `f` proves the SHA-256 instructions, and four constants are a valid vector.
            unsafe {
                let words =
                    vaddq_u32(w0, transmute::<[u32; 4], uint32x4_t>(*array_at(&SHA256, 4 * four_rounds)));
                chains[index] = [vsha256hq_u32(abcd, efgh, words), vsha256h2q_u32(efgh, abcd, words)];
                schedules[index] = [w1, w2, w3, vsha256su1q_u32(vsha256su0q_u32(w0, w1), w2, w3)];
            }
        });
    });

    unroll!(COUNT, |index| {
        let [abcd, efgh] = chains[index];
        // SAFETY: the target has NEON.
        chains[index] = unsafe { [vaddq_u32(abcd, starts[index][0]), vaddq_u32(efgh, starts[index][1])] };
    });
    chains
}

impl Compress<[u8; 32]> for Sha256<'_> {
    type Chain = [uint32x4_t; 2];

    #[inline(always)]
    fn chain(self, bytes: [u8; 32]) -> Self::Chain {
        let [first, second] = [vector(*array_at(&bytes, 0)), vector(*array_at(&bytes, LIMB_LEN))];
        // SAFETY: the target has NEON.
        unsafe { [vreinterpretq_u32_u8(vrev32q_u8(first)), vreinterpretq_u32_u8(vrev32q_u8(second))] }
    }

    #[inline(always)]
    fn bytes(self, chain: Self::Chain) -> [u8; 32] {
        let mut bytes = [0; 32];
        unroll!(2, |index| {
            // SAFETY: the target has NEON.
            *array_at_mut(&mut bytes, index * LIMB_LEN) =
                limb(unsafe { vrev32q_u8(vreinterpretq_u8_u32(chain[index])) });
        });
        bytes
    }

    #[inline(always)]
    fn compress(self, chain: Self::Chain, tweak: [u8; 32], input: [u8; 32]) -> Self::Chain {
        let tweak = self.chain(tweak);
        // SAFETY: the target has NEON.
        let start = unsafe { [veorq_u32(chain[0], tweak[0]), veorq_u32(chain[1], tweak[1])] };
        compress_each(self, [start], [input])[0]
    }

    #[inline(always)]
    fn compress_pair(self, chains: [Self::Chain; 2], inputs: [[u8; 32]; 2]) -> [Self::Chain; 2] {
        compress_each(self, chains, inputs)
    }
}

impl Compress<[u8; 64]> for Keyed<'_, ArmSha512, [u8; 64]> {
    type Chain = [uint64x2_t; 4];

    #[inline(always)]
    fn chain(self, bytes: [u8; 64]) -> Self::Chain {
        // SAFETY: the target has NEON.
        let mut chain = [unsafe { vdupq_n_u64(0) }; 4];
        unroll!(4, |index| {
            // SAFETY: the target has NEON.
            chain[index] =
                unsafe { vreinterpretq_u64_u8(vrev64q_u8(vector(*array_at(&bytes, index * LIMB_LEN)))) };
        });
        chain
    }

    #[inline(always)]
    fn bytes(self, chain: Self::Chain) -> [u8; 64] {
        let mut bytes = [0; 64];
        unroll!(4, |index| {
            // SAFETY: the target has NEON.
            *array_at_mut(&mut bytes, index * LIMB_LEN) =
                limb(unsafe { vrev64q_u8(vreinterpretq_u8_u64(chain[index])) });
        });
        bytes
    }

    #[inline(always)]
    fn compress(self, mut chain: Self::Chain, tweak: [u8; 64], input: [u8; 64]) -> Self::Chain {
        let tweak = self.chain(tweak);
        unroll!(4, |index| {
            // SAFETY: the target has NEON.
            chain[index] = unsafe { veorq_u64(chain[index], tweak[index]) };
        });

        // The next sixteen words of the message schedule, in a ring.
        let [w0, w1, w2, w3] = self.chain(*self.1);
        let [w4, w5, w6, w7] = self.chain(input);
        let mut w = [w0, w1, w2, w3, w4, w5, w6, w7];
        let [mut ab, mut cd, mut ef, mut gh] = chain;
        for sixteen_rounds in 0..SHA512.len() / 16 {
            unroll!(8, |at| {
                let constants = *array_at(&SHA512, 16 * sixteen_rounds + 2 * at);
                // SAFETY: `self` proves the SHA-512 instructions, and two constants are a valid vector.
                unsafe {
                    let words = vaddq_u64(w[at], transmute::<[u64; 2], uint64x2_t>(constants));
                    let t = vaddq_u64(vextq_u64::<1>(words, words), gh);
                    let t = vsha512hq_u64(t, vextq_u64::<1>(ef, gh), vextq_u64::<1>(cd, ef));
                    // Two rounds move every working variable down two places.
                    (ab, cd, ef, gh) = (vsha512h2q_u64(t, cd, ab), ab, vaddq_u64(cd, t), ef);
                    let middle = vextq_u64::<1>(w[(at + 4) % 8], w[(at + 5) % 8]);
                    w[at] = vsha512su1q_u64(vsha512su0q_u64(w[at], w[(at + 1) % 8]), w[(at + 7) % 8], middle);
                }
            });
        }
        // SAFETY: the target has NEON.
        unsafe {
            [
                vaddq_u64(ab, chain[0]),
                vaddq_u64(cd, chain[1]),
                vaddq_u64(ef, chain[2]),
                vaddq_u64(gh, chain[3]),
            ]
        }
    }
}
