//! PAEAD's key, and what it offers to `mode`. It strings the entries together for a message in stages.

use crate::{
    encryption::{Constants, Core, State},
    entries,
};
use aes_kernels::{BLOCK_LEN, Block, Engine, Forward, Invertible, Keyed};
use core::marker::PhantomData;
use masking::Field;
use mode::{
    Buf, Crypt, Depth, Direction, HasDepth, HeaderFirst, InOnePass, Job, LastChunk, Mode, OnePass, Secret,
    Seek, Whole,
};
use pauth::{FIRST_STRING, MAX_LEN, Run};

const SCRATCH_LEN: usize = if cfg!(small_device) { 256 } else { 2048 };

#[derive(Clone)]
pub struct PaeadKey<C, F> {
    cipher: Keyed<C>,
    constants: Constants,
    field: PhantomData<F>,
}

/// A message that comes in stages.
#[derive(Clone)]
pub struct Staged {
    message: State,
    /// The header, while it comes in pieces.
    header: Run,
    /// The header's share of the tag.
    header_tag: Block,
}

impl<C: Forward, F: Field> PaeadKey<C, F> {
    #[inline(always)]
    pub(crate) fn new(cipher: Keyed<C>, core: Core, fstr: Block) -> Self {
        Self { constants: entries::constants::<F>(cipher.forward(), core, fstr), cipher, field: PhantomData }
    }

    /// The state after a vector of headers, whose number and lengths have been checked.
    pub(crate) fn start_with_headers(&self, nonce: &[u8], headers: &[&[u8]]) -> Staged {
        let mut state = self.start_header(nonce, 0);
        if !headers.is_empty() {
            let engine = self.cipher.forward();
            let seed = &self.constants.header_seed;
            let sum = pauth::entries::sum_strings::<F>(engine, seed, FIRST_STRING, headers);
            state.header_tag = pauth::entries::close_vector(engine, seed, sum);
        }
        state
    }

    /// PAEAD1's sealing, which needs only the cipher's forward direction.
    #[inline]
    pub(crate) fn seal_forward(&self, job: &mut Job<'_>) -> [u8; 16] {
        entries::seal_whole::<F>(self.cipher.forward(), &self.constants, job)
    }

    /// PAEAD2's opening, likewise.
    #[inline]
    pub(crate) fn open_forward(&self, job: &mut Job<'_>) -> [u8; 16] {
        entries::open_whole::<F>(self.cipher.forward(), &self.constants, job)
    }

    /// The tag that [`open_forward`](Self::open_forward) would return. It decrypts into scratch space.
    pub(crate) fn tag_forward(&self, job: &Job<'_>) -> [u8; 16] {
        mode::without_residue(self.depth().max(Depth::Medium), || self.tag_through_scratch(job))
    }

    fn tag_through_scratch(&self, job: &Job<'_>) -> [u8; 16] {
        let engine = self.cipher.forward();
        let mut state = Secret::new(self.start_with_header(job.nonce, job.header));
        let mut scratch = Secret::new([0; SCRATCH_LEN]);
        let mut ciphertext = job.buffer.get_in();
        loop {
            let piece = ciphertext.split_off(..ciphertext.len().min(SCRATCH_LEN)).expect("it is part of it");
            let mut buffer = Buf::new(piece, &mut scratch[..piece.len()]).expect("cut to one length");
            if ciphertext.is_empty() {
                return self.finish(engine, &state, Direction::Open, buffer);
            }
            entries::middle_blocks::<F>(
                engine,
                &self.constants,
                &mut state.message,
                Direction::Open,
                &mut buffer,
            );
        }
    }

    #[inline]
    fn finish(
        &self,
        engine: Engine<'_>,
        state: &Staged,
        direction: Direction,
        mut rest: Buf<'_, '_>,
    ) -> [u8; 16] {
        (entries::finish::<F>(engine, &self.constants, &state.message, direction, &mut rest)
            ^ state.header_tag)
            .bytes()
    }
}

impl<C, F: Field> HasDepth for PaeadKey<C, F> {
    #[inline]
    fn depth(&self) -> Depth {
        self.cipher.depth_with_powers::<F>()
    }
}

impl<C: Forward, F: Field> Mode for PaeadKey<C, F> {
    type State<'a> = Staged;
    type Tag = [u8; 16];
    const MAX_MESSAGE: u64 = MAX_LEN;
}

impl<C: Invertible, F: Field> Whole for PaeadKey<C, F> {
    #[inline(always)]
    fn seal_whole(&self, job: &mut Job<'_>) -> [u8; 16] {
        entries::seal_whole::<F>(self.cipher.both(), &self.constants, job)
    }

    #[inline(always)]
    fn open_whole(&self, job: &mut Job<'_>) -> [u8; 16] {
        entries::open_whole::<F>(self.cipher.both(), &self.constants, job)
    }

    #[inline]
    fn gains_from_batch(&self) -> bool {
        true
    }

    #[inline]
    fn batch(&self, direction: Direction, jobs: &mut [Job<'_>], tags: &mut [[u8; 16]]) {
        entries::batch::<F>(self.cipher.both(), &self.constants, direction, jobs, tags);
    }
}

impl<C: Forward, F: Field> HeaderFirst for PaeadKey<C, F> {
    type HeaderChunk = [u8; BLOCK_LEN];

    #[inline]
    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        Staged {
            message: entries::start::<F>(self.cipher.forward(), &self.constants, nonce),
            header: self.constants.header_seed.start(),
            header_tag: Block::ZERO,
        }
    }

    #[inline]
    fn header_chunks(&self, state: &mut Staged, chunks: &[u8]) {
        pauth::entries::absorb::<F>(self.cipher.forward(), &mut state.header, chunks);
    }

    #[inline]
    fn header_end(&self, state: &mut Staged, rest: &[u8]) {
        if !rest.is_empty() {
            let seed = &self.constants.header_seed;
            state.header_tag = pauth::entries::finish::<F>(self.cipher.forward(), seed, &state.header, rest);
        }
    }
}

impl<C: Invertible, F: Field> Crypt for PaeadKey<C, F> {
    #[inline]
    fn seal(&self, state: &mut Staged, buffer: Buf<'_, '_>) -> [u8; 16] {
        self.finish(self.cipher.both(), state, Direction::Seal, buffer)
    }

    #[inline]
    fn open(&self, state: &mut Staged, buffer: Buf<'_, '_>, _: &[u8]) -> [u8; 16] {
        self.finish(self.cipher.both(), state, Direction::Open, buffer)
    }
}

impl<C: Invertible, F: Field> OnePass for PaeadKey<C, F> {
    type Chunk = [u8; BLOCK_LEN];
    const LAST_CHUNK: LastChunk = LastChunk::Held;

    #[inline]
    fn chunks(&self, state: &mut Staged, direction: Direction, mut chunks: Buf<'_, '_>) {
        entries::middle_blocks::<F>(
            self.cipher.both(),
            &self.constants,
            &mut state.message,
            direction,
            &mut chunks,
        );
    }
}

impl<C: Invertible, F: Field> Seek for PaeadKey<C, F> {
    type Passes = InOnePass;

    fn fork<'a>(&self, state: &Self::State<'a>, bytes: u64) -> Self::State<'a> {
        let mask = F::jump(state.message.mask.le(), bytes / BLOCK_LEN as u64);
        Staged { message: State { mask: Block::from_le(mask), sum: Block::ZERO }, ..*state }
    }

    fn join(&self, state: &mut Staged, fork: &Staged) {
        state.message.mask = fork.message.mask;
        state.message.sum ^= fork.message.sum;
    }
}
