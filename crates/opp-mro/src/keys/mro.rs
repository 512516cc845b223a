//! MRO's key.

use crate::{
    backend::BLOCK_LEN,
    block::Block,
    hash::ShortBlock,
    kernels,
    key::{Key, MAX_LEN, Tag},
};
use mode::{Authenticate, Buf, Direction, HeaderFirst, InTwoPasses, Job, Mode, Secret, Seek, TwoPass, Whole};

#[derive(Clone)]
pub struct MroKey(Key);

impl From<Key> for MroKey {
    #[inline]
    fn from(key: Key) -> Self {
        Self(key)
    }
}

/// A message that comes in stages.
#[derive(Clone)]
pub struct Staged {
    /// L.
    first_mask: Block,
    /// δ(i, 0, 0) for the header's next block i.
    header_mask: Block,
    /// δ(i, 1, 0) for the message's next block i.
    message_mask: Block,
    /// δ(0, 0, 1).
    counter_mask: Block,
    /// S.
    sum: Block,
    header_len: u64,
    message_len: u64,
}

impl Mode for MroKey {
    type State<'a> = Staged;
    type Tag = Tag;
    const MAX_MESSAGE: u64 = MAX_LEN;

    fn start(&self, nonce: &[u8], header: &[u8]) -> Staged {
        let mut state = self.start_header(nonce, 0);
        self.header_end(&mut state, header);
        state
    }
}

impl Whole for MroKey {
    const FEWEST_PACKETS: usize = 2;
    /// Well within the smallest second-level cache, which keeps up with the permutation.
    const GROUP_BYTES: usize = 64 << 10;

    #[inline(always)]
    fn seal_whole(&self, job: &mut Job<'_>) -> Tag {
        kernels::mro_whole(&self.0, Direction::Seal, job)
    }

    #[inline(always)]
    fn open_whole(&self, job: &mut Job<'_>) -> Tag {
        kernels::mro_whole(&self.0, Direction::Open, job)
    }

    /// The counter is its own inverse, so opening again restores. The hash is wasted, but a small device then needs
    /// no other entry.
    fn restore_whole(&self, job: &mut Job<'_>) {
        if cpu::IS_SMALL_DEVICE {
            self.open_whole(job);
        } else {
            let state = Secret::new(self.start_header(job.nonce, 0));
            self.stream(&state, Direction::Seal, job.received_tag, 0, job.buffer.reborrow());
        }
    }

    #[inline]
    fn has_lanes(&self) -> bool {
        self.0.has_lanes()
    }

    #[inline]
    fn batch(&self, direction: Direction, jobs: &mut [Job<'_>], tags: &mut [Tag]) {
        kernels::mro_batch(&self.0, direction, jobs, tags);
    }
}

impl HeaderFirst for MroKey {
    type HeaderChunk = [u8; BLOCK_LEN];

    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        let first_mask = kernels::first_mask(&self.0, nonce);
        let [message_mask, counter_mask] = kernels::mro_masks(&self.0, &first_mask);
        Staged {
            first_mask,
            header_mask: first_mask,
            message_mask,
            counter_mask,
            sum: Block::default(),
            header_len: 0,
            message_len: 0,
        }
    }

    fn header_chunks(&self, state: &mut Staged, chunks: &[u8]) {
        state.header_len += chunks.len() as u64;
        kernels::hash(&self.0, &mut state.header_mask, &mut state.sum, chunks, ShortBlock::SameMask);
    }

    fn header_end(&self, state: &mut Staged, rest: &[u8]) {
        if !rest.is_empty() {
            self.header_chunks(state, rest);
        }
    }
}

impl Authenticate for MroKey {
    type Chunk = [u8; BLOCK_LEN];

    fn absorb(&self, state: &mut Staged, chunks: &[u8]) {
        // A MAC cannot refuse its input, so this must not overflow.
        state.message_len = state.message_len.wrapping_add(chunks.len() as u64);
        kernels::hash(&self.0, &mut state.message_mask, &mut state.sum, chunks, ShortBlock::SameMask);
    }

    fn tag(&self, state: &mut Staged, rest: &[u8]) -> Tag {
        self.absorb(state, rest);
        kernels::mro_tag(&self.0, &state.first_mask, &state.sum, [state.header_len, state.message_len])
    }
}

impl TwoPass for MroKey {
    fn stream(&self, state: &Staged, _: Direction, tag: &[u8], offset: u64, mut buffer: Buf<'_, '_>) {
        kernels::counter(&self.0, &state.counter_mask, tag, offset, &mut buffer);
    }
}

impl Seek for MroKey {
    type Passes = InTwoPasses;

    fn fork<'a>(&self, state: &Self::State<'a>, bytes: u64) -> Self::State<'a> {
        Staged {
            message_mask: state.message_mask.skip(bytes),
            sum: Block::default(),
            message_len: state.message_len + bytes,
            ..*state
        }
    }

    fn join(&self, state: &mut Staged, fork: &Staged) {
        state.message_mask = fork.message_mask;
        state.sum ^= &fork.sum;
        state.message_len = fork.message_len;
    }
}
