//! OPP, one pass for unique nonces: `docs/spec/opp-mro.md`, "OPP".
//!
//! Each part of a message is two steps, one in [`Pass`] and one in [`Answers`], so that its calls of Mem can run beside
//! others. `calls.rs` explains that.

use crate::{
    backend::{BLOCK_LEN, Lanes, Row},
    block::{Block, Blocks, PAD, Rows},
    calls::{Calls, InOrder, Waiting, leftover, span},
    hash::{self, ShortBlock},
    key::{Key, Tag},
    permutation::{FORWARD, INVERSE, Permutation, Permuter},
    strides,
};
use arrayvec::ArrayVec;
use cpu::bytes::take;
use mode::{Buf, Direction, Job};

/// Seals or opens each of up to `MOST` whole messages, and writes its tag. One message is a batch of one.
#[inline(always)]
pub fn whole<L: Permuter<N>, const N: usize, const MOST: usize>(
    lanes: L,
    key: &Key,
    direction: Direction,
    jobs: &mut [Job<'_>],
    tags: &mut [Tag],
) {
    let pass = &mut Pass::new(lanes, key, direction);
    // Unoptimised, making the pass and using it each take a large frame.
    cpu::subroutine!(each_job::<L, N, MOST>(pass, jobs, tags));
}

#[inline(always)]
fn each_job<L: Permuter<N>, const N: usize, const MOST: usize>(
    pass: &mut Pass<'_, L, N>,
    jobs: &mut [Job<'_>],
    tags: &mut [Tag],
) {
    let Pass { lanes, key, direction, .. } = *pass;
    // A lone tag has no other to run beside, so the queue would only delay it. One lane has no queue to skip.
    let tag_skips_queue = const { MOST == 1 && N > 1 };
    let mut first_masks = ArrayVec::<_, MOST>::new();
    key.first_masks(lanes, jobs, &mut first_masks);

    let mut states = ArrayVec::<State<Rows<L::Row>>, MOST>::new();
    while states.len() < jobs.len() {
        let span = span(jobs, states.len(), calls_of::<N>);
        for index in span.clone() {
            let job = &mut jobs[index];
            let mut header_mask = first_masks[index];
            let mut state = State::new(lanes, header_mask);
            pass.ask_header(&mut state, &mut header_mask, job.header);
            pass.ask_message(&mut state, job.buffer.reborrow());
            // When sealing, the checksum is known before any answer is.
            if direction == Direction::Seal {
                pass.ask_tag(&state);
            }
            states.push(state);
        }
        let answers = &mut pass.run();
        for index in span {
            let job = &mut jobs[index];
            // A copy can stay in registers. Only opening needs the state again, for its tag.
            let mut state = states[index].clone();
            answers.header(&mut state, job.header.len());
            answers.message(&mut state, job.buffer.reborrow());
            match direction {
                Direction::Seal => tags[index] = answers.tag(&state),
                Direction::Open if tag_skips_queue => tags[index] = state.tag_at_once(lanes, key.p),
                Direction::Open => states[index] = state,
            }
        }
    }

    if direction == Direction::Open && !tag_skips_queue {
        for state in &states {
            pass.ask_tag(state);
        }
        let answers = &mut pass.run();
        for index in 0..states.len() {
            tags[index] = answers.tag(&states[index]);
        }
    }
}

/// The most calls that a job asks for: its header's, its message's and its tag's.
#[inline(always)]
fn calls_of<const N: usize>(job: &Job<'_>) -> usize {
    leftover::<N>(job.header.len()) + leftover::<N>(job.buffer.len()) + 1
}

/// A message in progress: in rows within a kernel, and in [`Block`]s between kernels.
#[derive(Clone, Default)]
pub struct State<B> {
    /// The header's hash.
    pub auth: B,
    /// δ(i, 0, 1) for the next block i, and δ(m, 1, 1) after a tail.
    pub mask: B,
    /// The checksum: the XOR of the plaintext's blocks, its padded tail included.
    pub sum: B,
}

impl<R: Row> State<Rows<R>> {
    /// From L.
    #[inline(always)]
    pub fn new<L: Lanes<N, Row = R>, const N: usize>(lanes: L, first_mask: Rows<R>) -> Self {
        Self { auth: lanes.zero(), mask: first_mask.gamma(), sum: lanes.zero() }
    }

    #[inline(always)]
    pub fn load<L: Lanes<N, Row = R>, const N: usize>(lanes: L, stored: &State<Block>) -> Self {
        Self { auth: lanes.rows(&stored.auth), mask: lanes.rows(&stored.mask), sum: lanes.rows(&stored.sum) }
    }

    #[inline(always)]
    pub fn store(&self) -> State<Block> {
        State { auth: self.auth.store(), mask: self.mask.store(), sum: self.sum.store() }
    }

    /// Writes a whole block's output. Sealing added its plaintext to the checksum when it asked.
    #[inline(always)]
    fn put_block(&mut self, direction: Direction, output: Rows<R>, mut block: Buf<'_, '_>) {
        output.write(block.get_out(), 0);
        if direction == Direction::Open {
            self.sum ^= output;
        }
    }

    /// The same for the tail.
    #[inline(always)]
    fn put_tail<L: Lanes<N, Row = R>, const N: usize>(
        &mut self,
        lanes: L,
        direction: Direction,
        stream: Rows<R>,
        mut tail: Buf<'_, '_>,
    ) {
        // Reading M* back from a vector's partial store would stall, so lanes take it from C* and the stream. With one
        // lane, reading it back takes less code and stack.
        if direction == Direction::Open && const { N > 1 } {
            self.sum ^= lanes.read_padded(tail.get_in(), PAD) ^ lanes.truncate(stream, tail.len());
        }
        lanes.apply_stream(stream, tail.reborrow());
        if direction == Direction::Open && const { N == 1 } {
            self.sum ^= lanes.read_padded(tail.get_out(), PAD);
        }
    }

    /// δ(m, j, 1), where j is 2, or 3 after a tail: either way, β² of the last mask.
    #[inline(always)]
    fn tag_mask(&self) -> Rows<R> {
        self.mask.beta_squared()
    }

    /// T = auth ^ `output`, which is Mem(δ(m, j, 1), sum).
    #[inline(always)]
    fn tag_from(&self, output: Rows<R>) -> Tag {
        (output.head() ^ self.auth.head()).bytes()
    }

    /// The tag, without the queue. `permute_all` knows this core's quickest way for one block.
    #[inline(always)]
    fn tag_at_once<L: Permuter<N, Row = R>, const N: usize>(&self, lanes: L, p: Permutation) -> Tag {
        cpu::subroutine!({
            let mask = self.tag_mask();
            let mut call = [self.sum ^ mask];
            lanes.permute_all::<FORWARD>(p, &mut call);
            self.tag_from(call[0] ^ mask)
        })
    }
}

/// Sealing or opening under one key, with the calls that are waiting.
pub struct Pass<'k, L: Lanes<N>, const N: usize> {
    lanes: L,
    key: &'k Key,
    direction: Direction,
    calls: Calls<L::Row, FORWARD>,
    /// Only opening whole blocks needs these.
    inverse_calls: Calls<L::Row, INVERSE>,
    /// The masks of the whole blocks that wait.
    block_masks: Waiting<L::Row>,
}

impl<'k, L: Permuter<N>, const N: usize> Pass<'k, L, N> {
    #[inline]
    pub fn new(lanes: L, key: &'k Key, direction: Direction) -> Self {
        Self {
            lanes,
            key,
            direction,
            calls: Calls::new(),
            inverse_calls: Calls::new(),
            block_masks: Waiting::new(),
        }
    }

    #[inline(always)]
    pub fn run(&mut self) -> Answers<'_, L, N> {
        let Self { lanes, key: &Key { p, .. }, direction, .. } = *self;
        let inverse = self.inverse_calls.run(lanes, p);
        let forward = self.calls.run(lanes, p);
        Answers { lanes, p, direction, forward, inverse, block_masks: InOrder::new(&mut self.block_masks) }
    }

    /// auth ^= Mem(δ(i, 0, 0), A_i), and Mem(δ(h, 1, 0), pad1(A*)) for a tail. `mask` is the next δ(i, 0, 0).
    #[inline(always)]
    pub fn ask_header(&mut self, state: &mut State<Rows<L::Row>>, mask: &mut Rows<L::Row>, header: &[u8]) {
        cpu::subroutine!({
            let p = self.key.p;
            hash::ask(self.lanes, p, &mut self.calls, mask, &mut state.auth, header, ShortBlock::BetaOfMask);
        })
    }

    /// Whole blocks, and then the tail if there is one.
    #[inline(always)]
    pub fn ask_message(&mut self, state: &mut State<Rows<L::Row>>, mut buffer: Buf<'_, '_>) {
        self.crypt_strides(state, &mut buffer);
        self.ask_blocks(state, &mut buffer);
        if !buffer.is_empty() {
            self.ask_tail(state, buffer);
        }
    }

    /// Removes the strides from `buffer`, and does them at once.
    #[inline(always)]
    fn crypt_strides(&self, state: &mut State<Rows<L::Row>>, buffer: &mut Buf<'_, '_>) {
        let len = strides::len_of::<N>(buffer.len());
        if len == 0 {
            return;
        }
        cpu::subroutine!({
            let lanes = self.lanes;
            let rounds = self.key.p.rounds;
            let in_strides = take(buffer, len);
            let mut mask = state.mask.store();
            let sum = match self.direction {
                Direction::Seal => strides::crypt::<L, N, FORWARD>(lanes, rounds, &mut mask, in_strides),
                Direction::Open => strides::crypt::<L, N, INVERSE>(lanes, rounds, &mut mask, in_strides),
            };
            state.mask = lanes.rows(&mask);
            state.sum ^= lanes.rows(&sum);
        })
    }

    /// C_i = Mem(δ(i, 0, 1), M_i) for each whole block, which it removes from `buffer`.
    #[inline(always)]
    fn ask_blocks(&mut self, state: &mut State<Rows<L::Row>>, buffer: &mut Buf<'_, '_>) {
        cpu::subroutine!({
            let Self { lanes, key: &Key { p, .. }, direction, .. } = *self;
            while buffer.len() >= BLOCK_LEN {
                let block = take(buffer, BLOCK_LEN);
                let input = lanes.read(block.get_in(), 0);
                if direction == Direction::Seal {
                    state.sum ^= input;
                }
                if N == 1 {
                    let output = match direction {
                        Direction::Seal => lanes.mem::<FORWARD>(p, &state.mask, &input),
                        Direction::Open => lanes.mem::<INVERSE>(p, &state.mask, &input),
                    };
                    state.put_block(direction, output, block);
                } else {
                    match direction {
                        Direction::Seal => self.calls.ask(state.mask, input),
                        Direction::Open => self.inverse_calls.ask(state.mask, input),
                    }
                    self.block_masks.push(state.mask);
                }
                state.mask = state.mask.phi();
            }
        })
    }

    /// C* = M* ^ Mem(δ(m, 1, 1), zeros).
    #[inline(always)]
    fn ask_tail(&mut self, state: &mut State<Rows<L::Row>>, tail: Buf<'_, '_>) {
        cpu::subroutine!({
            let lanes = self.lanes;
            state.mask = state.mask.beta();
            if self.direction == Direction::Seal {
                state.sum ^= lanes.read_padded(tail.get_in(), PAD);
            }
            if N == 1 {
                let stream = lanes.mem::<FORWARD>(self.key.p, &state.mask, &lanes.zero());
                state.put_tail(lanes, self.direction, stream, tail);
            } else {
                self.calls.ask(state.mask, lanes.zero());
            }
        })
    }

    /// Mem(δ(m, j, 1), sum).
    #[inline(always)]
    pub fn ask_tag(&mut self, state: &State<Rows<L::Row>>) {
        if N > 1 {
            self.calls.ask(state.tag_mask(), state.sum);
        }
    }
}

/// The results of what a [`Pass`] asked for, which must be taken in the same order.
pub struct Answers<'p, L: Lanes<N>, const N: usize> {
    lanes: L,
    p: Permutation,
    direction: Direction,
    forward: InOrder<'p, L::Row>,
    inverse: InOrder<'p, L::Row>,
    block_masks: InOrder<'p, L::Row>,
}

impl<L: Permuter<N>, const N: usize> Answers<'_, L, N> {
    #[inline(always)]
    pub fn header(&mut self, state: &mut State<Rows<L::Row>>, len: usize) {
        hash::answer(self.lanes, &mut self.forward, &mut state.auth, len);
    }

    /// `state.mask` must be as [`Pass::ask_message`] left it, since it is also the tail's outer mask.
    #[inline(always)]
    pub fn message(&mut self, state: &mut State<Rows<L::Row>>, buffer: Buf<'_, '_>) {
        if N == 1 {
            return;
        }
        cpu::subroutine!({
            let in_strides = strides::len_of::<N>(buffer.len());
            let (_, mut rest) = buffer.split_at(in_strides);
            while rest.len() >= BLOCK_LEN {
                let answer = match self.direction {
                    Direction::Seal => self.forward.take(),
                    Direction::Open => self.inverse.take(),
                };
                state.put_block(self.direction, answer ^ self.block_masks.take(), take(&mut rest, BLOCK_LEN));
            }
            if !rest.is_empty() {
                state.put_tail(self.lanes, self.direction, self.forward.take() ^ state.mask, rest);
            }
        })
    }

    #[inline(always)]
    pub fn tag(&mut self, state: &State<Rows<L::Row>>) -> Tag {
        cpu::subroutine!({
            let mask = state.tag_mask();
            let output = match N {
                1 => self.lanes.mem::<FORWARD>(self.p, &mask, &state.sum),
                _ => self.forward.take() ^ mask,
            };
            state.tag_from(output)
        })
    }
}
