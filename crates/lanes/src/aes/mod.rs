//! 128-bit block ciphers in batches: AES fused with its masks where the CPU has it, and any other cipher through
//! the `cipher` traits.
//!
//! A mode is written once, generic over [`Cipher`], and [`with_cipher!`](crate::with_cipher) runs it on the back end
//! that its key has.

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod arm;
mod block;
mod fused;
mod generic;
pub mod kernels;
mod keyed;
pub mod linear;
pub mod tower;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

pub use block::Block;
pub use keyed::{Engine, Forward, Invertible, Keyed, backend};

use core::ops::{BitAnd, BitXor};

/// The vectors in a batch: enough to fill the AES units' pipelines.
pub const BATCH: usize = 8;

/// The blocks in the widest vector.
pub const WIDEST: usize = 4;

/// A few blocks, each a little-endian integer. A value exists only if the CPU can work on it.
pub trait Vector: Copy + BitXor<Output = Self> + BitAnd<Output = Self> {
    /// How many blocks.
    const BLOCKS: usize;
    /// How many bytes.
    const LEN: usize = 16 * Self::BLOCKS;

    /// Fills the first [`LEN`](Self::LEN) of `bytes`.
    fn store(self, bytes: &mut [u8]);
    /// Fills `blocks`, which are at least one and at most [`BLOCKS`](Self::BLOCKS).
    fn store_part(self, blocks: &mut [u8]);
    /// The first block.
    fn first(self) -> Block;
    /// The XOR of the blocks.
    fn fold(self) -> Block;

    /// SubBytes, ShiftRows and MixColumns, then XOR with `key`.
    fn round(self, key: Self) -> Self;
    /// Shifts each block up by whole bytes, or down for a negative count.
    fn shift_bytes(self, count: i32) -> Self;
    /// Shifts each 64-bit half up by 1 to 63 bits, or down for a negative count.
    fn shift_halves(self, bits: i32) -> Self;
    /// The carry-less product of each block's upper or lower half with a public factor.
    fn carryless<const UPPER: bool>(self, factor: u64) -> Self;
    /// Shifts each word of 8, 16, 32 or 64 bits up by one.
    fn double_words(self, word_bits: u32) -> Self;
    /// `value` in each word whose top bit is set, and zero in the others.
    fn where_top_bit(self, word_bits: u32, value: u64) -> Self;

    /// For each word, the entry that its top four bits select, if a shuffle within registers can do that. `table`
    /// is the 16 words, repeated, and is linear in the four bits.
    #[inline(always)]
    fn by_top_nibble(self, _word_bits: u32, _table: &[u8; 128]) -> Option<Self> {
        None
    }

    /// The block at a public `index`.
    #[inline(always)]
    fn block(self, index: usize) -> Block {
        let mut blocks = [[0; 16]; WIDEST];
        self.store(blocks.as_flattened_mut());
        blocks[index % Self::BLOCKS].into()
    }
}

/// A keyed block cipher on one back end.
pub trait Cipher: Copy {
    /// Its widest vector.
    type Vector: Vector;

    /// `block` in every place.
    fn splat(self, block: Block) -> Self::Vector;
    /// The first bytes of `bytes`.
    fn load(self, bytes: &[u8]) -> Self::Vector;
    /// At least one block and at most a vector of them, then zeros.
    fn load_part(self, blocks: &[u8]) -> Self::Vector;

    /// E(`inputs`) ^ `masks`, or the same with D.
    fn crypt<const N: usize, const INVERSE: bool>(
        self,
        inputs: [Self::Vector; N],
        masks: [Self::Vector; N],
    ) -> [Self::Vector; N];

    /// E on a few blocks, side by side.
    fn encrypt_each<const N: usize>(self, blocks: [Block; N]) -> [Block; N];

    /// E.
    #[inline(always)]
    fn encrypt(self, block: Block) -> Block {
        self.encrypt_each([block])[0]
    }

    /// Zeroes all but the first `count` blocks.
    #[inline(always)]
    fn keep(self, vector: Self::Vector, count: usize) -> Self::Vector {
        const EDGE: [[u8; 16 * WIDEST]; 2] = [[0xff; 16 * WIDEST], [0; 16 * WIDEST]];
        vector & self.load(&EDGE.as_flattened()[16 * (WIDEST - count.min(WIDEST))..])
    }
}

/// Evaluates `body` with `cipher` bound to an [`Engine`]'s [`Cipher`], in a function compiled for that back end.
#[macro_export]
macro_rules! with_cipher {
    ($engine:expr, |$cipher:ident| $body:expr) => {
        match $engine {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            $crate::aes::Engine::Vaes512($cipher) => $crate::enter!($cipher.token(), $body),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            $crate::aes::Engine::Vaes256($cipher) => $crate::enter!($cipher.token(), $body),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            $crate::aes::Engine::AesNi($cipher) => $crate::enter!($cipher.token(), $body),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            $crate::aes::Engine::ArmAes($cipher) => $crate::enter!($cipher.token(), $body),
            $crate::aes::Engine::Generic($cipher) => $crate::enter!($crate::cpu::Portable, $body),
        }
    };
}

/// `value` in each word of a 64-bit integer.
#[inline(always)]
const fn repeat(word_bits: u32, value: u64) -> u64 {
    u64::MAX / (u64::MAX >> (64 - word_bits)) * value
}
