//! OPP's key.

use crate::{
    backend::BLOCK_LEN,
    block::Block,
    hash::ShortBlock,
    kernels,
    key::{Key, MAX_LEN, Tag},
    opp::State,
};
use mode::{Buf, Crypt, Direction, HeaderFirst, InOnePass, Job, LastChunk, Mode, OnePass, Seek, Whole};

#[derive(Clone)]
pub struct OppKey(Key);

impl From<Key> for OppKey {
    #[inline]
    fn from(key: Key) -> Self {
        Self(key)
    }
}

/// A message that comes in stages.
#[derive(Clone, Default)]
pub struct Staged {
    /// δ(i, 0, 0) for the header's next block i.
    header_mask: Block,
    message: State<Block>,
}

impl Mode for OppKey {
    type State<'a> = Staged;
    type Tag = Tag;
    const MAX_MESSAGE: u64 = MAX_LEN;

    fn start(&self, nonce: &[u8], header: &[u8]) -> Staged {
        let mut state = self.start_header(nonce, 0);
        self.header_end(&mut state, header);
        state
    }
}

impl Whole for OppKey {
    const FEWEST_PACKETS: usize = 2;

    #[inline(always)]
    fn seal_whole(&self, job: &mut Job<'_>) -> Tag {
        kernels::opp_whole(&self.0, Direction::Seal, job)
    }

    #[inline(always)]
    fn open_whole(&self, job: &mut Job<'_>) -> Tag {
        kernels::opp_whole(&self.0, Direction::Open, job)
    }

    #[inline]
    fn has_lanes(&self) -> bool {
        self.0.has_lanes()
    }

    #[inline]
    fn batch(&self, direction: Direction, jobs: &mut [Job<'_>], tags: &mut [Tag]) {
        kernels::opp_batch(&self.0, direction, jobs, tags);
    }
}

impl HeaderFirst for OppKey {
    type HeaderChunk = [u8; BLOCK_LEN];

    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        let header_mask = kernels::first_mask(&self.0, nonce);
        Staged { header_mask, message: kernels::opp_start(&self.0, &header_mask) }
    }

    fn header_chunks(&self, state: &mut Staged, chunks: &[u8]) {
        self.header_end(state, chunks);
    }

    fn header_end(&self, state: &mut Staged, rest: &[u8]) {
        if !rest.is_empty() {
            kernels::hash(
                &self.0,
                &mut state.header_mask,
                &mut state.message.auth,
                rest,
                ShortBlock::BetaOfMask,
            );
        }
    }
}

impl OnePass for OppKey {
    type Chunk = [u8; BLOCK_LEN];
    const LAST_CHUNK: LastChunk = LastChunk::Released;

    /// This also takes a tail.
    #[inline]
    fn chunks(&self, state: &mut Staged, direction: Direction, mut chunks: Buf<'_, '_>) {
        kernels::opp_message(&self.0, &mut state.message, direction, &mut chunks);
    }
}

impl Crypt for OppKey {
    fn seal(&self, state: &mut Staged, buffer: Buf<'_, '_>) -> Tag {
        self.chunks(state, Direction::Seal, buffer);
        kernels::opp_tag(&self.0, &state.message)
    }

    fn open(&self, state: &mut Staged, buffer: Buf<'_, '_>, _: &[u8]) -> Tag {
        self.chunks(state, Direction::Open, buffer);
        kernels::opp_tag(&self.0, &state.message)
    }
}

impl Seek for OppKey {
    type Passes = InOnePass;

    fn fork<'a>(&self, state: &Self::State<'a>, bytes: u64) -> Self::State<'a> {
        let message = State { mask: state.message.mask.skip(bytes), ..State::default() };
        Staged { message, ..Staged::default() }
    }

    fn join(&self, state: &mut Staged, fork: &Staged) {
        state.message.mask = fork.message.mask;
        state.message.sum ^= &fork.message.sum;
    }
}
