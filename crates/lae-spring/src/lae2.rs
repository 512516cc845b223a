//! LAE2: counter mode, and a polynomial hash of the ciphertext: `docs/spec/lae-spring.md`, "LAE2".

use crate::{
    blocks::{CHUNK_LEN, Chunk, count, unpack},
    expansion::{Expanded, Source},
    limits::impl_mode,
    spring::{CounterKey, KEY_LEN},
    stream::{SLAB_LEN, Stream, in_pieces},
};
use mode::{Buf, Crypt, Direction, HeaderFirst, InOnePass, LastChunk, OnePass, Secret, Seek};
use polyval::{Polyval, universal_hash::UniversalHash};

/// x^128 in the hash's field.
const WRAP: u128 = 1 << 127 | 1 << 126 | 1 << 121 | 1;

#[derive(Copy)]
pub struct Lae2 {
    counter: CounterKey,
    /// K2·x^128, since each of POLYVAL's products divides by x^128.
    hash_key: u128,
}

#[derive(Clone)]
pub struct State {
    stream: Stream,
    y: u128,
    header_len: u64,
}

impl Expanded for Lae2 {
    const LABEL: &[u8; 4] = b"LAE2";
    const LEN: usize = KEY_LEN + 16;
    const BLANK: Self = Self { counter: CounterKey::BLANK, hash_key: 0 };

    fn fill(&mut self, source: &mut Source<'_>) {
        // x^256, so that the product is x^128 times as large.
        const WRAP_SQUARED: u128 = {
            let mut power = WRAP;
            let mut steps = 0;
            while steps < 128 {
                power = (power << 1) ^ ((power >> 127) * WRAP);
                steps += 1;
            }
            power
        };
        self.counter.fill(source);
        self.hash_key = product(source.block(), WRAP_SQUARED);
    }
}

fn polyval(key: u128) -> Polyval {
    Polyval::new(&key.to_le_bytes().into())
}

/// `a`·`b`·x^-128.
fn product(a: u128, b: u128) -> u128 {
    let mut hash = polyval(b);
    hash.update(&[a.to_le_bytes().into()]);
    u128::from_le_bytes(hash.finalize().0)
}

impl Lae2 {
    /// Y = (Y ^ fill(X))·K2 for each block X of `bytes`.
    fn hash(&self, y: &mut u128, bytes: &[u8]) {
        const CHUNKS: usize = 8;
        if bytes.is_empty() {
            return;
        }
        let mut hash = polyval(self.hash_key);
        let mut blocks = Secret::new([[polyval::Block::default(); 8]; CHUNKS]);
        for run in bytes.chunks(CHUNKS * CHUNK_LEN) {
            for (blocks, chunk) in blocks.iter_mut().zip(run.chunks(CHUNK_LEN)) {
                let mut unpacked = unpack(chunk);
                unpacked[0] ^= core::mem::take(y);
                cpu::unroll!(8, |index| {
                    blocks[index].0 = unpacked[index].to_le_bytes();
                });
            }
            hash.update(&blocks.as_flattened()[..count(run.len())]);
        }
        *y = u128::from_le_bytes(hash.finalize().0);
    }

    fn finish(&self, state: &mut State, direction: Direction, buffer: Buf<'_, '_>) -> [u8; 16] {
        self.chunks(state, direction, buffer);
        let lengths = u128::from(8 * state.header_len) << 64 | u128::from(8 * state.stream.len);
        let mut mask = [[0; 16]];
        self.counter.evaluate(&state.stream.prefix, 0, &mut mask);
        (product(state.y ^ lengths, self.hash_key) ^ u128::from_le_bytes(mask[0])).to_be_bytes()
    }
}

impl_mode!(Lae2, State);

impl HeaderFirst for Lae2 {
    type HeaderChunk = Chunk;

    fn start_header<'a>(&self, nonce: &[u8], header_len: u64) -> Self::State<'a> {
        State { stream: Stream::new(&self.counter, nonce), y: 0, header_len }
    }

    fn header_chunks(&self, state: &mut State, chunks: &[u8]) {
        self.hash(&mut state.y, chunks);
    }

    fn header_end(&self, state: &mut State, rest: &[u8]) {
        self.header_chunks(state, rest);
    }
}

impl OnePass for Lae2 {
    type Chunk = Chunk;
    const LAST_CHUNK: LastChunk = LastChunk::Released;

    /// This also serves for the last chunk, which may be short.
    fn chunks(&self, state: &mut State, direction: Direction, chunks: Buf<'_, '_>) {
        in_pieces(chunks, SLAB_LEN, |mut slab| {
            if direction == Direction::Open {
                self.hash(&mut state.y, slab.get_in());
            }
            state.stream.apply(&self.counter, slab.reborrow());
            if direction == Direction::Seal {
                self.hash(&mut state.y, slab.get_out());
            }
        });
    }
}

impl Crypt for Lae2 {
    fn seal(&self, state: &mut State, buffer: Buf<'_, '_>) -> [u8; 16] {
        self.finish(state, Direction::Seal, buffer)
    }

    fn open(&self, state: &mut State, buffer: Buf<'_, '_>, _: &[u8]) -> [u8; 16] {
        self.finish(state, Direction::Open, buffer)
    }
}

impl Seek for Lae2 {
    type Passes = InOnePass;

    fn fork<'a>(&self, state: &Self::State<'a>, bytes: u64) -> Self::State<'a> {
        State { stream: Stream { len: state.stream.len + bytes, ..state.stream.clone() }, y: 0, ..*state }
    }

    /// Each of the fork's blocks multiplies what came before it by K2.
    fn join(&self, state: &mut State, fork: &State) {
        let mut blocks = (fork.stream.len - state.stream.len) / CHUNK_LEN as u64 * 8;
        let mut power = self.hash_key;
        while blocks != 0 {
            if blocks & 1 == 1 {
                state.y = product(state.y, power);
            }
            blocks >>= 1;
            power = product(power, power);
        }
        state.y ^= fork.y;
        state.stream.len = fork.stream.len;
    }
}
