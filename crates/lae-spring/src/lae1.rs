//! LAE1: counter mode, and a CBC-MAC of the plaintext: `docs/spec/lae-spring.md`, "LAE1".

use crate::{
    blocks::{Chunk, Last},
    cbc::CbcMac,
    expansion::{Expanded, Source},
    limits::impl_mode,
    spring::CounterKey,
    stream::{SLAB_LEN, Stream, in_pieces},
};
use cpu::bytes::take;
use mode::{Authenticate, Buf, Crypt, Direction, HeaderFirst, LastChunk, OnePass};

#[derive(Copy)]
pub struct Lae1 {
    counter: CounterKey,
    mac: CbcMac,
}

#[derive(Clone)]
pub struct State {
    stream: Stream,
    y: u128,
}

impl Expanded for Lae1 {
    const LABEL: &[u8; 4] = CbcMac::LABEL;
    const LEN: usize = CbcMac::LEN;
    const BLANK: Self = Self { counter: CounterKey::BLANK, mac: CbcMac::BLANK };

    fn fill(&mut self, source: &mut Source<'_>) {
        self.counter.fill(source);
        self.mac.fill_after_k1(source);
    }
}

impl_mode!(Lae1, State);

impl HeaderFirst for Lae1 {
    type HeaderChunk = Chunk;

    fn start_header<'a>(&self, nonce: &[u8], len: u64) -> Self::State<'a> {
        State { stream: Stream::new(&self.counter, nonce), y: self.mac.key.start_chain(nonce, len) }
    }

    fn header_chunks(&self, state: &mut State, chunks: &[u8]) {
        self.mac.key.chain(&mut state.y, chunks);
    }

    fn header_end(&self, state: &mut State, rest: &[u8]) {
        self.header_chunks(state, rest);
    }
}

impl Lae1 {
    /// Encrypts or decrypts up to a slab, and gives its plaintext to `authenticate`.
    fn slab<R>(
        &self,
        state: &mut State,
        direction: Direction,
        mut slab: Buf<'_, '_>,
        authenticate: fn(&CbcMac, &mut u128, &[u8]) -> R,
    ) -> R {
        if direction == Direction::Open {
            state.stream.apply(&self.counter, slab.reborrow());
            return authenticate(&self.mac, &mut state.y, slab.get_out());
        }
        let result = authenticate(&self.mac, &mut state.y, slab.get_in());
        state.stream.apply(&self.counter, slab);
        result
    }

    fn finish(&self, state: &mut State, direction: Direction, mut buffer: Buf<'_, '_>) -> [u8; 16] {
        let whole = Last::chunks_before(buffer.len());
        self.chunks(state, direction, take(&mut buffer, whole));
        self.slab(state, direction, buffer, CbcMac::tag)
    }
}

impl OnePass for Lae1 {
    type Chunk = Chunk;
    const LAST_CHUNK: LastChunk = LastChunk::Held;

    fn chunks(&self, state: &mut State, direction: Direction, chunks: Buf<'_, '_>) {
        in_pieces(chunks, SLAB_LEN, |slab| self.slab(state, direction, slab, CbcMac::absorb));
    }
}

impl Crypt for Lae1 {
    fn seal(&self, state: &mut State, buffer: Buf<'_, '_>) -> [u8; 16] {
        self.finish(state, Direction::Seal, buffer)
    }

    fn open(&self, state: &mut State, buffer: Buf<'_, '_>, _: &[u8]) -> [u8; 16] {
        self.finish(state, Direction::Open, buffer)
    }
}
