//! The two sponges of MRS, of which MRSO takes the first. As in `plain/`, a block X makes the state P(S ^ X).

use super::{
    permuter::Permuter,
    rows::{Blocks, NO_PAD, Rows},
    seeds::{nonce_row, sponge_seed},
};
use crate::{
    backend::{Lanes, ROW_LEN, Row},
    blake2b::BLOCK_LEN,
    key::{Key, Permutation, Tag},
    plain::{
        blocks::Lengths,
        mrs::{CAPACITY, Phase},
    },
};
use cpu::{
    bytes::{array_at, array_at_mut, take},
    unroll,
};
use mode::{Buf, Direction};

/// The rows that the encrypting sponge outputs a call. The last row is its capacity.
const RATE_ROWS: usize = RATE / ROW_LEN;
const RATE: usize = BLOCK_LEN - CAPACITY;

/// The absorbing sponge's first state.
#[inline(always)]
pub fn start<L: Permuter<N>, const N: usize>(lanes: L, key: &Key, nonce: &[u8]) -> Rows<L::Row> {
    lanes.permute(key.p, sponge_seed(lanes, key, nonce_row(lanes, nonce), Phase::Absorbing))
}

/// Removes the next block from `data`, which is not empty, and fills it with zeros.
#[inline(always)]
pub fn next_block<L: Lanes<N>, const N: usize>(lanes: L, data: &mut &[u8]) -> Rows<L::Row> {
    let block = lanes.read_padded(data, NO_PAD);
    *data = &data[data.len().min(BLOCK_LEN)..];
    block
}

/// The last block that is absorbed: le64(|A|) ‖ le64(|M|).
#[inline(always)]
pub fn lengths_block<L: Lanes<N>, const N: usize>(lanes: L, lengths: Lengths) -> Rows<L::Row> {
    let mut block = lanes.zero();
    block.0[0] = lanes.row([lengths.header, lengths.message, 0, 0]);
    block
}

/// Absorbs each block of `data`.
#[inline(always)]
pub fn absorb<L: Permuter<N>, const N: usize>(
    lanes: L,
    p: Permutation,
    mut sponge: Rows<L::Row>,
    mut data: &[u8],
) -> Rows<L::Row> {
    while !data.is_empty() {
        sponge = lanes.permute(p, sponge ^ next_block(lanes, &mut data));
    }
    sponge
}

/// Absorbs the lengths, and returns the tag.
#[inline(always)]
pub fn tag<L: Permuter<N>, const N: usize>(
    lanes: L,
    p: Permutation,
    sponge: Rows<L::Row>,
    lengths: Lengths,
) -> Tag {
    lanes.permute(p, sponge ^ lengths_block(lanes, lengths)).head().bytes()
}

/// Encrypts or decrypts the next block of `buffer`, whose ciphertext replaces the state's first bytes. Returns whether
/// more follows, in which case the state must be permuted.
#[inline(always)]
pub fn duplex_block<L: Lanes<N>, const N: usize>(
    lanes: L,
    direction: Direction,
    sponge: &mut Rows<L::Row>,
    buffer: &mut Buf<'_, '_>,
) -> bool {
    if buffer.len() <= RATE {
        lanes.apply_stream(*sponge, buffer.reborrow());
        return false;
    }
    let mut block = take(buffer, RATE);
    unroll!(RATE_ROWS, |row| {
        let input = lanes.load(array_at(block.get_in(), row * ROW_LEN));
        let output = sponge.0[row] ^ input;
        *array_at_mut(block.get_out(), row * ROW_LEN) = output.bytes();
        sponge.0[row] = if direction == Direction::Seal { output } else { input };
    });
    true
}

/// MRSEnc or MRSDec.
#[inline(always)]
pub fn duplex_from_tag<L: Permuter<N>, const N: usize>(
    lanes: L,
    key: &Key,
    direction: Direction,
    tag: &[u8],
    buffer: Buf<'_, '_>,
) {
    let sponge = sponge_seed(lanes, key, lanes.load(array_at(tag, 0)), Phase::Encrypting);
    duplex(lanes, key.p, direction, sponge, buffer);
}

/// The same on all of `buffer`, from a state that is still to be permuted.
#[inline(always)]
pub fn duplex<L: Permuter<N>, const N: usize>(
    lanes: L,
    p: Permutation,
    direction: Direction,
    sponge: Rows<L::Row>,
    buffer: Buf<'_, '_>,
) {
    // A loop for each direction, since choosing the next state would lengthen the chain.
    match direction {
        Direction::Seal => duplex_loop(lanes, p, Direction::Seal, sponge, buffer),
        Direction::Open => duplex_loop(lanes, p, Direction::Open, sponge, buffer),
    }
}

#[inline(always)]
fn duplex_loop<L: Permuter<N>, const N: usize>(
    lanes: L,
    p: Permutation,
    direction: Direction,
    mut sponge: Rows<L::Row>,
    mut buffer: Buf<'_, '_>,
) {
    let mut has_more = !buffer.is_empty();
    while has_more {
        sponge = lanes.permute(p, sponge);
        has_more = duplex_block(lanes, direction, &mut sponge, &mut buffer);
    }
}

/// MRSO's δ = zeros(32) ‖ φ(L')\[32..128\], from L', the first state of the absorbing sponge.
#[inline(always)]
pub fn counter_mask<L: Lanes<N>, const N: usize>(lanes: L, first_state: Rows<L::Row>) -> Rows<L::Row> {
    let mut mask = first_state.phi();
    mask.0[0] = lanes.row([0; 4]);
    mask
}
