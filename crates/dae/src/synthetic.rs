//! DAE and DAEAD: PAuth or its vector form for the tag, then counter mode from the tag.

use crate::counter;
use lanes::{
    aes::{Block, Engine, Forward, Keyed},
    with_cipher,
};
use masking::Field;
use mode::{Authenticate, Buf, Direction, HeaderFirst, InTwoPasses, Mode, Seek, TwoPass};
use pae::internal::{MAX_LEN, Run, Seed};

/// DAEAD if `VECTOR`, and DAE otherwise.
#[derive(Clone)]
pub struct Synthetic<C, F, const VECTOR: bool> {
    cipher: Keyed<C>,
    seed: Seed<F>,
}

#[derive(Clone)]
pub struct State {
    /// The header while it comes in pieces, and then the message.
    run: Run,
    /// In DAEAD, the sum over the strings before the message.
    strings: Block,
    /// In DAEAD, the message's number, until the run has absorbed it.
    prefix: Option<u8>,
}

/// These do not name the cipher's type, so each is compiled once for a field.
impl State {
    #[inline(always)]
    fn absorb_prefix<F: Field>(&mut self, engine: Engine<'_>, seed: &Seed<F>, prefix: u8, head: &[u8; 15]) {
        self.run = with_cipher!(engine, |cipher| seed.start_prefixed(cipher, prefix, head));
        self.prefix = None;
    }

    #[inline(always)]
    fn vector_tag<F: Field>(&self, engine: Engine<'_>, seed: &Seed<F>, rest: &[u8]) -> Block {
        let message = match self.prefix {
            Some(prefix) => seed.sum_strings(engine, prefix.into(), &[rest]),
            None => seed.finish(engine, &self.run, rest),
        };
        let sum = self.strings ^ message;
        with_cipher!(engine, |cipher| seed.close_vector(cipher, sum))
    }
}

impl<C: Forward, F: Field, const VECTOR: bool> Synthetic<C, F, VECTOR> {
    #[inline(always)]
    pub(crate) fn new(cipher: Keyed<C>, fstr: Block) -> Self {
        Self { seed: Seed::new(cipher.forward(), fstr), cipher }
    }

    /// DAEAD's state after `before` headers, but for those headers' share of the sum.
    #[inline(always)]
    fn start_after(&self, before: usize, nonce: &[u8]) -> State {
        let mut state = State { run: self.seed.start(), strings: Block::ZERO, prefix: None };
        if VECTOR {
            if !nonce.is_empty() {
                state.strings = self.seed.sum_strings(self.cipher.forward(), before + 1, &[nonce]);
            }
            state.prefix = Some((before + 1 + nonce.len().min(1)) as u8);
        }
        state
    }

    /// DAEAD's state after a vector of headers, whose number and lengths have been checked.
    #[inline(always)]
    pub(crate) fn start_with_headers(&self, nonce: &[u8], headers: &[&[u8]]) -> State {
        let mut state = self.start_after(headers.len(), nonce);
        if VECTOR {
            state.strings ^= self.seed.sum_strings(self.cipher.forward(), 1, headers);
        }
        state
    }
}

impl<C: Forward, F: Field, const VECTOR: bool> Mode for Synthetic<C, F, VECTOR> {
    type State<'a> = State;
    type Tag = [u8; 16];
    const MAX_MESSAGE: u64 = MAX_LEN;
    const MAX_HEADER: u64 = if VECTOR { MAX_LEN } else { 0 };

    #[inline(always)]
    fn start(&self, nonce: &[u8], header: &[u8]) -> State {
        self.start_with_headers(nonce, &[header])
    }
}

impl<C: Forward, F: Field, const VECTOR: bool> HeaderFirst for Synthetic<C, F, VECTOR> {
    type HeaderChunk = [u8; 16];
    const HEADER_PREFIX: &'static [u8] = if VECTOR { &[1] } else { &[] };

    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        self.start_after(1, nonce)
    }

    fn header_chunks(&self, state: &mut State, chunks: &[u8]) {
        self.absorb(state, chunks);
    }

    fn header_end(&self, state: &mut State, rest: &[u8]) {
        if VECTOR {
            state.strings ^= self.seed.finish(self.cipher.forward(), &state.run, rest);
        }
    }
}

impl<C: Forward, F: Field, const VECTOR: bool> Authenticate for Synthetic<C, F, VECTOR> {
    type Chunk = [u8; 16];

    fn align(&self, state: &mut State, message: &[u8]) -> usize {
        match (state.prefix, message.split_first_chunk()) {
            (Some(prefix), Some((head, rest))) if !rest.is_empty() => {
                state.absorb_prefix(self.cipher.forward(), &self.seed, prefix, head);
                head.len()
            }
            _ => 0,
        }
    }

    fn absorb(&self, state: &mut State, chunks: &[u8]) {
        self.seed.absorb(self.cipher.forward(), &mut state.run, chunks);
    }

    #[inline(always)]
    fn tag(&self, state: &mut State, rest: &[u8]) -> [u8; 16] {
        let engine = self.cipher.forward();
        if VECTOR {
            state.vector_tag(engine, &self.seed, rest)
        } else {
            self.seed.finish(engine, &state.run, rest)
        }
        .bytes()
    }
}

impl<C: Forward, F: Field, const VECTOR: bool> TwoPass for Synthetic<C, F, VECTOR> {
    #[inline(always)]
    fn stream(&self, _: &State, _: Direction, tag: &[u8], offset: u64, buffer: Buf<'_, '_>) {
        counter::apply(self.cipher.forward(), Block::filled(tag), offset, buffer);
    }
}

impl<C: Forward, F: Field, const VECTOR: bool> Seek for Synthetic<C, F, VECTOR> {
    type Passes = InTwoPasses;

    fn fork<'a>(&self, state: &Self::State<'a>, bytes: u64) -> Self::State<'a> {
        State { run: state.run.fork::<F>(bytes), ..*state }
    }

    fn join(&self, state: &mut State, fork: &State) {
        state.run.join(&fork.run);
    }
}
