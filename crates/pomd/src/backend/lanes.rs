//! SHA-2's compression function with one chain in each lane, as FIPS 180-4 writes it (sections 6.2.2 and 6.4.2).

use super::constants::{SHA256, SHA512};
use core::ops::{BitAnd, BitXor};
use cpu::{Token, unroll};
use mode::GROUP;

/// What tells SHA-256 from SHA-512, besides the size of a word (sections 4.1.2 and 4.1.3).
pub struct Variant {
    rounds: usize,
    /// The three rotations of Σ0 and of Σ1.
    big_sigmas: [[u32; 3]; 2],
    /// The two rotations and the shift of σ0 and of σ1.
    small_sigmas: [[u32; 3]; 2],
}

pub const WORDS_32: Variant = Variant {
    rounds: SHA256.len(),
    big_sigmas: [[2, 13, 22], [6, 11, 25]],
    small_sigmas: [[7, 18, 3], [17, 19, 10]],
};
pub const WORDS_64: Variant = Variant {
    rounds: SHA512.len(),
    big_sigmas: [[28, 34, 39], [14, 18, 41]],
    small_sigmas: [[1, 8, 7], [19, 61, 6]],
};

/// A vector of 32-bit or of 64-bit words. A value is made only from a token, and proves its instructions.
pub trait ShaWords: Copy + BitXor<Output = Self> + BitAnd<Output = Self> {
    type Token: Token;
    const VARIANT: Variant;
    const WORD_LEN: usize;
    const LANES: usize = size_of::<Self>() / Self::WORD_LEN;

    /// `word`, or its low half, in every lane.
    fn splat(token: Self::Token, word: u64) -> Self;
    /// The big-endian words at `offset` in `bytes`.
    fn load(token: Self::Token, bytes: &[u8], offset: usize) -> Self;
    fn store(self, bytes: &mut [u8], offset: usize);

    fn add(self, other: Self) -> Self;
    fn rotr(self, bits: u32) -> Self;
    fn shr(self, bits: u32) -> Self;

    /// Maj: each bit as at least two of the three have it.
    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        b ^ ((self ^ b) & (b ^ c))
    }

    /// The even words of both vectors, and their odd words.
    fn unzip(self, next: Self) -> [Self; 2];
    /// The inverse of that.
    fn zip(self, odd: Self) -> [Self; 2];
}

/// Replaces chains H by F(H, X), a vector of them at a time, while enough of the first `count` remain.
/// Returns how many of those it did.
pub fn compress_most<W: ShaWords, const LEN: usize>(
    token: W::Token,
    key: &super::ShaKey<LEN>,
    chains: &mut [[u8; LEN]; GROUP],
    inputs: &[[u8; LEN]; GROUP],
    count: usize,
) -> usize {
    let (key, fewest) = (&key.bytes, usize::from(key.lanes.fewest));
    cpu::enter!(token, {
        let mut done = 0;
        while done + fewest <= count {
            let chains = chains[done..][..W::LANES].as_flattened_mut();
            let input = load_blocks(token, inputs[done..][..W::LANES].as_flattened());
            store_blocks(compress::<W>(token, key, load_blocks(token, chains), input), chains);
            done += W::LANES;
        }
        done.min(count)
    })
}

/// One block of eight words for each lane, as eight vectors that each hold one word of every block.
///
/// Unzipping all eight vectors moves the lowest bit of each word's index to the top. Three times, and the index within
/// a block has changed places with the number of the block.
#[inline(always)]
pub fn load_blocks<W: ShaWords>(token: W::Token, blocks: &[u8]) -> [W; 8] {
    let mut vectors = [W::splat(token, 0); 8];
    unroll!(8, |index| {
        vectors[index] = W::load(token, blocks, index * size_of::<W>());
    });
    unroll!(3, |_| {
        let before = vectors;
        unroll!(4, |pair| {
            [vectors[pair], vectors[pair + 4]] = before[2 * pair].unzip(before[2 * pair + 1]);
        });
    });
    vectors
}

#[inline(always)]
pub fn store_blocks<W: ShaWords>(mut vectors: [W; 8], blocks: &mut [u8]) {
    unroll!(3, |_| {
        let before = vectors;
        unroll!(4, |pair| {
            [vectors[2 * pair], vectors[2 * pair + 1]] = before[pair].zip(before[pair + 4]);
        });
    });
    unroll!(8, |index| {
        vectors[index].store(blocks, index * size_of::<W>());
    });
}

#[inline(always)]
pub fn compress<W: ShaWords>(token: W::Token, key: &[u8], chain: [W; 8], input: [W; 8]) -> [W; 8] {
    // The message schedule's last sixteen words, in a ring.
    let mut w = cpu::repeat::<_, 16>(input[0]);
    unroll!(8, |index| {
        let word = cpu::bytes::load_short(&key[index * W::WORD_LEN..][..W::WORD_LEN]) as u64;
        w[index] = W::splat(token, word.swap_bytes() >> (64 - 8 * W::WORD_LEN));
        w[index + 8] = input[index];
    });

    let mut state = chain;
    let last_sixteen = W::VARIANT.rounds - 16;
    for first in (0..last_sixteen).step_by(16) {
        // Each round is followed by the word for 16 rounds on, which fills the gaps in the rounds' own chain.
        unroll!(16, |t| {
            state = one_round(state, w[t].add(constant(token, first + t)));
            let sigmas = small_sigma(w[(t + 1) % 16], 0).add(small_sigma(w[(t + 14) % 16], 1));
            w[t] = w[t].add(w[(t + 9) % 16]).add(sigmas);
        });
    }
    unroll!(16, |t| state = one_round(state, w[t].add(constant(token, last_sixteen + t))));
    unroll!(8, |index| {
        state[index] = state[index].add(chain[index]);
    });
    state
}

#[inline(always)]
fn constant<W: ShaWords>(token: W::Token, round: usize) -> W {
    W::splat(token, if W::WORD_LEN == 4 { SHA256[round].into() } else { SHA512[round] })
}

#[inline(always)]
fn one_round<W: ShaWords>([a, b, c, d, e, f, g, h]: [W; 8], word_and_constant: W) -> [W; 8] {
    let choice = g ^ (e & (f ^ g));
    let t1 = h.add(word_and_constant).add(choice).add(big_sigma(e, 1));
    let t2 = big_sigma(a, 0).add(a.majority(b, c));
    [t1.add(t2), a, b, c, d.add(t1), e, f, g]
}

#[inline(always)]
fn big_sigma<W: ShaWords>(x: W, which: usize) -> W {
    let [first, second, third] = W::VARIANT.big_sigmas[which];
    x.rotr(first) ^ x.rotr(second) ^ x.rotr(third)
}

#[inline(always)]
fn small_sigma<W: ShaWords>(x: W, which: usize) -> W {
    let [first, second, shift] = W::VARIANT.small_sigmas[which];
    x.rotr(first) ^ x.rotr(second) ^ x.shr(shift)
}

#[cfg(test)]
mod tests {
    use super::{
        super::{Compress, Keyed, x86_words::*},
        *,
    };
    use core::array::from_fn;
    use cpu::{Avx2, Avx512, Portable};

    /// A CPU with SHA-NI never chooses some of these, so only this test reaches them there.
    fn equals_sha2<W: ShaWords, const LEN: usize>(token: W::Token)
    where
        for<'a> Keyed<'a, Portable, [u8; LEN]>: Compress<[u8; LEN]>,
    {
        let blocks = |seed: usize| from_fn(|block| from_fn(|byte| ((seed + 7 * block + byte) % 251) as u8));
        let key = blocks(0)[0];
        let before: [_; GROUP] = blocks(1);
        let inputs = blocks(2);
        let mut chains = before;
        let keyed = crate::backend::ShaKey {
            bytes: key,
            backend: cpu::Backend::Portable,
            lanes: crate::backend::Lanes { backend: cpu::Backend::Portable, fewest: 1 },
        };
        assert_eq!(compress_most::<W, LEN>(token, &keyed, &mut chains, &inputs, GROUP), GROUP);

        let f = Keyed(Portable, &key);
        for index in 0..GROUP {
            assert_eq!(chains[index], f.bytes(f.compress(f.chain(before[index]), [0; LEN], inputs[index])));
        }
    }

    #[test]
    fn every_width_that_the_cpu_has() {
        if let Some(token) = Avx2::detect() {
            equals_sha2::<U32x8, 32>(token);
            equals_sha2::<U64x4, 64>(token);
        }
        if let Some(token) = Avx512::detect() {
            equals_sha2::<U32x16, 32>(token);
            equals_sha2::<U64x8, 64>(token);
        }
    }
}
