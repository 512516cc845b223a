//! LAE3: pairs of blocks through two Feistel rounds, in one pass.

use crate::{
    blocks::{CHUNK_LEN, Chunk, Last, double, pack, unpack},
    cbc::impl_mode,
    expansion::{Expanded, Source},
    spring::{KEY_LEN, Key},
    stream::in_pieces,
};
use lanes::bytes::take;
use mode::{Buf, Crypt, Direction, HeaderFirst, OnePass};

#[derive(Clone)]
pub struct Lae3(Key);

#[derive(Clone)]
pub struct State {
    /// 2^(6i)·δ after i pairs. Until the header ends, the chain that makes δ.
    mask: u128,
    sum: u128,
}

impl State {
    /// Moves on to the next pair, and returns its mask for role 0.
    fn next_mask(&mut self) -> u128 {
        self.mask = for_role(self.mask, 6);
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
        let (mut masks, mut calls) = ([0; 4], [0; 4]);
        let (masks, calls) = (&mut masks[..pairs.len()], &mut calls[..pairs.len()]);
        masks.fill_with(|| state.next_mask());
        let sum_of = |pairs: &[[u128; 2]]| pairs.iter().fold(0, |sum, pair| sum ^ pair[1]);
        let (input_sum, opens) = (sum_of(pairs), direction == Direction::Open);
        for round in 0..2 {
            for ((call, pair), &mask) in calls.iter_mut().zip(&*pairs).zip(&*masks) {
                *call = pair[round] ^ for_role(mask, round ^ usize::from(opens));
            }
            self.0.evaluate_each(calls);
            pairs.iter_mut().zip(&*calls).for_each(|(pair, call)| pair[1 - round] ^= call);
        }
        pairs.iter_mut().for_each(|pair| pair.reverse());
        state.sum ^= if opens { sum_of(pairs) } else { input_sum };
    }

    fn finish(&self, state: &mut State, direction: Direction, mut buffer: Buf<'_, '_>) -> [u8; 16] {
        let whole = Last::chunks_before(buffer.len());
        self.chunks(state, direction, take(&mut buffer, whole));

        let (mut blocks, last) = (unpack(buffer.get_in()), Last::of(buffer.len()));
        let (pairs, rest) = blocks.as_chunks_mut().0.split_at_mut(last.index / 2);
        self.pairs(state, direction, pairs);
        let ([first, second], mask) = (&mut rest[0], state.next_mask());
        let f = |role, block| self.0.evaluate(block ^ for_role(mask, role));
        let role = if last.index.is_multiple_of(2) {
            let output = *first ^ f(0, 0);
            state.sum ^= last.pad(if direction == Direction::Seal { *first } else { output });
            *first = output;
            2
        } else {
            if direction == Direction::Open {
                *first ^= f(1, last.pad(*second));
            }
            let z = f(0, *first);
            let padded = last.pad(if direction == Direction::Seal { *second ^ z } else { *second });
            if direction == Direction::Seal {
                *first ^= f(1, padded);
            }
            (*second, state.sum) = (*second ^ z, state.sum ^ z ^ padded);
            4
        };
        let len = buffer.len();
        buffer.get_out().copy_from_slice(&pack(&blocks)[..len]);
        f(role + usize::from(last.is_whole()), state.sum).to_be_bytes()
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
    const HOLDS_LAST: bool = true;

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
