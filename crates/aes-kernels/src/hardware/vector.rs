//! The instructions that a back end supplies.

use crate::{BLOCK_LEN, Block, WIDEST};
use core::ops::{BitAnd, BitXor};
use cpu::Token;

/// An index for [`Vector::shuffle`].
pub const GIVES_ZERO: u8 = 0x80;

/// A register of blocks, each a little-endian integer.
///
/// A value is made only from a token, so holding one proves that the CPU can work on it. Every operation but `first`
/// and `fold` keeps each block to itself.
pub trait Vector: Copy + BitXor<Output = Self> + BitAnd<Output = Self> {
    /// The proof of its instructions.
    type Token: Token;
    /// The same instructions on one block.
    type Narrow: Vector<Token: From<Self::Token>>;

    /// How many blocks.
    const BLOCKS: usize;
    /// How many bytes.
    const LEN: usize = BLOCK_LEN * Self::BLOCKS;
    /// Whether there are 32 such registers, and not 16.
    const HAS_32_REGISTERS: bool;
    /// Whether a round's key goes in before SubBytes, as on Arm, and not after MixColumns.
    const KEY_FIRST: bool;

    /// `block` in every place.
    fn splat(token: Self::Token, block: Block) -> Self;
    /// The vector at `offset` in `bytes`.
    fn load(token: Self::Token, bytes: &[u8], offset: usize) -> Self;
    /// From one block to a vector of them, then zeros.
    fn load_part(token: Self::Token, blocks: &[u8]) -> Self;
    /// Writes it at `offset` in `bytes`.
    fn store(self, bytes: &mut [u8], offset: usize);
    /// Fills `blocks`, which are from one to a vector.
    fn store_part(self, blocks: &mut [u8]);
    /// The first block.
    fn first(self) -> Block;
    /// The XOR of the blocks.
    fn fold(self) -> Block;

    /// One of AES's middle rounds (FIPS 197, section 5.1), or of the equivalent inverse cipher's (section 5.3.5).
    fn middle_round<const DECRYPTS: bool>(self, key: Self) -> Self;
    /// The last round. `key` goes in at the end, and `previous_key` first if [`KEY_FIRST`](Self::KEY_FIRST).
    fn last_round<const DECRYPTS: bool>(self, previous_key: Self, key: Self) -> Self;
    /// InvMixColumns (FIPS 197, section 5.3.3) on one block.
    fn inverse_mix_columns(token: Self::Token, block: Block) -> Block;

    /// Each block's bytes at `indices`, which are under 16 or [`GIVES_ZERO`].
    fn shuffle(self, indices: Block) -> Self;
    /// Shifts each 64-bit half up by 0 to 64 bits.
    fn shift_halves_up(self, bits: u32) -> Self;
    /// Shifts each 64-bit half down by 0 to 64 bits.
    fn shift_halves_down(self, bits: u32) -> Self;
    /// The carry-less product of each block's lower half with a public factor.
    fn times_lower_half(self, factor: u64) -> Self;
    /// The same for the upper half.
    fn times_upper_half(self, factor: u64) -> Self;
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

    /// Each 64-bit half of block i shifted up by i bits, and the bits that left it, if one instruction can do each.
    #[inline(always)]
    fn shift_halves_by_place(self) -> Option<[Self; 2]> {
        None
    }

    /// Moves each block's bytes to higher places, or for a negative count to lower ones.
    #[inline(always)]
    fn shift_bytes(self, count: i32) -> Self {
        const NONE: [u8; BLOCK_LEN] = [GIVES_ZERO; BLOCK_LEN];
        const TRACK: &[u8] =
            [NONE, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], NONE].as_flattened();
        self.shuffle(Block::at(TRACK, (BLOCK_LEN as i32 - count) as usize))
    }

    /// Reverses each block's bytes, which turns a big-endian integer into one that these instructions can work on.
    #[inline(always)]
    fn reverse_bytes(self) -> Self {
        self.shuffle(Block::new([15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]))
    }

    /// Zeroes all but the first `count` blocks, which are at most all.
    #[inline(always)]
    fn keep(self, token: Self::Token, count: usize) -> Self {
        const LEN: usize = WIDEST * BLOCK_LEN;
        const ONES_THEN_ZEROS: &[u8] = [[0xff; LEN], [0; LEN]].as_flattened();
        self & Self::load(token, ONES_THEN_ZEROS, LEN - count * BLOCK_LEN)
    }

    /// The block at a public `index`.
    #[inline(always)]
    fn block(self, index: usize) -> Block {
        let mut blocks = [0; WIDEST * BLOCK_LEN];
        self.store(&mut blocks, 0);
        Block::at(&blocks, index % Self::BLOCKS * BLOCK_LEN)
    }
}

/// `value` in each word of a 64-bit integer.
#[inline(always)]
pub const fn repeat(word_bits: u32, value: u64) -> u64 {
    // All ones divided by a word of ones is a 1 in each word.
    u64::MAX / (u64::MAX >> (64 - word_bits)) * value
}
