//! MRO: a parallel hash, then counter mode from the tag.

use crate::{
    backend::{Lanes, Row},
    block::{BLOCK_LEN, Blocks, Stored},
    hash::Hash,
    key::{Key, MAX_LEN},
};
use mode::{Authenticate, Buf, Direction, HeaderFirst, InTwoPasses, Mode, Seek, TwoPass};

#[derive(Clone)]
pub struct Mro(Key);

impl From<Key> for Mro {
    fn from(key: Key) -> Self {
        Self(key)
    }
}

#[derive(Clone)]
pub struct State {
    /// L, or δ(0, 0, 0).
    first_mask: Stored,
    /// δ(0, 0, 1).
    counter_mask: Stored,
    hash: Hash,
    header_len: u64,
    message_len: u64,
}

impl Mode for Mro {
    type State<'a> = State;
    type Tag = [u8; 32];
    const MAX_MESSAGE: u64 = MAX_LEN;

    #[inline]
    fn start(&self, nonce: &[u8], header: &[u8]) -> State {
        let mut state = self.start_header(nonce, 0);
        self.header_end(&mut state, header);
        state
    }
}

impl Mro {
    fn hash(&self, hash: &mut Hash, data: &[u8]) {
        dispatch!(self.0, |lanes| hash.absorb(lanes, self.0.rounds, data));
    }
}

impl HeaderFirst for Mro {
    type HeaderChunk = [u8; BLOCK_LEN];

    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        dispatch!(self.0, |lanes| {
            let first = self.0.first_mask(lanes, nonce);
            State {
                first_mask: first.store(),
                counter_mask: first.gamma().store(),
                hash: Hash { mask: first.store(), ..Hash::default() },
                header_len: 0,
                message_len: 0,
            }
        })
    }

    fn header_chunks(&self, state: &mut State, chunks: &[u8]) {
        state.header_len += chunks.len() as u64;
        self.hash(&mut state.hash, chunks);
    }

    fn header_end(&self, state: &mut State, rest: &[u8]) {
        let (blocks, tail) = rest.split_at(rest.len() - rest.len() % BLOCK_LEN);
        if !blocks.is_empty() {
            self.header_chunks(state, blocks);
        }
        state.header_len += tail.len() as u64;
        dispatch!(self.0, |lanes| {
            if !tail.is_empty() {
                state.hash.defer(lanes, lanes.block(&state.hash.mask.0), tail);
            }
            state.hash.mask = lanes.block(&state.first_mask.0).beta().store();
        });
    }
}

impl Authenticate for Mro {
    type Chunk = [u8; BLOCK_LEN];

    fn absorb(&self, state: &mut State, chunks: &[u8]) {
        state.message_len = state.message_len.wrapping_add(chunks.len() as u64);
        self.hash(&mut state.hash, chunks);
    }

    fn tag(&self, state: &mut State, rest: &[u8]) -> [u8; 32] {
        self.absorb(state, rest);
        dispatch!(self.0, |lanes| {
            let mask = lanes.block(&state.first_mask.0).beta_squared();
            let mut sum = lanes.block(&state.hash.sum.0);
            sum.0[3] = sum.0[3] ^ lanes.row([0, 0, state.header_len, state.message_len]);
            (self.0.permute(lanes, sum ^ mask) ^ mask).0[0].bytes()
        })
    }
}

impl TwoPass for Mro {
    #[inline]
    fn stream(&self, state: &State, _: Direction, tag: &[u8], offset: u64, buffer: Buf<'_, '_>) {
        self.0.counter(&state.counter_mask, tag, offset, buffer);
    }
}

impl Seek for Mro {
    type Passes = InTwoPasses;

    fn fork<'a>(&self, state: &Self::State<'a>, bytes: u64) -> Self::State<'a> {
        let hash = Hash { mask: state.hash.mask.skip(bytes), ..Hash::default() };
        State { hash, message_len: state.message_len + bytes, ..*state }
    }

    fn join(&self, state: &mut State, fork: &State) {
        (state.hash.mask, state.message_len) = (fork.hash.mask, fork.message_len);
        state.hash.sum ^= &fork.hash.sum;
    }
}
