//! The XOR of Mem(δ_i, X_i) over a string's blocks: OPP's header, and both of MRO's inputs.

use super::{
    calls::{Answers, Calls, leftover},
    permuter::Permuter,
    rows::{Blocks, Rows},
    strides,
};
use crate::{
    backend::Row,
    blake2b::BLOCK_LEN,
    key::{Key, Permutation},
    plain::{blocks::PAD, mem::RunOf},
};

/// The mask of a short last block, whose turn would give it δ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShortBlock {
    /// δ itself, in MRO.
    SameMask,
    /// β(δ), in OPP.
    BetaOfMask,
}

/// Adds the blocks of `string` to a run in stages.
#[inline(always)]
pub fn add_to_run<L: Permuter<N>, const N: usize>(
    lanes: L,
    p: Permutation,
    run: &mut RunOf<Key>,
    string: &[u8],
    short_block: ShortBlock,
) {
    // One string leaves at most a call for each lane.
    let calls = &mut Calls::<_, N>::new();
    let mut mask = lanes.rows(run.mask.words());
    let mut sum = lanes.read(&run.sum, 0);
    ask(lanes, p, calls, &mut mask, &mut sum, string, short_block);
    let mut answers = calls.run(lanes, p);
    answer::<_, N>(&mut answers, &mut sum, string.len());
    answers.assert_drained();
    run.mask = mask.mask();
    run.sum = sum.bytes();
}

/// Adds the strides of `string` to `sum`, and asks for the other blocks, of which only the outer masks go in now. `mask`
/// moves past the whole blocks.
#[cfg_attr(favours_speed, inline(always))]
pub fn ask<L: Permuter<N>, const N: usize, const ROOM: usize>(
    lanes: L,
    p: Permutation,
    calls: &mut Calls<L::Row, ROOM>,
    mask: &mut Rows<L::Row>,
    sum: &mut Rows<L::Row>,
    string: &[u8],
    short_block: ShortBlock,
) {
    let (in_strides, mut rest) = string.split_at(strides::len_of::<N>(string.len()));
    if !in_strides.is_empty() {
        let mut stored = mask.store();
        *sum ^= lanes.rows(&strides::hash(lanes, p.rounds, &mut stored, in_strides).0);
        *mask = lanes.rows(&stored.0);
    }
    while rest.len() >= BLOCK_LEN {
        calls.ask(*mask, lanes.read(rest, 0));
        *sum ^= *mask;
        *mask = mask.phi();
        rest = &rest[BLOCK_LEN..];
    }
    if !rest.is_empty() {
        let mask = if short_block == ShortBlock::BetaOfMask { mask.beta() } else { *mask };
        calls.ask(mask, lanes.read_padded(rest, PAD));
        *sum ^= mask;
    }
}

/// Adds to `sum` what was asked for a string of `len` bytes.
#[inline(always)]
pub fn answer<R: Row, const N: usize>(answers: &mut Answers<'_, R>, sum: &mut Rows<R>, len: usize) {
    for _ in 0..leftover::<N>(len) {
        *sum ^= answers.take();
    }
}
