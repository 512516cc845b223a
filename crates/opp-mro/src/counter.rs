//! Ctr(δ, T, M), which MRO and MRSO share: C_i = M_i ^ Mem(δ, T ‖ zeros(88) ‖ le64(i)), for i from 0.

use crate::{
    backend::{BLOCK_LEN, Lanes},
    block::{Blocks, Rows},
    calls::{Calls, InOrder, leftover, span},
    key::Tag,
    permutation::{FORWARD, Permutation, Permuter},
    strides,
};
use cpu::bytes::{array_at, take};
use mode::{Buf, Direction, Job};

/// Encrypts or decrypts each job, under its mask δ. T is its tag in `tags` when sealing, and else the received one.
#[inline(always)]
pub fn whole<L: Permuter<N>, const N: usize>(
    lanes: L,
    p: Permutation,
    calls: &mut Calls<L::Row, FORWARD>,
    direction: Direction,
    masks: &[Rows<L::Row>],
    jobs: &mut [Job<'_>],
    tags: &[Tag],
) {
    let mut done = 0;
    while done < jobs.len() {
        let span = span(jobs, done, calls_of::<N>);
        done = span.end;
        for index in span.clone() {
            let job = &mut jobs[index];
            let tag = if direction == Direction::Seal { &tags[index] } else { array_at(job.received_tag, 0) };
            ask(lanes, p, calls, masks[index], tag, 0, job.buffer.reborrow());
        }
        let answers = &mut calls.run(lanes, p);
        for index in span {
            answer(lanes, answers, masks[index], jobs[index].buffer.reborrow());
        }
    }
}

#[inline(always)]
fn calls_of<const N: usize>(job: &Job<'_>) -> usize {
    leftover::<N>(job.buffer.len())
}

/// Does the strides of a buffer whose first block is number `first`, and asks for the other blocks.
#[inline(always)]
pub fn ask<L: Permuter<N>, const N: usize>(
    lanes: L,
    p: Permutation,
    calls: &mut Calls<L::Row, FORWARD>,
    mask: Rows<L::Row>,
    tag: &Tag,
    first: u64,
    mut buffer: Buf<'_, '_>,
) {
    let mut input = lanes.zero();
    input.0[0] = lanes.load(tag);

    let in_strides = strides::len_of::<N>(buffer.len());
    if in_strides > 0 {
        let masked_input = (input ^ mask).store();
        strides::counter(lanes, p.rounds, &mask.store(), &masked_input, first, take(&mut buffer, in_strides));
    }
    for block in 0..buffer.len().div_ceil(BLOCK_LEN) {
        let index = first + (in_strides / BLOCK_LEN + block) as u64;
        input.0[3] = lanes.row([0, 0, 0, index]);
        if N == 1 {
            let len = buffer.len().min(BLOCK_LEN);
            lanes.apply_stream(lanes.mem::<FORWARD>(p, &mask, &input), take(&mut buffer, len));
        } else {
            calls.ask(mask, input);
        }
    }
}

/// Does the blocks that [`ask`] left, under the same `mask`.
#[inline(always)]
pub fn answer<L: Lanes<N>, const N: usize>(
    lanes: L,
    answers: &mut InOrder<'_, L::Row>,
    mask: Rows<L::Row>,
    buffer: Buf<'_, '_>,
) {
    let in_strides = strides::len_of::<N>(buffer.len());
    let (_, mut rest) = buffer.split_at(in_strides);
    while N > 1 && !rest.is_empty() {
        let len = rest.len().min(BLOCK_LEN);
        lanes.apply_stream(answers.take() ^ mask, take(&mut rest, len));
    }
}
