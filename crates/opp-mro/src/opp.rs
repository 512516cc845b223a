//! OPP: one pass, for unique nonces.

use crate::{
    backend::{Lanes, Row},
    block::{BLOCK_LEN, Blocks, Stored},
    hash::{Hash, PAD},
    key::{Key, MAX_LEN},
    masks::Windows,
    permutation::{BACKWARD, FORWARD, permute_slices, permute_some},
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
    auth: Hash,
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
        dispatch!(self.0, |lanes| {
            let first = self.0.first_mask(lanes, nonce);
            let auth = Hash { mask: first.store(), ..Hash::default() };
            State { auth, mask: first.gamma().store(), sum: Stored::default() }
        })
    }

    fn header_chunks(&self, state: &mut State, chunks: &[u8]) {
        self.header_end(state, chunks);
    }

    fn header_end(&self, State { auth, .. }: &mut State, rest: &[u8]) {
        let (blocks, tail) = rest.split_at(rest.len() - rest.len() % BLOCK_LEN);
        dispatch!(self.0, |lanes| {
            auth.absorb(lanes, self.0.rounds, blocks);
            if !tail.is_empty() {
                auth.defer(lanes, lanes.block(&auth.mask.0).beta(), tail);
            }
        });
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
    fn finish(&self, state: &mut State, direction: Direction, mut buffer: Buf<'_, '_>) -> [u8; 32] {
        let whole = buffer.len() - buffer.len() % BLOCK_LEN;
        if whole > 0 {
            self.chunks(state, direction, take(&mut buffer, whole));
        }
        dispatch!(self.0, |lanes| state.tail_and_tag(lanes, self.0.rounds, direction, buffer))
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
                (*call, mask) = (lanes.read(block) ^ mask, mask.phi(1));
                sum = if INVERSE { sum } else { sum ^ lanes.read(block) };
            }
            permute_some::<L, N, INVERSE>(lanes, rounds, &mut calls[..count]);
            mask = first;
            for (call, block) in calls.iter().zip(few.get_out().as_chunks_mut().0) {
                let output = *call ^ mask;
                mask = mask.phi(1);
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
        let mut sums = [lanes.slice([0; N]); 16];
        while buffer.len() >= N * BLOCK_LEN {
            let mut batch = take(&mut buffer, N * BLOCK_LEN);
            let mut slices = lanes.read_slices(batch.get_in());
            for word in 0..16 {
                sums[word] = if INVERSE { sums[word] } else { sums[word] ^ slices[word] };
                slices[word] = slices[word] ^ masks.slice(lanes, word);
            }
            masks.extend::<N>();
            permute_slices::<_, INVERSE>(rounds, &mut slices);
            for word in 0..16 {
                slices[word] = slices[word] ^ masks.slice(lanes, word);
                sums[word] = if INVERSE { sums[word] ^ slices[word] } else { sums[word] };
            }
            for row in 0..4 {
                let rows = lanes.slices_to_rows(slices.as_chunks().0[row]);
                for (block, output) in batch.get_out().as_chunks_mut::<BLOCK_LEN>().0.iter_mut().zip(rows) {
                    block.as_chunks_mut().0[row] = output.bytes();
                }
            }
            masks.advance::<N>();
        }
        self.mask = masks.first();
        self.sum ^= &lanes.fold(&sums).store();
    }

    /// The last three calls: the tag's, the tail's and the header's. They run side by side, except that a tag that is
    /// being checked has to wait for the tail's plaintext.
    #[inline(always)]
    fn tail_and_tag<L: Lanes<N>, const N: usize>(
        &self,
        lanes: L,
        rounds: u64,
        direction: Direction,
        mut tail: Buf<'_, '_>,
    ) -> [u8; 32] {
        let (mask, has_tail) = (lanes.block(&self.mask.0), !tail.is_empty());
        let tail_mask = mask.beta();
        let tag_mask = if has_tail { tail_mask } else { mask }.beta_squared();
        let tag_waits = has_tail && direction == Direction::Open;

        let mut calls = [lanes.block(&self.sum.0) ^ tag_mask, tail_mask, tail_mask];
        if has_tail && !tag_waits {
            calls[0] ^= lanes.read_padded(tail.get_in(), PAD);
        }
        let mut count = 1 + usize::from(has_tail);
        if let Some(pending) = &self.auth.pending {
            calls[count] = lanes.block(&pending.0);
            count += 1;
        }
        permute_some::<L, N, FORWARD>(lanes, rounds, &mut calls[tag_waits.into()..count]);

        if has_tail {
            lanes.apply_stream(&(calls[1] ^ tail_mask), tail.reborrow());
        }
        if tag_waits {
            calls[0] ^= lanes.read_padded(tail.get_out(), PAD);
            permute_some::<L, N, FORWARD>(lanes, rounds, &mut calls[..1]);
        }
        let mut tag = calls[0] ^ tag_mask ^ lanes.block(&self.auth.sum.0);
        if self.auth.pending.is_some() {
            tag ^= calls[count - 1];
        }
        tag.0[0].bytes()
    }
}
