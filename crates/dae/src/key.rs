//! The key, and what it offers to `mode`.

use crate::{entries, synthetic::Variant};
use aes_kernels::{BLOCK_LEN, Block, Forward, Keyed};
use core::marker::PhantomData;
use masking::Field;
use mode::{
    Authenticate, Buf, Depth, Direction, HasDepth, HeaderFirst, InTwoPasses, Job, Mode, Seek, TwoPass, Whole,
};
use pauth::{FIRST_STRING, MAX_LEN, Run, Seed};

pub type DaeKey<C, F> = SyntheticKey<C, F, false>;
pub type DaeadKey<C, F> = SyntheticKey<C, F, true>;

/// Name it through the two aliases.
#[derive(Clone)]
pub struct SyntheticKey<C, F, const HAS_HEADERS: bool> {
    cipher: Keyed<C>,
    seed: Seed,
    field: PhantomData<F>,
}

/// A message that comes in stages.
#[derive(Clone)]
pub struct Staged {
    /// The header while it comes in pieces, and then the message.
    run: Run,
    /// In DAEAD, the sum over the strings before the message.
    strings: Block,
    /// In DAEAD, the message's number, until the run has absorbed it.
    number: Option<u8>,
}

impl<C: Forward, F: Field, const HAS_HEADERS: bool> SyntheticKey<C, F, HAS_HEADERS> {
    const VARIANT: Variant = if HAS_HEADERS { Variant::Daead } else { Variant::Dae };

    #[inline(always)]
    pub(crate) fn new(cipher: Keyed<C>, fstr: Block) -> Self {
        Self { seed: pauth::entries::seed::<F>(cipher.forward(), fstr), cipher, field: PhantomData }
    }

    /// The state after a vector of headers, whose number and lengths have been checked.
    #[inline]
    pub(crate) fn start_with_headers(&self, nonce: &[u8], headers: &[&[u8]]) -> Staged {
        let mut state = self.start_after(headers.len() as u8, nonce);
        if HAS_HEADERS {
            state.strings ^= self.sum_strings(FIRST_STRING, headers);
        }
        state
    }

    /// The same, but for the headers' share of the sum. The nonce is the string after them.
    #[inline]
    fn start_after(&self, header_count: u8, nonce: &[u8]) -> Staged {
        let mut state = Staged { run: self.seed.start(), strings: Block::ZERO, number: None };
        if HAS_HEADERS {
            let mut number = FIRST_STRING + header_count;
            if !nonce.is_empty() {
                state.strings = self.sum_strings(number, &[nonce]);
                number += 1;
            }
            state.number = Some(number);
        }
        state
    }

    #[inline]
    fn sum_strings(&self, first: u8, strings: &[&[u8]]) -> Block {
        pauth::entries::sum_strings::<F>(self.cipher.forward(), &self.seed, first, strings)
    }

    #[inline]
    fn finish_run(&self, run: &Run, rest: &[u8]) -> Block {
        pauth::entries::finish::<F>(self.cipher.forward(), &self.seed, run, rest)
    }
}

impl<C, F: Field, const HAS_HEADERS: bool> HasDepth for SyntheticKey<C, F, HAS_HEADERS> {
    #[inline]
    fn depth(&self) -> Depth {
        self.cipher.depth_with_powers::<F>()
    }
}

impl<C: Forward, F: Field, const HAS_HEADERS: bool> Mode for SyntheticKey<C, F, HAS_HEADERS> {
    type State<'a> = Staged;
    type Tag = [u8; 16];
    const MAX_MESSAGE: u64 = MAX_LEN;
    const MAX_HEADER: u64 = if HAS_HEADERS { MAX_LEN } else { 0 };
}

impl<C: Forward, F: Field, const HAS_HEADERS: bool> Whole for SyntheticKey<C, F, HAS_HEADERS> {
    /// Half of the smallest first-level cache, since a packet may have two buffers.
    const GROUP_BYTES: usize = 16 << 10;

    #[inline(always)]
    fn seal_whole(&self, job: &mut Job<'_>) -> [u8; 16] {
        entries::whole::<F>(self.cipher.forward(), &self.seed, Self::VARIANT, Direction::Seal, job)
    }

    #[inline(always)]
    fn open_whole(&self, job: &mut Job<'_>) -> [u8; 16] {
        entries::whole::<F>(self.cipher.forward(), &self.seed, Self::VARIANT, Direction::Open, job)
    }

    #[inline]
    fn restore_whole(&self, job: &mut Job<'_>) {
        entries::counter(self.cipher.forward(), job.received_tag, 0, &mut job.buffer);
    }

    #[inline]
    fn gains_from_batch(&self) -> bool {
        true
    }

    #[inline]
    fn depth_of_batch(&self) -> Depth {
        if self.cipher.forward().has_large_frames() { self.depth().max(Depth::Medium) } else { self.depth() }
    }

    #[inline]
    fn batch(&self, direction: Direction, jobs: &mut [Job<'_>], tags: &mut [[u8; 16]]) {
        entries::batch::<F>(self.cipher.forward(), &self.seed, Self::VARIANT, direction, jobs, tags);
    }
}

impl<C: Forward, F: Field, const HAS_HEADERS: bool> HeaderFirst for SyntheticKey<C, F, HAS_HEADERS> {
    type HeaderChunk = [u8; BLOCK_LEN];
    const HEADER_PREFIX: &'static [u8] = if HAS_HEADERS { &[FIRST_STRING] } else { &[] };

    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        self.start_after(1, nonce)
    }

    #[inline]
    fn start_with_header<'a>(&self, nonce: &[u8], header: &[u8]) -> Self::State<'a> {
        self.start_with_headers(nonce, &[header])
    }

    fn header_chunks(&self, state: &mut Staged, chunks: &[u8]) {
        self.absorb(state, chunks);
    }

    fn header_end(&self, state: &mut Staged, rest: &[u8]) {
        if HAS_HEADERS {
            state.strings ^= self.finish_run(&state.run, rest);
        }
    }
}

impl<C: Forward, F: Field, const HAS_HEADERS: bool> Authenticate for SyntheticKey<C, F, HAS_HEADERS> {
    type Chunk = [u8; BLOCK_LEN];

    /// In DAEAD the message's number comes first, which puts its blocks one byte out of step.
    fn align(&self, state: &mut Staged, message: &[u8]) -> usize {
        let Some(number) = state.number.take_if(|_| message.len() >= BLOCK_LEN) else { return 0 };
        let (run, rest) = pauth::entries::start_numbered(self.cipher.forward(), &self.seed, number, message);
        state.run = run;
        message.len() - rest.len()
    }

    fn absorb(&self, state: &mut Staged, chunks: &[u8]) {
        pauth::entries::absorb::<F>(self.cipher.forward(), &mut state.run, chunks);
    }

    #[inline]
    fn tag(&self, state: &mut Staged, rest: &[u8]) -> [u8; 16] {
        let of_message = match state.number {
            Some(number) => self.sum_strings(number, &[rest]),
            None => self.finish_run(&state.run, rest),
        };
        if HAS_HEADERS {
            pauth::entries::close_vector(self.cipher.forward(), &self.seed, state.strings ^ of_message)
                .bytes()
        } else {
            of_message.bytes()
        }
    }
}

impl<C: Forward, F: Field, const HAS_HEADERS: bool> TwoPass for SyntheticKey<C, F, HAS_HEADERS> {
    #[inline]
    fn stream(&self, _: &Staged, _: Direction, tag: &[u8], offset: u64, mut buffer: Buf<'_, '_>) {
        entries::counter(self.cipher.forward(), tag, offset, &mut buffer);
    }
}

impl<C: Forward, F: Field, const HAS_HEADERS: bool> Seek for SyntheticKey<C, F, HAS_HEADERS> {
    type Passes = InTwoPasses;

    fn fork<'a>(&self, state: &Self::State<'a>, bytes: u64) -> Self::State<'a> {
        Staged { run: state.run.fork::<F>(bytes), ..*state }
    }

    fn join(&self, state: &mut Staged, fork: &Staged) {
        state.run.join(&fork.run);
    }
}
