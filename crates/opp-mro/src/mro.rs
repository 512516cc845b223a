//! MRO: a parallel hash, then counter mode from the tag.

use crate::{
    backend::Lanes,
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
    /// δ(0, 1, 0).
    message_mask: Stored,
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

impl HeaderFirst for Mro {
    type HeaderChunk = [u8; BLOCK_LEN];

    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        dispatch_chain!(self.0, |lanes| {
            let first = self.0.first_mask(lanes, nonce);
            let (message_mask, counter_mask) = (first.beta().store(), first.gamma().store());
            State {
                message_mask,
                counter_mask,
                hash: Hash::new(first.store()),
                header_len: 0,
                message_len: 0,
            }
        })
    }

    fn header_chunks(&self, state: &mut State, chunks: &[u8]) {
        state.header_len += chunks.len() as u64;
        state.hash.absorb(&self.0, chunks);
    }

    fn header_end(&self, state: &mut State, rest: &[u8]) {
        self.header_chunks(state, rest);
        state.hash.mask = state.message_mask;
    }
}

impl Authenticate for Mro {
    type Chunk = [u8; BLOCK_LEN];

    fn absorb(&self, state: &mut State, chunks: &[u8]) {
        state.message_len = state.message_len.wrapping_add(chunks.len() as u64);
        state.hash.absorb(&self.0, chunks);
    }

    fn tag(&self, state: &mut State, rest: &[u8]) -> [u8; 32] {
        self.absorb(state, rest);
        dispatch_chain!(self.0, |lanes| {
            let mut sum = lanes.block(&state.hash.sum.0);
            sum.0[3] = sum.0[3] ^ lanes.row([0, 0, state.header_len, state.message_len]);
            lanes.mem(self.0.rounds, lanes.block(&state.message_mask.0).beta(), sum).head()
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
        let hash = Hash::new(state.hash.mask.skip(bytes));
        State { hash, message_len: state.message_len + bytes, ..*state }
    }

    fn join(&self, state: &mut State, fork: &State) {
        (state.hash.mask, state.message_len) = (fork.hash.mask, fork.message_len);
        state.hash.sum ^= &fork.hash.sum;
    }
}
