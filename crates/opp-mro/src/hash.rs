//! The XOR of Mem(δ_i, X_i) over a string's blocks: OPP's header, and both of MRO's inputs.

use crate::{
    backend::{BLOCK_LEN, Lanes},
    block::{Blocks, PAD, Rows},
    calls::{Calls, InOrder, leftover},
    permutation::{FORWARD, Permutation, Permuter},
    strides,
};

/// The mask of a short last block, whose turn would give it δ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShortBlock {
    /// δ itself, in MRO.
    SameMask,
    /// β(δ), in OPP.
    BetaOfMask,
}

/// Adds the strides of `data` to `sum`, and asks for the other blocks, so `sum` is incomplete until [`answer`]. `mask`
/// moves past the whole blocks.
#[inline(always)]
pub fn ask<L: Permuter<N>, const N: usize>(
    lanes: L,
    p: Permutation,
    calls: &mut Calls<L::Row, FORWARD>,
    mask: &mut Rows<L::Row>,
    sum: &mut Rows<L::Row>,
    data: &[u8],
    short_block: ShortBlock,
) {
    let (in_strides, mut rest) = data.split_at(strides::len_of::<N>(data.len()));
    if !in_strides.is_empty() {
        let mut stored = mask.store();
        *sum ^= lanes.rows(&strides::hash(lanes, p.rounds, &mut stored, in_strides));
        *mask = lanes.rows(&stored);
    }
    while rest.len() >= BLOCK_LEN {
        add(lanes, p, calls, sum, *mask, lanes.read(rest, 0));
        *mask = mask.phi();
        rest = &rest[BLOCK_LEN..];
    }
    if !rest.is_empty() {
        let mask = if short_block == ShortBlock::BetaOfMask { mask.beta() } else { *mask };
        add(lanes, p, calls, sum, mask, lanes.read_padded(rest, PAD));
    }
}

/// Adds Mem(`mask`, `block`) = P(`block` ^ `mask`) ^ `mask` to `sum`. With several lanes only the outer mask goes in
/// now, and [`answer`] adds P's output.
#[inline(always)]
fn add<L: Permuter<N>, const N: usize>(
    lanes: L,
    p: Permutation,
    calls: &mut Calls<L::Row, FORWARD>,
    sum: &mut Rows<L::Row>,
    mask: Rows<L::Row>,
    block: Rows<L::Row>,
) {
    if N == 1 {
        *sum ^= lanes.mem::<FORWARD>(p, &mask, &block);
    } else {
        calls.ask(mask, block);
        *sum ^= mask;
    }
}

/// Adds to `sum` what was asked for an input of `len` bytes.
#[inline(always)]
pub fn answer<L: Lanes<N>, const N: usize>(
    _: L,
    answers: &mut InOrder<'_, L::Row>,
    sum: &mut Rows<L::Row>,
    len: usize,
) {
    for _ in 0..leftover::<N>(len) {
        *sum ^= answers.take();
    }
}
