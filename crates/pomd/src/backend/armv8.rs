//! SHA-256 and SHA-512 on the ARMv8 instructions.

use super::constants::{SHA256, SHA512};
use crate::function::Compress;
use core::{arch::aarch64::*, mem::transmute};
use lanes::cpu::{ArmSha2, ArmSha512};
use masking::{Be256, Be512};

/// A chain is the words in their order.
macro_rules! layout {
    ($block:ident, [$vector:ty; $count:literal], $reverse:ident) => {
        type Chain = [$vector; $count];

        #[inline(always)]
        fn chain(self, block: $block) -> Self::Chain {
            // SAFETY: the target has NEON, and the types are plain data of the same size.
            unsafe {
                let mut vectors = transmute::<[u8; 16 * $count], [uint8x16_t; $count]>(*block.bytes());
                for vector in &mut vectors {
                    *vector = $reverse(*vector);
                }
                transmute::<[uint8x16_t; $count], Self::Chain>(vectors)
            }
        }

        #[inline(always)]
        fn block(self, chain: Self::Chain) -> $block {
            // SAFETY: the types are plain data of the same size.
            let bytes =
                |chain| $block::from_bytes(unsafe { transmute::<Self::Chain, [u8; 16 * $count]>(chain) });
            // Reversing each word is its own inverse.
            bytes(self.chain(bytes(chain)))
        }
    };
}

impl Compress<Be256> for ArmSha2 {
    layout!(Be256, [uint32x4_t; 2], vrev32q_u8);

    #[inline(always)]
    fn compress(self, key: &Be256, chain: Self::Chain, tweak: Be256, input: Be256) -> Self::Chain {
        let ([w0, w1], [w2, w3], tweak) = (self.chain(*key), self.chain(input), self.chain(tweak));
        let mut w = [w0, w1, w2, w3];
        // SAFETY: `self` proves the SHA-256 instructions, and each load has its four constants.
        unsafe {
            let start = [veorq_u32(chain[0], tweak[0]), veorq_u32(chain[1], tweak[1])];
            let [mut abcd, mut efgh] = start;
            for constants in SHA256.as_chunks::<4>().0 {
                let words = vaddq_u32(w[0], vld1q_u32(constants.as_ptr()));
                (abcd, efgh) = (vsha256hq_u32(abcd, efgh, words), vsha256h2q_u32(efgh, abcd, words));
                w = [w[1], w[2], w[3], vsha256su1q_u32(vsha256su0q_u32(w[0], w[1]), w[2], w[3])];
            }
            [vaddq_u32(abcd, start[0]), vaddq_u32(efgh, start[1])]
        }
    }
}

impl Compress<Be512> for ArmSha512 {
    layout!(Be512, [uint64x2_t; 4], vrev64q_u8);

    #[inline(always)]
    fn compress(self, key: &Be512, mut chain: Self::Chain, tweak: Be512, input: Be512) -> Self::Chain {
        let ([w0, w1, w2, w3], [w4, w5, w6, w7], tweak) =
            (self.chain(*key), self.chain(input), self.chain(tweak));
        let mut w = [w0, w1, w2, w3, w4, w5, w6, w7];
        // SAFETY: `self` proves the SHA-512 instructions, and each load has its two constants.
        unsafe {
            for index in 0..4 {
                chain[index] = veorq_u64(chain[index], tweak[index]);
            }
            let [mut ab, mut cd, mut ef, mut gh] = chain;
            for constants in SHA512.as_chunks::<2>().0.as_chunks::<8>().0 {
                for at in 0..8 {
                    let words = vaddq_u64(w[at], vld1q_u64(constants[at].as_ptr()));
                    let t = vaddq_u64(vextq_u64::<1>(words, words), gh);
                    let t = vsha512hq_u64(t, vextq_u64::<1>(ef, gh), vextq_u64::<1>(cd, ef));
                    (ab, cd, ef, gh) = (vsha512h2q_u64(t, cd, ab), ab, vaddq_u64(cd, t), ef);
                    let middle = vextq_u64::<1>(w[(at + 4) % 8], w[(at + 5) % 8]);
                    w[at] = vsha512su1q_u64(vsha512su0q_u64(w[at], w[(at + 1) % 8]), w[(at + 7) % 8], middle);
                }
            }
            [
                vaddq_u64(ab, chain[0]),
                vaddq_u64(cd, chain[1]),
                vaddq_u64(ef, chain[2]),
                vaddq_u64(gh, chain[3]),
            ]
        }
    }
}
