//! The key, and what it offers to `mode`. Each method only passes its call on to an entry of `entries.rs`.

use crate::{entries::Entries, generator::Sizes, offset_codebook::State};
use aes_kernels::{BLOCK_LEN, Block, Forward, Invertible, Keyed};
use mode::{
    Buf, Crypt, Depth, Direction, HasDepth, HeaderFirst, InOnePass, Job, LastChunk, Mode, OnePass, Seek,
    Whole,
};

#[derive(Clone)]
pub struct GocbKey<C, G> {
    cipher: Keyed<C>,
    generator: G,
}

impl<C: Forward, G: Entries> GocbKey<C, G> {
    #[inline(always)]
    pub(crate) fn new(cipher: Keyed<C>, sizes: Sizes) -> Self {
        Self { generator: G::new(cipher.forward(), sizes), cipher }
    }

    /// [`Whole::seal_whole`], which needs only the cipher's forward direction.
    #[inline(always)]
    pub(crate) fn seal_forward(&self, job: &mut Job<'_>) -> [u8; 16] {
        self.generator.seal_whole(self.cipher.forward(), job)
    }
}

impl<C, G> HasDepth for GocbKey<C, G> {
    #[inline]
    fn depth(&self) -> Depth {
        self.cipher.depth()
    }
}

impl<C: Forward, G: Entries> Mode for GocbKey<C, G> {
    type State<'a> = State<G>;
    type Tag = [u8; 16];
    const MAX_MESSAGE: u64 = G::MAX_LEN;
}

impl<C: Invertible, G: Entries> Whole for GocbKey<C, G> {
    #[inline(always)]
    fn seal_whole(&self, job: &mut Job<'_>) -> [u8; 16] {
        self.seal_forward(job)
    }

    #[inline(always)]
    fn open_whole(&self, job: &mut Job<'_>) -> [u8; 16] {
        self.generator.open_whole(self.cipher.both(), job)
    }

    #[inline]
    fn gains_from_batch(&self) -> bool {
        G::HAS_BATCH
    }

    #[inline]
    fn batch(&self, direction: Direction, jobs: &mut [Job<'_>], tags: &mut [[u8; 16]]) {
        self.generator.batch(self.cipher.both(), direction, jobs, tags);
    }
}

impl<C: Forward, G: Entries> HeaderFirst for GocbKey<C, G> {
    type HeaderChunk = [u8; BLOCK_LEN];

    #[inline]
    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        self.generator.start(self.cipher.forward(), nonce)
    }

    #[inline]
    fn header_chunks(&self, state: &mut State<G>, chunks: &[u8]) {
        self.generator.absorb(self.cipher.forward(), state, chunks);
    }

    #[inline]
    fn header_end(&self, state: &mut State<G>, rest: &[u8]) {
        if !rest.is_empty() {
            self.generator.end_header(self.cipher.forward(), state, rest);
        }
    }
}

impl<C: Invertible, G: Entries> OnePass for GocbKey<C, G> {
    type Chunk = [u8; BLOCK_LEN];
    const LAST_CHUNK: LastChunk = LastChunk::Released;

    /// This also takes a tail.
    #[inline(always)]
    fn chunks(&self, state: &mut State<G>, direction: Direction, mut chunks: Buf<'_, '_>) {
        match direction {
            Direction::Seal => self.generator.seal(self.cipher.forward(), state, &mut chunks),
            Direction::Open => self.generator.open(self.cipher.both(), state, &mut chunks),
        }
    }
}

impl<C: Invertible, G: Entries> Crypt for GocbKey<C, G> {
    #[inline]
    fn seal(&self, state: &mut State<G>, buffer: Buf<'_, '_>) -> [u8; 16] {
        self.chunks(state, Direction::Seal, buffer);
        self.generator.tag(self.cipher.forward(), state)
    }

    #[inline]
    fn open(&self, state: &mut State<G>, buffer: Buf<'_, '_>, _: &[u8]) -> [u8; 16] {
        self.chunks(state, Direction::Open, buffer);
        self.generator.tag(self.cipher.forward(), state)
    }
}

impl<C: Invertible, G: Entries> Seek for GocbKey<C, G> {
    type Passes = InOnePass;

    #[inline(always)]
    fn fork<'a>(&self, state: &Self::State<'a>, bytes: u64) -> Self::State<'a> {
        let mut fork = state.clone();
        fork.done += bytes / BLOCK_LEN as u64;
        fork.sum = Block::ZERO;
        fork
    }

    fn join(&self, state: &mut State<G>, fork: &State<G>) {
        state.done = fork.done;
        state.sum ^= fork.sum;
    }
}
