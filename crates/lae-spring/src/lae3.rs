//! LAE3: pairs of blocks through two Feistel rounds, in one pass: `docs/spec/lae-spring.md`, "LAE3".

use crate::{
    blocks::{CHUNK_LEN, Chunk, Last, double, pack, unpack},
    expansion::{Expanded, Source},
    limits::impl_mode,
    spring::{KEY_LEN, Key},
    stream::in_pieces,
};
use cpu::bytes::take;
use mode::{Buf, Crypt, Direction, HeaderFirst, LastChunk, OnePass};

/// The roles in F(i, role, X) = Spr127(X ^ 2^(6i + role)·δ).
mod role {
    /// A pair's first Feistel round, or the stream of a last block that has no partner.
    pub const FIRST_ROUND: usize = 0;
    pub const SECOND_ROUND: usize = 1;
    /// The tag, after an odd number of blocks.
    pub const TAG_AFTER_ODD: usize = 2;
    /// The tag, after an even number.
    pub const TAG_AFTER_EVEN: usize = 4;
    /// Added to those two if the last block is whole.
    pub const WHOLE_LAST_BLOCK: usize = 1;
    pub const COUNT: usize = 6;
}

/// The pairs in a chunk.
const PAIRS: usize = 4;

#[derive(Copy)]
pub struct Lae3(Key);

#[derive(Clone)]
pub struct State {
    /// 2^(6i)·δ after i pairs. Until the header ends, the chain that makes δ.
    mask: u128,
    sum: u128,
}

impl State {
    /// Moves on to the next pair, and returns its mask for the first role.
    fn next_mask(&mut self) -> u128 {
        self.mask = for_role(self.mask, role::COUNT);
        self.mask
    }
}

fn for_role(mask: u128, role: usize) -> u128 {
    (0..role).fold(mask, |mask, _| double(mask))
}

impl Expanded for Lae3 {
    const LABEL: &[u8; 4] = b"LAE3";
    const LEN: usize = KEY_LEN;
    const BLANK: Self = Self(Key::BLANK);

    fn fill(&mut self, source: &mut Source<'_>) {
        self.0.fill(source);
    }
}

impl Lae3 {
    /// Up to four pairs, none of them the last, side by side. Opening runs the same two rounds in the other order.
    fn pairs(&self, state: &mut State, direction: Direction, pairs: &mut [[u128; 2]]) {
        let masks = &mut [0; PAIRS][..pairs.len()];
        masks.fill_with(|| state.next_mask());
        let sum_of_seconds = |pairs: &[[u128; 2]]| pairs.iter().fold(0, |sum, pair| sum ^ pair[1]);
        let input_sum = sum_of_seconds(pairs);

        let roles = match direction {
            Direction::Seal => [role::FIRST_ROUND, role::SECOND_ROUND],
            Direction::Open => [role::SECOND_ROUND, role::FIRST_ROUND],
        };
        let calls = &mut [0; PAIRS][..pairs.len()];
        for (from, role) in roles.into_iter().enumerate() {
            for ((call, pair), &mask) in calls.iter_mut().zip(&*pairs).zip(&*masks) {
                *call = pair[from] ^ for_role(mask, role);
            }
            self.0.evaluate_each(calls);
            for (pair, call) in pairs.iter_mut().zip(&*calls) {
                pair[1 - from] ^= call;
            }
        }
        for pair in &mut *pairs {
            pair.reverse();
        }
        state.sum ^= if direction == Direction::Seal { input_sum } else { sum_of_seconds(pairs) };
    }

    fn finish(&self, state: &mut State, direction: Direction, mut buffer: Buf<'_, '_>) -> [u8; 16] {
        let whole = Last::chunks_before(buffer.len());
        self.chunks(state, direction, take(&mut buffer, whole));

        let mut blocks = unpack(buffer.get_in());
        let last = Last::of(buffer.len());
        let (pairs, rest) = blocks.as_chunks_mut().0.split_at_mut(last.index / 2);
        self.pairs(state, direction, pairs);

        // The last pair, or a last block alone.
        let [first, second] = &mut rest[0];
        let mask = state.next_mask();
        let f = |role, block| self.0.evaluate(block ^ for_role(mask, role));
        let tag_role = if last.index.is_multiple_of(2) {
            let output = *first ^ f(role::FIRST_ROUND, 0);
            state.sum ^= last.pad(if direction == Direction::Seal { *first } else { output });
            *first = output;
            role::TAG_AFTER_ODD
        } else {
            if direction == Direction::Open {
                *first ^= f(role::SECOND_ROUND, last.pad(*second));
            }
            let z = f(role::FIRST_ROUND, *first);
            let padded = last.pad(if direction == Direction::Seal { *second ^ z } else { *second });
            if direction == Direction::Seal {
                *first ^= f(role::SECOND_ROUND, padded);
            }
            *second ^= z;
            state.sum ^= z ^ padded;
            role::TAG_AFTER_EVEN
        };
        let len = buffer.len();
        buffer.get_out().copy_from_slice(&pack(&blocks)[..len]);
        f(tag_role + role::WHOLE_LAST_BLOCK * usize::from(last.is_whole()), state.sum).to_be_bytes()
    }
}

impl_mode!(Lae3, State);

impl HeaderFirst for Lae3 {
    type HeaderChunk = Chunk;

    fn start_header<'a>(&self, nonce: &[u8], len: u64) -> Self::State<'a> {
        State { mask: self.0.start_chain(nonce, len), sum: 0 }
    }

    fn header_chunks(&self, state: &mut State, chunks: &[u8]) {
        self.0.chain(&mut state.mask, chunks);
    }

    fn header_end(&self, state: &mut State, rest: &[u8]) {
        self.header_chunks(state, rest);
    }
}

impl OnePass for Lae3 {
    type Chunk = Chunk;
    const LAST_CHUNK: LastChunk = LastChunk::Held;

    fn chunks(&self, state: &mut State, direction: Direction, chunks: Buf<'_, '_>) {
        in_pieces(chunks, CHUNK_LEN, |mut chunk| {
            let mut blocks = unpack(chunk.get_in());
            self.pairs(state, direction, blocks.as_chunks_mut().0);
            chunk.get_out().copy_from_slice(&pack(&blocks));
        });
    }
}

impl Crypt for Lae3 {
    fn seal(&self, state: &mut State, buffer: Buf<'_, '_>) -> [u8; 16] {
        self.finish(state, Direction::Seal, buffer)
    }

    fn open(&self, state: &mut State, buffer: Buf<'_, '_>, _: &[u8]) -> [u8; 16] {
        self.finish(state, Direction::Open, buffer)
    }
}
