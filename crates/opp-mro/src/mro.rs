//! MRO, a parallel hash and then counter mode from the tag: `docs/spec/opp-mro.md`, "MRO".

use crate::{
    backend::{Lanes, Row},
    block::{Blocks, Rows},
    calls::{Calls, leftover, span},
    counter,
    hash::{self, ShortBlock},
    key::{Key, Tag, plaintext},
    permutation::{FORWARD, Permuter},
};
use arrayvec::ArrayVec;
use mode::{Direction, Job};

/// Seals or opens each of up to `MOST` whole messages, and writes its tag. One message is a batch of one.
#[inline(always)]
pub fn whole<L: Permuter<N>, const N: usize, const MOST: usize>(
    lanes: L,
    key: &Key,
    direction: Direction,
    jobs: &mut [Job<'_>],
    tags: &mut [Tag],
) {
    let mut first_masks = ArrayVec::<_, MOST>::new();
    key.first_masks(lanes, jobs, &mut first_masks);
    let mut counter_masks = ArrayVec::<_, MOST>::new();
    for &first_mask in &first_masks {
        counter_masks.push(counter_mask(first_mask));
    }

    // Sealing needs the tag before it can encrypt, and opening the plaintext before it can hash.
    let calls = &mut Calls::new();
    for is_first_pass in [true, false] {
        if is_first_pass == (direction == Direction::Seal) {
            authenticate::<L, N, MOST>(lanes, key, calls, direction, &first_masks, jobs, tags);
        } else {
            counter::whole(lanes, key.p, calls, direction, &counter_masks, jobs, tags);
        }
    }
}

/// S = XOR of Mem(δ(i, 0, 0), A_i) and of Mem(δ(i, 1, 0), M_i), and from it T, for each job.
#[inline(always)]
fn authenticate<L: Permuter<N>, const N: usize, const MOST: usize>(
    lanes: L,
    key: &Key,
    calls: &mut Calls<L::Row, FORWARD>,
    direction: Direction,
    first_masks: &[Rows<L::Row>],
    jobs: &mut [Job<'_>],
    tags: &mut [Tag],
) {
    let mut sums = ArrayVec::<_, MOST>::new();
    while sums.len() < jobs.len() {
        let span = span(jobs, sums.len(), calls_of::<N>);
        for index in span.clone() {
            let job = &mut jobs[index];
            let mut sum = lanes.zero();
            let header = (job.header, first_masks[index]);
            let message = (plaintext(job, direction), message_mask(first_masks[index]));
            for (data, mut mask) in [header, message] {
                hash::ask(lanes, key.p, calls, &mut mask, &mut sum, data, ShortBlock::SameMask);
            }
            sums.push(sum);
        }
        let answers = &mut calls.run(lanes, key.p);
        for index in span {
            hash::answer(lanes, answers, &mut sums[index], jobs[index].header.len());
            hash::answer(lanes, answers, &mut sums[index], jobs[index].buffer.len());
        }
    }

    for index in 0..jobs.len() {
        let lengths = [jobs[index].header.len() as u64, jobs[index].buffer.len() as u64];
        let (mask, block) = tag_call(lanes, first_masks[index], sums[index], lengths);
        if N == 1 {
            tags[index] = lanes.mem::<FORWARD>(key.p, &mask, &block).head().bytes();
        } else {
            calls.ask(mask, block);
        }
    }
    if N > 1 {
        let answers = &mut calls.run(lanes, key.p);
        for index in 0..jobs.len() {
            tags[index] = (answers.take() ^ tag_mask(first_masks[index])).head().bytes();
        }
    }
}

#[inline(always)]
fn calls_of<const N: usize>(job: &Job<'_>) -> usize {
    leftover::<N>(job.header.len()) + leftover::<N>(job.buffer.len())
}

/// δ(0, 1, 0), from L.
#[inline(always)]
pub fn message_mask<R: Row>(first_mask: Rows<R>) -> Rows<R> {
    first_mask.beta()
}

/// δ(0, 0, 1), from L.
#[inline(always)]
pub fn counter_mask<R: Row>(first_mask: Rows<R>) -> Rows<R> {
    first_mask.gamma()
}

/// δ(0, 2, 0), from L.
#[inline(always)]
fn tag_mask<R: Row>(first_mask: Rows<R>) -> Rows<R> {
    first_mask.beta_squared()
}

/// T = Mem(δ(0, 2, 0), S ^ (zeros(112) ‖ le64(|A|) ‖ le64(|M|))). Returns that call's mask and block.
#[inline(always)]
pub fn tag_call<L: Lanes<N>, const N: usize>(
    lanes: L,
    first_mask: Rows<L::Row>,
    mut sum: Rows<L::Row>,
    [header_len, message_len]: [u64; 2],
) -> (Rows<L::Row>, Rows<L::Row>) {
    sum.0[3] = sum.0[3] ^ lanes.row([0, 0, header_len, message_len]);
    (tag_mask(first_mask), sum)
}
