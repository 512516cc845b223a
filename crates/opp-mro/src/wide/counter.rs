//! MROEnc, which MRO and MRSO share: C_i = M_i ^ Mem(δ, T ‖ zeros ‖ le64(i)), for i from 0.

use super::{
    calls::{Answers, Calls, leftover, span},
    permuter::Permuter,
    rows::{Blocks, Rows},
    strides,
};
use crate::{
    backend::Lanes,
    blake2b::BLOCK_LEN,
    key::{Permutation, Tag},
};
use cpu::bytes::{array_at, take};
use mode::{Buf, Direction, Job};

/// Encrypts or decrypts each job, under its mask δ. T is its tag in `tags` when sealing, and else the received one.
#[inline(always)]
pub fn each_job<L: Permuter<N>, const N: usize, const ROOM: usize>(
    lanes: L,
    p: Permutation,
    calls: &mut Calls<L::Row, ROOM>,
    direction: Direction,
    masks: &[Rows<L::Row>],
    jobs: &mut [Job<'_>],
    tags: &[Tag],
) {
    let mut done = 0;
    while done < jobs.len() {
        let span = span::<N, ROOM>(jobs, done, calls_of::<N>);
        done = span.end;
        for index in span.clone() {
            let job = &mut jobs[index];
            let tag = if direction == Direction::Seal { &tags[index] } else { array_at(job.received_tag, 0) };
            ask(lanes, p, calls, masks[index], tag, 0, job.buffer.reborrow());
        }
        let mut answers = calls.run(lanes, p);
        for index in span {
            answer(lanes, &mut answers, masks[index], jobs[index].buffer.reborrow());
        }
        answers.assert_drained();
    }
}

#[inline(always)]
fn calls_of<const N: usize>(job: &Job<'_>) -> usize {
    leftover::<N>(job.buffer.len())
}

/// One buffer, whose first block is number `first`.
#[inline(always)]
pub fn one<L: Permuter<N>, const N: usize, const ROOM: usize>(
    lanes: L,
    p: Permutation,
    mask: Rows<L::Row>,
    tag: &[u8],
    first: u64,
    mut buffer: Buf<'_, '_>,
) {
    let calls = &mut Calls::<_, ROOM>::new();
    ask(lanes, p, calls, mask, array_at(tag, 0), first, buffer.reborrow());
    let mut answers = calls.run(lanes, p);
    answer(lanes, &mut answers, mask, buffer);
    answers.assert_drained();
}

/// Does the strides of a buffer whose first block is number `first`, and asks for the other blocks.
#[inline(always)]
fn ask<L: Permuter<N>, const N: usize, const ROOM: usize>(
    lanes: L,
    p: Permutation,
    calls: &mut Calls<L::Row, ROOM>,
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
        calls.ask(mask, input);
    }
}

/// Does the blocks that [`ask`] left, under the same `mask`.
#[inline(always)]
fn answer<L: Lanes<N>, const N: usize>(
    lanes: L,
    answers: &mut Answers<'_, L::Row>,
    mask: Rows<L::Row>,
    buffer: Buf<'_, '_>,
) {
    let in_strides = strides::len_of::<N>(buffer.len());
    let (_, mut rest) = buffer.split_at(in_strides);
    while !rest.is_empty() {
        let len = rest.len().min(BLOCK_LEN);
        lanes.apply_stream(answers.take() ^ mask, take(&mut rest, len));
    }
}
