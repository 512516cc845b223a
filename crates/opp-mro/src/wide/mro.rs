//! MRO.

use super::{
    calls::{Calls, leftover, span},
    counter,
    hash::{self, ShortBlock},
    permuter::Permuter,
    rows::{Blocks, Rows, plaintext},
    seeds,
};
use crate::{
    backend::{Lanes, Row},
    key::{Key, Permutation, Tag},
    plain::blocks::Lengths,
};
use arrayvec::ArrayVec;
use mode::{Direction, Job};

/// Seals or opens each of up to `MOST` whole messages, and writes its tag. One message is a batch of one.
#[inline(always)]
pub fn each_job<L: Permuter<N>, const N: usize, const MOST: usize, const ROOM: usize>(
    lanes: L,
    key: &Key,
    direction: Direction,
    jobs: &mut [Job<'_>],
    tags: &mut [Tag],
) {
    let mut first_masks = ArrayVec::<_, MOST>::new();
    seeds::first_masks(lanes, key, jobs, &mut first_masks);
    let mut counter_masks = ArrayVec::<_, MOST>::new();
    for &first_mask in &first_masks {
        counter_masks.push(first_mask.gamma());
    }

    // Sealing needs the tag before it can encrypt, and opening the plaintext before it can hash.
    let calls = &mut Calls::<_, ROOM>::new();
    for is_first_pass in [true, false] {
        if is_first_pass == (direction == Direction::Seal) {
            authenticate::<L, N, MOST, ROOM>(lanes, key.p, calls, direction, &first_masks, jobs, tags);
        } else {
            counter::each_job(lanes, key.p, calls, direction, &counter_masks, jobs, tags);
        }
    }
}

/// MROAbs for each job: S = XOR of Mem(δ(i, 0, 0), A_i) and of Mem(δ(i, 1, 0), M_i), and from it T.
#[cfg_attr(favours_speed, inline(always))]
fn authenticate<L: Permuter<N>, const N: usize, const MOST: usize, const ROOM: usize>(
    lanes: L,
    p: Permutation,
    calls: &mut Calls<L::Row, ROOM>,
    direction: Direction,
    first_masks: &[Rows<L::Row>],
    jobs: &mut [Job<'_>],
    tags: &mut [Tag],
) {
    let mut sums = ArrayVec::<_, MOST>::new();
    while sums.len() < jobs.len() {
        let span = span::<N, ROOM>(jobs, sums.len(), calls_of::<N>);
        for index in span.clone() {
            let job = &mut jobs[index];
            let mut sum = lanes.zero();
            let header = (job.header, first_masks[index]);
            let message = (plaintext(job, direction), first_masks[index].beta());
            for (string, mut mask) in [header, message] {
                hash::ask(lanes, p, calls, &mut mask, &mut sum, string, ShortBlock::SameMask);
            }
            sums.push(sum);
        }
        let mut answers = calls.run(lanes, p);
        for index in span {
            hash::answer::<_, N>(&mut answers, &mut sums[index], jobs[index].header.len());
            hash::answer::<_, N>(&mut answers, &mut sums[index], jobs[index].buffer.len());
        }
        answers.assert_drained();
    }

    for index in 0..jobs.len() {
        let lengths = Lengths::of(jobs[index].header, jobs[index].buffer.get_in());
        calls.ask(first_masks[index].beta_squared(), with_lengths(lanes, sums[index], lengths));
    }
    let mut answers = calls.run(lanes, p);
    for index in 0..jobs.len() {
        tags[index] = (answers.take() ^ first_masks[index].beta_squared()).head().bytes();
    }
    answers.assert_drained();
}

#[inline(always)]
fn calls_of<const N: usize>(job: &Job<'_>) -> usize {
    leftover::<N>(job.header.len()) + leftover::<N>(job.buffer.len())
}

/// The tag of a message in stages: Mem(δ(0, 2, 0), S ^ the lengths).
#[inline(always)]
pub fn tag<L: Permuter<N>, const N: usize>(
    lanes: L,
    p: Permutation,
    first_mask: Rows<L::Row>,
    sum: Rows<L::Row>,
    lengths: Lengths,
) -> Tag {
    lanes.mem(p, first_mask.beta_squared(), with_lengths(lanes, sum, lengths)).head().bytes()
}

/// S ^ (zeros ‖ le64(|A|) ‖ le64(|M|)).
#[inline(always)]
fn with_lengths<L: Lanes<N>, const N: usize>(
    lanes: L,
    mut sum: Rows<L::Row>,
    lengths: Lengths,
) -> Rows<L::Row> {
    sum.0[3] = sum.0[3] ^ lanes.row([0, 0, lengths.header, lengths.message]);
    sum
}
