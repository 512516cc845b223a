//! OPP. Each part of a message is two steps, a question and an answer, so that its calls of Mem can run beside others.

use super::{
    calls::{Answers, Calls, leftover, span},
    hash::{self, ShortBlock},
    permuter::Permuter,
    rows::{Blocks, Rows},
    seeds, strides,
};
use crate::{
    backend::{Lanes, Row},
    blake2b::{BLOCK_LEN, FORWARD, INVERSE},
    key::{Key, Permutation, Tag},
    plain::{blocks::PAD, mem::RunOf},
};
use arrayvec::ArrayVec;
use cpu::bytes::take;
use mode::{Buf, Direction, Job};

/// Seals or opens each of up to `MOST` whole messages, and writes its tag. One message is a batch of one.
#[cfg_attr(favours_speed, inline(always))]
pub fn each_job<L: Permuter<N>, const N: usize, const MOST: usize, const ROOM: usize>(
    lanes: L,
    key: &Key,
    direction: Direction,
    jobs: &mut [Job<'_>],
    tags: &mut [Tag],
) {
    let p = key.p;
    let calls = &mut Calls::<_, ROOM>::new();
    let mut first_masks = ArrayVec::<_, MOST>::new();
    seeds::first_masks(lanes, key, jobs, &mut first_masks);

    let mut packets = ArrayVec::<Packet<L::Row>, MOST>::new();
    while packets.len() < jobs.len() {
        let span = span::<N, ROOM>(jobs, packets.len(), calls_of::<N>);
        for index in span.clone() {
            let job = &mut jobs[index];
            let mut header_mask = first_masks[index];
            let mut message = Message { mask: header_mask.gamma(), sum: lanes.zero() };
            let mut auth = lanes.zero();
            hash::ask(lanes, p, calls, &mut header_mask, &mut auth, job.header, ShortBlock::BetaOfMask);
            let last_mask = message.ask(lanes, p, calls, direction, job.buffer.reborrow());
            let mut share = auth.head();
            // When sealing, the checksum is known before any answer is.
            if direction == Direction::Seal {
                share = share ^ ask_tag(calls, last_mask, message.sum);
            }
            packets.push(Packet { message, share });
        }
        let mut answers = calls.run(lanes, p);
        for index in span {
            let job = &mut jobs[index];
            // A copy can stay in registers. Only opening needs the packet again, for its tag.
            let Packet { mut message, share } = packets[index];
            let mut auth = lanes.zero();
            hash::answer::<_, N>(&mut answers, &mut auth, job.header.len());
            message.answer(lanes, &mut answers, direction, job.buffer.reborrow());
            let share = share ^ auth.head();
            match direction {
                Direction::Seal => tags[index] = (share ^ answers.take().head()).bytes(),
                Direction::Open => packets[index] = Packet { message, share },
            }
        }
        answers.assert_drained();
    }

    if direction == Direction::Open {
        // A lone tag has no other to run beside, so the queue would only delay it.
        if const { MOST == 1 } {
            let Packet { message, share } = packets[0];
            tags[0] = (share ^ lanes.mem(p, tag_mask(message.mask), message.sum).head()).bytes();
            return;
        }
        for Packet { message, share } in &mut packets {
            *share = *share ^ ask_tag(calls, message.mask, message.sum);
        }
        let mut answers = calls.run(lanes, p);
        for index in 0..packets.len() {
            tags[index] = (packets[index].share ^ answers.take().head()).bytes();
        }
        answers.assert_drained();
    }
}

/// The most calls that a job asks for: its header's, its message's and its tag's.
#[inline(always)]
fn calls_of<const N: usize>(job: &Job<'_>) -> usize {
    leftover::<N>(job.header.len()) + leftover::<N>(job.buffer.len()) + 1
}

/// OPPEnc or OPPDec on a run in stages.
#[inline(always)]
pub fn add_to_run<L: Permuter<N>, const N: usize, const ROOM: usize>(
    lanes: L,
    p: Permutation,
    direction: Direction,
    run: &mut RunOf<Key>,
    mut buffer: Buf<'_, '_>,
) {
    let calls = &mut Calls::<_, ROOM>::new();
    let mut message = Message { mask: lanes.rows(run.mask.words()), sum: lanes.read(&run.sum, 0) };
    message.ask(lanes, p, calls, direction, buffer.reborrow());
    let mut answers = calls.run(lanes, p);
    message.answer(lanes, &mut answers, direction, buffer);
    answers.assert_drained();
    run.mask = message.mask.mask();
    run.sum = message.sum.bytes();
}

/// The tag of a message in stages.
#[inline(always)]
pub fn tag<L: Permuter<N>, const N: usize>(
    lanes: L,
    p: Permutation,
    header: &RunOf<Key>,
    message: &RunOf<Key>,
) -> Tag {
    let output = lanes.mem(p, tag_mask(lanes.rows(message.mask.words())), lanes.read(&message.sum, 0));
    (output ^ lanes.read(&header.sum, 0)).head().bytes()
}

/// δ(m, j, 1), where j is 2, or 3 after a tail: either way, β² of the message's last mask.
#[inline(always)]
fn tag_mask<R: Row>(last_mask: Rows<R>) -> Rows<R> {
    last_mask.beta_squared()
}

/// Asks for the checksum's call, and returns its outer mask's share of the tag.
#[inline(always)]
fn ask_tag<R: Row, const ROOM: usize>(calls: &mut Calls<R, ROOM>, last_mask: Rows<R>, sum: Rows<R>) -> R {
    let mask = tag_mask(last_mask);
    calls.ask(mask, sum);
    mask.head()
}

/// A job between its questions and its answers.
#[derive(Clone, Copy)]
struct Packet<R> {
    message: Message<R>,
    /// The terms of the tag that are known so far.
    share: R,
}

/// `plain`'s run over a message, in rows.
#[derive(Clone, Copy)]
struct Message<R> {
    /// δ(i, 0, 1) for the next block i that has no output yet, and δ(m, 1, 1) after a tail.
    mask: Rows<R>,
    /// The checksum: the XOR of the plaintext's blocks, its padded tail included.
    sum: Rows<R>,
}

impl<R: Row> Message<R> {
    /// Does the strides, and asks for the other blocks. Returns the mask as [`answer`](Self::answer) will leave it.
    #[cfg_attr(favours_speed, inline(always))]
    fn ask<L: Permuter<N, Row = R>, const N: usize, const ROOM: usize>(
        &mut self,
        lanes: L,
        p: Permutation,
        calls: &mut Calls<R, ROOM>,
        direction: Direction,
        mut buffer: Buf<'_, '_>,
    ) -> Rows<R> {
        let in_strides = strides::len_of::<N>(buffer.len());
        if in_strides > 0 {
            self.crypt_strides(lanes, p, direction, take(&mut buffer, in_strides));
        }
        let mut mask = self.mask;
        let mut rest = buffer.get_in();
        // C_i = Mem(δ(i, 0, 1), M_i).
        while rest.len() >= BLOCK_LEN {
            let input = lanes.read(rest, 0);
            match direction {
                Direction::Seal => {
                    self.sum ^= input;
                    calls.ask(mask, input);
                }
                Direction::Open => calls.ask_inverse(mask, input),
            }
            mask = mask.phi();
            rest = &rest[BLOCK_LEN..];
        }
        // C* = M* ^ Mem(δ(m, 1, 1), zeros).
        if !rest.is_empty() {
            mask = mask.beta();
            calls.ask(mask, lanes.zero());
            // When opening, the answer turns this C* into M*. Reading M* back from a partial store would stall.
            self.sum ^= lanes.read_padded(rest, PAD);
        }
        mask
    }

    #[cfg_attr(favours_speed, inline(always))]
    fn crypt_strides<L: Lanes<N, Row = R>, const N: usize>(
        &mut self,
        lanes: L,
        p: Permutation,
        direction: Direction,
        strides: Buf<'_, '_>,
    ) {
        let mut mask = self.mask.store();
        let sum = match direction {
            Direction::Seal => strides::crypt::<L, N, FORWARD>(lanes, p.rounds, &mut mask, strides),
            Direction::Open => strides::crypt::<L, N, INVERSE>(lanes, p.rounds, &mut mask, strides),
        };
        self.mask = lanes.rows(&mask.0);
        self.sum ^= lanes.rows(&sum.0);
    }

    /// Writes the blocks that [`ask`](Self::ask) left.
    #[cfg_attr(favours_speed, inline(always))]
    fn answer<L: Lanes<N, Row = R>, const N: usize>(
        &mut self,
        lanes: L,
        answers: &mut Answers<'_, R>,
        direction: Direction,
        buffer: Buf<'_, '_>,
    ) {
        let in_strides = strides::len_of::<N>(buffer.len());
        let (_, mut rest) = buffer.split_at(in_strides);
        while rest.len() >= BLOCK_LEN {
            let output = self.mask
                ^ if direction == Direction::Seal { answers.take() } else { answers.take_inverse() };
            output.write(take(&mut rest, BLOCK_LEN).get_out(), 0);
            if direction == Direction::Open {
                self.sum ^= output;
            }
            self.mask = self.mask.phi();
        }
        if !rest.is_empty() {
            self.mask = self.mask.beta();
            let stream = answers.take() ^ self.mask;
            if direction == Direction::Open {
                self.sum ^= lanes.truncate(stream, rest.len());
            }
            lanes.apply_stream(stream, rest);
        }
    }
}
