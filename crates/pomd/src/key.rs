//! The key, and what it offers to `mode`. Each method only passes its call on to an entry of `kernels.rs`.

use crate::{
    chain::{Constants, State},
    header::Header,
    kernels::Entries,
};
use mode::{Begin, Buf, Crypt, Direction, Job, LastChunk, Mode, OnePass, StackUse, Whole};

/// How far below its caller one message goes.
const STACK_OF_MESSAGE: usize = if cfg!(small_device) { 2 << 10 } else { 4 << 10 };

#[derive(Clone)]
pub struct PomdKey<F: Entries> {
    function: F,
    constants: Constants<F::Bytes>,
}

impl<F: Entries> PomdKey<F> {
    /// The table of masks is moved twice on its way out.
    pub(crate) const STACK_OF_SETUP: usize = 2 * size_of::<Self>() + (1 << 10);

    #[inline(always)]
    pub(crate) fn new(function: F, tag_len: usize) -> Self {
        Self { constants: function.constants(tag_len), function }
    }
}

impl<F: Entries> StackUse for PomdKey<F> {
    #[inline]
    fn stack_of_message(&self) -> usize {
        STACK_OF_MESSAGE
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

    /// Every packet's state, and the lanes' schedule, grow with the block.
    #[inline]
    fn stack_of_batch(&self) -> usize {
        if size_of::<F::Bytes>() == 32 { 12 << 10 } else { 20 << 10 }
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
