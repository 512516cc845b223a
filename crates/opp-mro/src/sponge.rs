//! MRS and MRSO: a sponge for the tag, then a second sponge or counter mode.
//!
//! The state here is one permutation ahead of the specification's: a block X makes it P(S ^ X).

use crate::{
    block::{BLOCK_LEN, Stored},
    key::{Key, MAX_LEN, TAG_BITS},
};
use lanes::bytes::take;
use mode::{Authenticate, Buf, Direction, HeaderFirst, Mode, TwoPass};

/// The bytes that the encrypting sponge outputs a call.
const RATE: usize = 96;

#[derive(Clone)]
pub struct Sponge<const COUNTER: bool>(Key);

impl<const COUNTER: bool> From<Key> for Sponge<COUNTER> {
    fn from(key: Key) -> Self {
        Self(key)
    }
}

pub type Mrs = Sponge<false>;
pub type Mrso = Sponge<true>;

#[derive(Clone)]
pub struct State {
    sponge: Stored,
    /// MRSO's, which MRS has no use for.
    counter_mask: Stored,
    header_len: u64,
    message_len: u64,
}

/// A sponge is one chain of permutations, so it stays in general registers on every back end.
impl Key {
    fn start_sponge(&self, nonce: &[u8]) -> State {
        let sponge = self.initial_block::<16>(nonce, [0, self.rounds, TAG_BITS, 0]);
        let mut counter_mask = sponge.phi::<1>();
        counter_mask.0[..4].fill(0);
        State { sponge, counter_mask, header_len: 0, message_len: 0 }
    }

    /// Absorbs the blocks of `data`, the last filled with zeros.
    fn soak(&self, stored: &mut Stored, data: &[u8]) {
        let (blocks, tail) = data.as_chunks::<BLOCK_LEN>();
        let mut sponge = *stored;
        for block in blocks {
            sponge = self.permute(sponge ^ &Stored::read(block));
        }
        *stored = if tail.is_empty() { sponge } else { self.permute(sponge ^ &Stored::padded(tail, 0)) };
    }

    fn sponge_tag(&self, state: &State) -> [u8; 32] {
        let mut sponge = state.sponge;
        sponge.0[0] ^= state.header_len;
        sponge.0[1] ^= state.message_len;
        self.permute(sponge).head()
    }

    /// MRS's encryption: the ciphertext replaces the state's first bytes.
    fn duplex<const OPEN: bool>(&self, tag: &[u8], mut buffer: Buf<'_, '_>) {
        let mut sponge = self.initial_block::<32>(tag, [0, self.rounds, TAG_BITS, 1]);
        while buffer.len() > RATE {
            let mut block = take(&mut buffer, RATE);
            for index in 0..RATE / 8 {
                let input = u64::from_le_bytes(block.get_in().as_chunks().0[index]);
                let output = sponge.0[index] ^ input;
                block.get_out().as_chunks_mut().0[index] = output.to_le_bytes();
                sponge.0[index] = if OPEN { input } else { output };
            }
            sponge = self.permute(sponge);
        }
        sponge.apply_stream(buffer);
    }
}

impl<const COUNTER: bool> Mode for Sponge<COUNTER> {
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

impl<const COUNTER: bool> HeaderFirst for Sponge<COUNTER> {
    type HeaderChunk = [u8; BLOCK_LEN];

    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        self.0.start_sponge(nonce)
    }

    fn header_chunks(&self, state: &mut State, chunks: &[u8]) {
        state.header_len += chunks.len() as u64;
        self.0.soak(&mut state.sponge, chunks);
    }

    fn header_end(&self, state: &mut State, rest: &[u8]) {
        self.header_chunks(state, rest);
    }
}

impl<const COUNTER: bool> Authenticate for Sponge<COUNTER> {
    type Chunk = [u8; BLOCK_LEN];

    fn absorb(&self, state: &mut State, chunks: &[u8]) {
        state.message_len = state.message_len.wrapping_add(chunks.len() as u64);
        self.0.soak(&mut state.sponge, chunks);
    }

    fn tag(&self, state: &mut State, rest: &[u8]) -> [u8; 32] {
        self.absorb(state, rest);
        self.0.sponge_tag(state)
    }
}

impl<const COUNTER: bool> TwoPass for Sponge<COUNTER> {
    fn stream(&self, state: &State, direction: Direction, tag: &[u8], offset: u64, buffer: Buf<'_, '_>) {
        if COUNTER {
            self.0.counter(&state.counter_mask, tag, offset, buffer);
        } else if !buffer.is_empty() {
            match direction {
                Direction::Seal => self.0.duplex::<false>(tag, buffer),
                Direction::Open => self.0.duplex::<true>(tag, buffer),
            }
        }
    }
}
