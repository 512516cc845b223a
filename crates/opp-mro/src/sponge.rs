//! The two sponges of MRS, of which MRSO takes the first: `docs/spec/opp-mro.md`, "MRS" and "MRSO".
//!
//! The state here is one permutation ahead of the specification's: a block X makes it P(S ^ X).

use crate::{
    backend::{BLOCK_LEN, Lanes, ROW_LEN, Row},
    block::{Blocks, NO_PAD, Rows},
    permutation::{Permutation, Permuter},
};
use cpu::{
    bytes::{array_at, array_at_mut, take},
    unrolled,
};
use mode::{Buf, Direction};

/// The rows that the encrypting sponge outputs a call. The last row is its capacity.
const RATE_ROWS: usize = 3;
const RATE: usize = RATE_ROWS * ROW_LEN;

/// Removes the next block from `data`, which is not empty, and fills it with zeros.
#[inline(always)]
pub fn next_block<L: Lanes<N>, const N: usize>(lanes: L, data: &mut &[u8]) -> Rows<L::Row> {
    let block = lanes.read_padded(data, NO_PAD);
    *data = &data[data.len().min(BLOCK_LEN)..];
    block
}

/// The last block that is absorbed: le64(|A|) ‖ le64(|M|).
#[inline(always)]
pub fn lengths_block<L: Lanes<N>, const N: usize>(
    lanes: L,
    [header_len, message_len]: [u64; 2],
) -> Rows<L::Row> {
    let mut block = lanes.zero();
    block.0[0] = lanes.row([header_len, message_len, 0, 0]);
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
    unrolled!(for row in 0..RATE_ROWS {
        let input = lanes.load(array_at(block.get_in(), row * ROW_LEN));
        let output = sponge.0[row] ^ input;
        *array_at_mut(block.get_out(), row * ROW_LEN) = output.bytes();
        sponge.0[row] = if direction == Direction::Seal { output } else { input };
    });
    true
}

/// MRS's encryption or decryption of all of `buffer`, from a state that is still to be permuted.
#[inline(always)]
pub fn duplex<L: Permuter<N>, const N: usize>(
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
