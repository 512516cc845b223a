//! The key, and what it offers to `mode`. Each method only passes its call on to an entry of `entries.rs`.

use crate::{
    chain::{Constants, State},
    entries::Entries,
    header::Header,
};
use mode::{Begin, Buf, Crypt, Depth, Direction, HasDepth, Job, LastChunk, Mode, OnePass, Whole};

#[derive(Clone)]
pub struct PomdKey<F: Entries> {
    function: F,
    constants: Constants<F::Bytes>,
}

impl<F: Entries> PomdKey<F> {
    #[inline(always)]
    pub(crate) fn new(function: F, tag_len: usize) -> Self {
        Self { constants: function.constants(tag_len), function }
    }
}

impl<F: Entries> HasDepth for PomdKey<F> {
    #[inline]
    fn depth(&self) -> Depth {
        Depth::Medium
    }
}

impl<F: Entries> Mode for PomdKey<F> {
    type State<'a> = State<'a, F::Bytes>;
    type Tag = F::Bytes;
    const MAX_MESSAGE: u64 = 1 << 50;
}

impl<F: Entries> Begin for PomdKey<F> {
    fn start<'a>(&self, nonce: &[u8], header: &'a [u8]) -> Self::State<'a> {
        self.function.start(&self.constants, nonce, Header::whole(header))
    }

    fn start_with_pieces<'a>(&self, nonce: &[u8], pieces: &'a [&'a [u8]], len: u64) -> Self::State<'a> {
        self.function.start(&self.constants, nonce, Header::in_pieces(pieces, len))
    }
}

impl<F: Entries> Whole for PomdKey<F> {
    const FEWEST_PACKETS: usize = 3;

    #[inline(always)]
    fn seal_whole(&self, job: &mut Job<'_>) -> F::Bytes {
        self.function.whole(&self.constants, Direction::Seal, job)
    }

    #[inline(always)]
    fn open_whole(&self, job: &mut Job<'_>) -> F::Bytes {
        self.function.whole(&self.constants, Direction::Open, job)
    }

    #[inline]
    fn gains_from_batch(&self) -> bool {
        self.function.gains_from_batch()
    }

    #[inline]
    fn depth_of_batch(&self) -> Depth {
        Depth::Deepest
    }

    #[inline]
    fn batch(&self, direction: Direction, jobs: &mut [Job<'_>], tags: &mut [F::Bytes]) {
        self.function.batch(&self.constants, direction, jobs, tags);
    }
}

impl<F: Entries> OnePass for PomdKey<F> {
    type Chunk = F::Bytes;
    const LAST_CHUNK: LastChunk = LastChunk::Released;

    /// This also takes a short last block.
    fn chunks(&self, state: &mut Self::State<'_>, direction: Direction, mut chunks: Buf<'_, '_>) {
        self.function.crypt(&self.constants, state, direction, &mut chunks);
    }
}

impl<F: Entries> Crypt for PomdKey<F> {
    fn seal(&self, state: &mut Self::State<'_>, buffer: Buf<'_, '_>) -> F::Bytes {
        self.chunks(state, Direction::Seal, buffer);
        self.function.close(&self.constants, state)
    }

    fn open(&self, state: &mut Self::State<'_>, buffer: Buf<'_, '_>, _: &[u8]) -> F::Bytes {
        self.chunks(state, Direction::Open, buffer);
        self.function.close(&self.constants, state)
    }
}
