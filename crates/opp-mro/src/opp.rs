//! OPP: one pass, for unique nonces.

use crate::{
    backend::Lanes,
    block::{BLOCK_LEN, Block, Blocks, Stored},
    hash::{Hash, PAD},
    key::{Key, MAX_LEN},
    masks::Windows,
    permutation::{BACKWARD, FORWARD, permute_some},
};
use lanes::bytes::take;
use mode::{Buf, Crypt, Direction, HeaderFirst, InOnePass, Mode, OnePass, Seek};

#[derive(Clone)]
pub struct Opp(Key);

impl From<Key> for Opp {
    fn from(key: Key) -> Self {
        Self(key)
    }
}

#[derive(Clone, Default)]
pub struct State {
    header: Hash,
    /// δ(i, 0, 1) for the next block i.
    mask: Stored,
    sum: Stored,
}

impl Mode for Opp {
    type State<'a> = State;
    type Tag = [u8; 32];
    const MAX_MESSAGE: u64 = MAX_LEN;

    #[inline]
    fn start(&self, nonce: &[u8], header: &[u8]) -> State {
        let mut state = self.start_header(nonce, 0);
        if !header.is_empty() {
            self.header_end(&mut state, header);
        }
        state
    }
}

impl HeaderFirst for Opp {
    type HeaderChunk = [u8; BLOCK_LEN];

    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        dispatch_chain!(self.0, |lanes| {
            let first = self.0.first_mask(lanes, nonce);
            State { header: Hash::new(first.store()), mask: first.gamma().store(), sum: Stored::default() }
        })
    }

    fn header_chunks(&self, state: &mut State, chunks: &[u8]) {
        self.header_end(state, chunks);
    }

    fn header_end(&self, State { header, .. }: &mut State, rest: &[u8]) {
        let (blocks, tail) = rest.split_at(rest.len() - rest.len() % BLOCK_LEN);
        header.absorb(&self.0, blocks);
        if !tail.is_empty() {
            let mask = &header.mask;
            header.mask = dispatch_chain!(self.0, |lanes| lanes.block(&mask.0).beta().store());
            header.absorb(&self.0, tail);
        }
    }
}

impl OnePass for Opp {
    type Chunk = [u8; BLOCK_LEN];
    const HOLDS_LAST: bool = false;

    fn chunks(&self, state: &mut State, direction: Direction, chunks: Buf<'_, '_>) {
        let rounds = self.0.rounds;
        match direction {
            Direction::Seal => {
                dispatch!(self.0, |lanes| state.blocks::<_, _, FORWARD>(lanes, rounds, chunks))
            }
            Direction::Open => {
                dispatch!(self.0, |lanes| state.blocks::<_, _, BACKWARD>(lanes, rounds, chunks))
            }
        }
    }
}

impl Opp {
    fn only_a_tail(&self, direction: Direction, nonce: &[u8], tail: Buf<'_, '_>) -> [u8; 32] {
        dispatch_chain!(self.0, |lanes| {
            let mask = self.0.first_mask(lanes, nonce).gamma();
            self.tail_and_tag(lanes, direction, mask, lanes.zero(), tail).head()
        })
    }

    fn finish(&self, state: &mut State, direction: Direction, mut buffer: Buf<'_, '_>) -> [u8; 32] {
        let whole = buffer.len() - buffer.len() % BLOCK_LEN;
        if whole > 0 {
            self.chunks(state, direction, take(&mut buffer, whole));
        }
        dispatch_chain!(self.0, |lanes| {
            let (mask, sum) = (lanes.block(&state.mask.0), lanes.block(&state.sum.0));
            (self.tail_and_tag(lanes, direction, mask, sum, buffer) ^ lanes.block(&state.header.sum.0)).head()
        })
    }

    /// Ends the message, and returns its share of the tag.
    #[inline(always)]
    fn tail_and_tag<L: Lanes<N>, const N: usize>(
        &self,
        lanes: L,
        direction: Direction,
        mut mask: Block<L::Row>,
        mut sum: Block<L::Row>,
        mut tail: Buf<'_, '_>,
    ) -> Block<L::Row> {
        if !tail.is_empty() {
            mask = mask.beta();
            if direction == Direction::Seal {
                sum ^= lanes.read_padded(tail.get_in(), PAD);
            }
            lanes.apply_stream(&lanes.mem(self.0.rounds, mask, lanes.zero()), tail.reborrow());
            if direction == Direction::Open {
                sum ^= lanes.read_padded(tail.get_out(), PAD);
            }
        }
        lanes.mem(self.0.rounds, mask.beta_squared(), sum)
    }
}

impl Crypt for Opp {
    #[inline]
    fn seal(&self, state: &mut State, buffer: Buf<'_, '_>) -> [u8; 32] {
        self.finish(state, Direction::Seal, buffer)
    }

    #[inline]
    fn open(&self, state: &mut State, buffer: Buf<'_, '_>, _: &[u8]) -> [u8; 32] {
        self.finish(state, Direction::Open, buffer)
    }

    #[inline]
    fn shortcut(&self, direction: Direction, nonce: &[u8], buffer: Buf<'_, '_>) -> Option<[u8; 32]> {
        (buffer.len() < BLOCK_LEN).then(|| self.only_a_tail(direction, nonce, buffer))
    }
}

impl Seek for Opp {
    type Passes = InOnePass;

    fn fork<'a>(&self, state: &Self::State<'a>, bytes: u64) -> Self::State<'a> {
        State { mask: state.mask.skip(bytes), ..State::default() }
    }

    fn join(&self, state: &mut State, fork: &State) {
        state.mask = fork.mask;
        state.sum ^= &fork.sum;
    }
}

impl State {
    /// C_i = Mem(δ(i, 0, 1), M_i), or the inverse, and the sum of the M_i.
    #[inline(always)]
    fn blocks<L: Lanes<N>, const N: usize, const INVERSE: bool>(
        &mut self,
        lanes: L,
        rounds: u64,
        mut buffer: Buf<'_, '_>,
    ) {
        let count = buffer.len() / BLOCK_LEN % N;

        let mut few = take(&mut buffer, count * BLOCK_LEN);
        if count > 0 {
            let (first, mut sum) = (lanes.block(&self.mask.0), lanes.block(&self.sum.0));
            let (mut calls, mut mask) = ([first; N], first);
            for (call, block) in calls.iter_mut().zip(few.get_in().as_chunks().0) {
                (*call, mask) = (lanes.read(block) ^ mask, mask.phi());
                sum = if INVERSE { sum } else { sum ^ lanes.read(block) };
            }
            permute_some::<L, N, INVERSE>(lanes, rounds, &mut calls[..count]);
            mask = first;
            for (call, block) in calls.iter().zip(few.get_out().as_chunks_mut().0) {
                let output = *call ^ mask;
                mask = mask.phi();
                sum = if INVERSE { sum ^ output } else { sum };
                output.write(block);
            }
            (self.mask, self.sum) = (mask.store(), sum.store());
        }
        if !buffer.is_empty() {
            lanes::enter!(lanes, self.batches::<L, N, INVERSE>(lanes, rounds, buffer));
        }
    }

    #[inline(always)]
    fn batches<L: Lanes<N>, const N: usize, const INVERSE: bool>(
        &mut self,
        lanes: L,
        rounds: u64,
        mut buffer: Buf<'_, '_>,
    ) {
        let mut masks = Windows::new(&self.mask);
        let mut sum = lanes.block(&self.sum.0);
        while buffer.len() >= N * BLOCK_LEN {
            let mut batch = take(&mut buffer, N * BLOCK_LEN);
            if !INVERSE {
                sum ^= lanes.sum(batch.get_in());
            }
            let halves = masks.permute::<L, N, INVERSE>(lanes, rounds, batch.get_in());
            lanes::unrolled!(half in 0..2 {
                lanes.write_half::<false>(masks.apply(lanes, halves[half], half), &mut batch, half);
            });
            if INVERSE {
                // Left to see the stores, the compiler takes the vectors apart word by word.
                sum ^= lanes.sum(core::hint::black_box(batch.get_out()));
            }
            masks.advance::<N>();
        }
        (self.mask, self.sum) = (masks.first(), sum.store());
    }
}
