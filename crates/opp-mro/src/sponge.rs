//! MRS and MRSO: a sponge for the tag, then a second sponge or counter mode.
//!
//! The state here is one permutation ahead of the specification's: a block X makes it P(S ^ X).

use crate::{
    backend::{Lanes, Row},
    block::{BLOCK_LEN, Blocks, Stored},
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

impl Key {
    fn start_sponge(&self, nonce: &[u8]) -> State {
        dispatch_chain!(self, |lanes| {
            let sponge = self.initial_block::<_, _, 16>(lanes, nonce, [0, self.rounds, TAG_BITS, 0]);
            let mut counter_mask = sponge.phi();
            counter_mask.0[0] = lanes.row([0; 4]);
            State {
                sponge: sponge.store(),
                counter_mask: counter_mask.store(),
                header_len: 0,
                message_len: 0,
            }
        })
    }

    /// Absorbs the blocks of `data`, the last filled with zeros.
    fn soak(&self, stored: &mut Stored, data: &[u8]) {
        let (blocks, tail) = data.as_chunks::<BLOCK_LEN>();
        dispatch_chain!(self, |lanes| {
            let mut sponge = lanes.block(&stored.0);
            for block in blocks {
                sponge = lanes.permute(self.rounds, sponge ^ lanes.read(block));
            }
            if !tail.is_empty() {
                sponge = lanes.permute(self.rounds, sponge ^ lanes.read_padded(tail, 0));
            }
            *stored = sponge.store();
        })
    }

    fn sponge_tag(&self, state: &State) -> [u8; 32] {
        dispatch_chain!(self, |lanes| {
            let mut sponge = lanes.block(&state.sponge.0);
            sponge.0[0] = sponge.0[0] ^ lanes.row([state.header_len, state.message_len, 0, 0]);
            lanes.permute(self.rounds, sponge).head()
        })
    }

    /// MRS's encryption: the ciphertext replaces the state's first bytes.
    fn duplex<const OPEN: bool>(&self, tag: &[u8], mut buffer: Buf<'_, '_>) {
        dispatch_chain!(self, |lanes| {
            let mut sponge = self.initial_block::<_, _, 32>(lanes, tag, [0, self.rounds, TAG_BITS, 1]);
            while buffer.len() > RATE {
                let mut block = take(&mut buffer, RATE);
                for row in 0..RATE / 32 {
                    let input = lanes.load(&block.get_in().as_chunks().0[row]);
                    let output = sponge.0[row] ^ input;
                    block.get_out().as_chunks_mut().0[row] = output.bytes();
                    sponge.0[row] = if OPEN { input } else { output };
                }
                sponge = lanes.permute(self.rounds, sponge);
            }
            // A copy, since indexing by a length would keep `sponge` in memory throughout.
            lanes.apply_stream(&{ sponge }, buffer);
        })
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
