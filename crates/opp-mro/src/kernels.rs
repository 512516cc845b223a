//! The entries: every way from the public types into compiled code.
//!
//! None is generic, since the round count is a value in the [`Key`]. So they are compiled here, once, with this crate's
//! optimisation level and not the user's. Each picks the back end, and runs a mode's own file in it.

use crate::{
    backend::{BLOCK_LEN, Lanes, Row},
    block::{Block, Blocks},
    calls::Calls,
    counter,
    hash::{self, ShortBlock},
    key::{Key, Phase, TAG_LEN, Tag, nonce_row},
    mro,
    opp::{self, Pass, State},
    permutation::{FORWARD, Permuter},
    sponge,
    sponge_batch::{self, Alone, Encryption},
};
use core::slice;
use cpu::bytes::array_at;
use mode::{Buf, Direction, GROUP, Job};

#[inline(always)]
fn blocks_in(len: usize) -> usize {
    len.div_ceil(BLOCK_LEN)
}

// Whole messages, and batches of them.

#[inline(never)]
pub fn opp_whole(key: &Key, direction: Direction, job: &mut Job<'_>) -> Tag {
    // When sealing, the tag's call runs beside the blocks', so it counts too.
    let calls =
        blocks_in(job.header.len()) + blocks_in(job.buffer.len()) + usize::from(direction == Direction::Seal);
    dispatch!(key.backend_for(calls), |lanes| {
        let mut tags = [[0; TAG_LEN]];
        opp::whole::<_, _, 1>(lanes, key, direction, slice::from_mut(job), &mut tags);
        tags[0]
    })
}

#[inline(never)]
pub fn opp_batch(key: &Key, direction: Direction, jobs: &mut [Job<'_>], tags: &mut [Tag]) {
    dispatch!(key.backend, |lanes| opp::whole::<_, _, GROUP>(lanes, key, direction, jobs, tags));
}

#[inline(never)]
pub fn mro_whole(key: &Key, direction: Direction, job: &mut Job<'_>) -> Tag {
    let calls = blocks_in(job.header.len()) + blocks_in(job.buffer.len());
    dispatch!(key.backend_for(calls), |lanes| {
        let mut tags = [[0; TAG_LEN]];
        mro::whole::<_, _, 1>(lanes, key, direction, slice::from_mut(job), &mut tags);
        tags[0]
    })
}

#[inline(never)]
pub fn mro_batch(key: &Key, direction: Direction, jobs: &mut [Job<'_>], tags: &mut [Tag]) {
    dispatch!(key.backend, |lanes| mro::whole::<_, _, GROUP>(lanes, key, direction, jobs, tags));
}

#[inline(never)]
pub fn sponge_batch(
    key: &Key,
    encryption: Encryption,
    direction: Direction,
    jobs: &mut [Job<'_>],
    tags: &mut [Tag],
) {
    dispatch!(key.backend, |lanes| {
        let alone = &Alone { absorb: sponge_absorb, duplex };
        sponge_batch::batch(lanes, key, alone, encryption, direction, jobs, tags)
    });
}

// OPP and MRO in stages.

/// L.
#[inline(never)]
pub fn first_mask(key: &Key, nonce: &[u8]) -> Block {
    dispatch!(key.chain_backend(), |lanes| lanes.permute(key.p, key.mask_seed(lanes, nonce)).store())
}

/// OPP's state, from L.
#[inline(never)]
pub fn opp_start(key: &Key, first_mask: &Block) -> State<Block> {
    dispatch!(key.chain_backend(), |lanes| State::new(lanes, lanes.rows(first_mask)).store())
}

/// Adds the blocks of `data` to `sum`, and moves `mask` on.
#[inline(never)]
pub fn hash(key: &Key, mask: &mut Block, sum: &mut Block, data: &[u8], short_block: ShortBlock) {
    dispatch!(key.backend_for(blocks_in(data.len())), |lanes| {
        let calls = &mut Calls::new();
        let mut mask_rows = lanes.rows(mask);
        let mut sum_rows = lanes.rows(sum);
        hash::ask(lanes, key.p, calls, &mut mask_rows, &mut sum_rows, data, short_block);
        hash::answer(lanes, &mut calls.run(lanes, key.p), &mut sum_rows, data.len());
        *mask = mask_rows.store();
        *sum = sum_rows.store();
    });
}

/// Whole blocks of an OPP message, and then its tail if there is one.
#[inline(never)]
pub fn opp_message(key: &Key, stored: &mut State<Block>, direction: Direction, buffer: &mut Buf<'_, '_>) {
    dispatch!(key.backend_for(blocks_in(buffer.len())), |lanes| {
        let mut pass = Pass::new(lanes, key, direction);
        let mut state = State::load(lanes, stored);
        pass.ask_message(&mut state, buffer.reborrow());
        pass.run().message(&mut state, buffer.reborrow());
        *stored = state.store();
    });
}

#[inline(never)]
pub fn opp_tag(key: &Key, stored: &State<Block>) -> Tag {
    dispatch!(key.chain_backend(), |lanes| {
        let mut pass = Pass::new(lanes, key, Direction::Seal);
        let state = State::load(lanes, stored);
        pass.ask_tag(&state);
        pass.run().tag(&state)
    })
}

/// MRO's first mask for the message and its mask for the counter, from L.
#[inline(never)]
pub fn mro_masks(key: &Key, first_mask: &Block) -> [Block; 2] {
    dispatch!(key.chain_backend(), |lanes| {
        let first_mask = lanes.rows(first_mask);
        [mro::message_mask(first_mask).store(), mro::counter_mask(first_mask).store()]
    })
}

#[inline(never)]
pub fn mro_tag(key: &Key, first_mask: &Block, sum: &Block, lengths: [u64; 2]) -> Tag {
    dispatch!(key.chain_backend(), |lanes| {
        let (mask, block) = mro::tag_call(lanes, lanes.rows(first_mask), lanes.rows(sum), lengths);
        lanes.mem::<FORWARD>(key.p, &mask, &block).head().bytes()
    })
}

/// Ctr(`mask`, `tag`, ·), from byte `offset` of the message.
#[inline(never)]
pub fn counter(key: &Key, mask: &Block, tag: &[u8], offset: u64, buffer: &mut Buf<'_, '_>) {
    dispatch!(key.backend_for(blocks_in(buffer.len())), |lanes| {
        let calls = &mut Calls::new();
        let first = offset / BLOCK_LEN as u64;
        let mask = lanes.rows(mask);
        counter::ask(lanes, key.p, calls, mask, array_at(tag, 0), first, buffer.reborrow());
        counter::answer(lanes, &mut calls.run(lanes, key.p), mask, buffer.reborrow());
    });
}

// The sponges. Each step waits for the last anyway, so these serve whole messages too.

/// The absorbing sponge's first state, and MRSO's mask for the counter.
#[inline(never)]
pub fn sponge_start(key: &Key, nonce: &[u8]) -> [Block; 2] {
    dispatch!(key.chain_backend(), |lanes| {
        let sponge = lanes.permute(key.p, key.sponge_seed(lanes, nonce_row(lanes, nonce), Phase::Absorbing));
        [sponge.store(), sponge::counter_mask(lanes, sponge).store()]
    })
}

#[inline(never)]
pub fn sponge_absorb(key: &Key, stored: &mut Block, data: &[u8]) {
    if !data.is_empty() {
        dispatch!(key.chain_backend(), |lanes| *stored =
            sponge::absorb(lanes, key.p, lanes.rows(stored), data).store());
    }
}

#[inline(never)]
pub fn sponge_tag(key: &Key, stored: &Block, lengths: [u64; 2]) -> Tag {
    dispatch!(key.chain_backend(), |lanes| {
        lanes.permute(key.p, lanes.rows(stored) ^ sponge::lengths_block(lanes, lengths)).head().bytes()
    })
}

/// The encrypting sponge's state before its first permutation.
#[inline(never)]
pub fn duplex_start(key: &Key, tag: &[u8]) -> Block {
    dispatch!(key.chain_backend(), |lanes| key
        .sponge_seed(lanes, lanes.load(array_at(tag, 0)), Phase::Encrypting)
        .store())
}

#[inline(never)]
pub fn duplex(key: &Key, direction: Direction, stored: &Block, buffer: &mut Buf<'_, '_>) {
    // A loop for each direction, since choosing the next state would lengthen the chain.
    dispatch!(key.chain_backend(), |lanes| match direction {
        Direction::Seal =>
            sponge::duplex(lanes, key.p, Direction::Seal, lanes.rows(stored), buffer.reborrow()),
        Direction::Open =>
            sponge::duplex(lanes, key.p, Direction::Open, lanes.rows(stored), buffer.reborrow()),
    });
}

/// Mem(`mask`, `block`), or its inverse.
#[cfg(feature = "hazmat")]
#[inline(never)]
pub fn mem(rounds: usize, direction: Direction, mask: &Block, block: &mut [u8; BLOCK_LEN]) {
    use crate::permutation::INVERSE;

    // It serves only to choose the back end.
    let key = &Key::new(&[0; 32], rounds, TAG_LEN);
    dispatch!(key.chain_backend(), |lanes| {
        let mask = lanes.rows(mask);
        let input = lanes.read(block, 0);
        let output = match direction {
            Direction::Seal => lanes.mem::<FORWARD>(key.p, &mask, &input),
            Direction::Open => lanes.mem::<INVERSE>(key.p, &mask, &input),
        };
        output.write(block, 0);
    });
}
