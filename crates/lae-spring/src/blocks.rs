//! Blocks of 127 bits, eight to a chunk of 127 bytes. A block is the top of a big-endian integer.

use cpu::bytes::{array_at, array_at_mut};
use masking::{Be127, Double};
use mode::Buf;

pub const CHUNK_LEN: usize = 127;
pub const BLOCK_BITS: usize = 127;

pub type Chunk = [u8; CHUNK_LEN];

/// The blocks that `len` bytes of a chunk or more reach into.
#[inline]
pub fn count(len: usize) -> usize {
    len / CHUNK_LEN * 8 + (len % CHUNK_LEN * 8).div_ceil(BLOCK_BITS)
}

/// The blocks of up to a chunk, filled with zeros.
#[inline(always)]
pub fn unpack(bytes: &[u8]) -> [u128; 8] {
    let mut filled = None;
    let chunk: &Chunk = bytes.first_chunk().unwrap_or_else(|| {
        let filled = filled.insert([0; CHUNK_LEN]);
        filled[..bytes.len()].copy_from_slice(bytes);
        filled
    });
    let mut words = [u128::from_be_bytes(*chunk.last_chunk().expect("a chunk is longer")) << 8; 8];
    cpu::unroll!(7, |index| {
        words[index] = u128::from_be_bytes(*array_at(chunk, 16 * index));
    });
    let mut blocks = [words[0] & !1; 8];
    cpu::unroll!(7, |before| {
        // Block i starts i bits before word i.
        let index = before + 1;
        blocks[index] = (words[before] << (128 - index) | words[index] >> index) & !1;
    });
    blocks
}

/// A chunk as eight words, each with its offset. The last word comes first, since it overlaps its neighbour, which
/// has the right value for that byte.
#[inline(always)]
fn packed_words(blocks: &[u128; 8]) -> [(usize, u128); 8] {
    let mut words = [(CHUNK_LEN - 16, blocks[7] >> 1); 8];
    cpu::unroll!(7, |index| {
        words[index + 1] = (16 * index, blocks[index] << index | blocks[index + 1] >> (127 - index));
    });
    words
}

/// The inverse of [`unpack`].
#[inline(always)]
pub fn pack(blocks: &[u128; 8]) -> Chunk {
    let words = packed_words(blocks);
    let mut chunk = [0; CHUNK_LEN];
    cpu::unroll!(8, |index| {
        let (offset, word) = words[index];
        *array_at_mut(&mut chunk, offset) = word.to_be_bytes();
    });
    chunk
}

/// Writes a whole chunk's input XOR the packed blocks.
#[inline(always)]
pub fn xor_packed(blocks: &[u128; 8], mut chunk: Buf<'_, '_>) {
    let mut words = packed_words(blocks);
    // All is read before any is written, since two of the words overlap.
    cpu::unroll!(8, |index| {
        let (offset, word) = &mut words[index];
        *word ^= u128::from_be_bytes(*array_at(chunk.get_in(), *offset));
    });
    cpu::unroll!(8, |index| {
        let (offset, word) = words[index];
        *array_at_mut(chunk.get_out(), offset) = word.to_be_bytes();
    });
}

/// A string's last block: an empty string has one too.
#[derive(Clone, Copy)]
pub struct Last {
    /// Its place in its chunk.
    pub index: usize,
    bits: usize,
}

impl Last {
    /// Splits a string's length into whole chunks, and a last chunk that is empty only if the string is.
    pub fn chunks_before(len: usize) -> usize {
        len.saturating_sub(1) / CHUNK_LEN * CHUNK_LEN
    }

    /// In a last chunk of `len` bytes.
    pub fn of(len: usize) -> Self {
        let index = count(len).saturating_sub(1);
        Self { index, bits: 8 * len - BLOCK_BITS * index }
    }

    pub fn is_whole(self) -> bool {
        self.bits == BLOCK_BITS
    }

    /// pad(X), where X is as many of `block`'s first bits as the last block has.
    pub fn pad(self, block: u128) -> u128 {
        (block & !(u128::MAX >> self.bits) | 1 << (127 - self.bits)) & !1
    }
}

/// 2·`block` in GF(2^127).
#[inline]
pub fn double(block: u128) -> u128 {
    u128::from_be_bytes(*Be127::from_bytes((block >> 1).to_be_bytes()).double().bytes()) << 1
}

/// A 12-byte nonce at the top of a block.
pub fn nonce_block(nonce: &[u8]) -> u128 {
    cpu::bytes::load_short(&nonce[..12]).swap_bytes()
}
