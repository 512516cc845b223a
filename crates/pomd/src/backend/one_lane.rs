//! One chain of SHA-256 on x86 without SHA-NI: the lanes' code in general registers, with BMI's `rorx` and `andn`.

use super::{
    Compress, Keyed,
    lanes::{self, ShaWords, Variant, WORDS_32},
};
use cpu::{
    Avx2,
    bytes::{array_at, array_at_mut},
    unroll,
};

impl ShaWords for u32 {
    type Token = Avx2;
    const VARIANT: Variant = WORDS_32;
    const WORD_LEN: usize = 4;

    #[inline(always)]
    fn splat(_: Avx2, word: u64) -> u32 {
        word as u32
    }

    #[inline(always)]
    fn load(_: Avx2, bytes: &[u8], offset: usize) -> u32 {
        u32::from_be_bytes(*array_at(bytes, offset))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8], offset: usize) {
        *array_at_mut(bytes, offset) = self.to_be_bytes();
    }

    #[inline(always)]
    fn add(self, other: u32) -> u32 {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn rotr(self, bits: u32) -> u32 {
        self.rotate_right(bits)
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> u32 {
        self >> bits
    }

    #[inline(always)]
    fn unzip(self, next: u32) -> [u32; 2] {
        [self, next]
    }

    #[inline(always)]
    fn zip(self, odd: u32) -> [u32; 2] {
        [self, odd]
    }
}

impl Compress<[u8; 32]> for Keyed<'_, Avx2, [u8; 32]> {
    type Chain = [u32; 8];

    #[inline(always)]
    fn chain(self, bytes: [u8; 32]) -> [u32; 8] {
        lanes::load_blocks(self.0, &bytes)
    }

    #[inline(always)]
    fn bytes(self, chain: [u32; 8]) -> [u8; 32] {
        let mut bytes = [0; 32];
        lanes::store_blocks(chain, &mut bytes);
        bytes
    }

    /// A kernel of its own, since the rounds need every register and a mode has several calls.
    #[inline(always)]
    fn compress(self, mut chain: [u32; 8], tweak: [u8; 32], input: [u8; 32]) -> [u32; 8] {
        let tweak = self.chain(tweak);
        unroll!(8, |index| chain[index] ^= tweak[index]);
        let Self(token, key) = self;
        cpu::enter!(token, lanes::compress(token, key, chain, lanes::load_blocks(token, &input)))
    }
}
