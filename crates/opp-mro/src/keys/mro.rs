//! MRO's key.

use super::{MAX_LEN, batch_of};
use crate::{
    entries::{Entries, Scheme},
    key::{Key, NONCE_LEN},
    plain::{
        blocks::{Lengths, xor},
        mem::Run,
    },
};
use masking::definitions::AnyLfsr;
use mode::{
    AsMac, Authenticate, Buf, Chunk, Depth, Direction, HasDepth, HeaderFirst, InTwoPasses, Job, Mode, Seek,
    TwoPass, Whole,
};

#[derive(Clone)]
pub struct MroKey<K>(K);

impl<K> From<K> for MroKey<K> {
    #[inline]
    fn from(key: K) -> Self {
        Self(key)
    }
}

/// A message that comes in stages.
#[derive(Clone)]
pub struct Staged<B, M> {
    first_mask: M,
    /// Over the header, and then over the message.
    run: Run<B, M>,
    lengths: Lengths,
}

impl<K: HasDepth> HasDepth for MroKey<K> {
    #[inline]
    fn depth(&self) -> Depth {
        self.0.depth()
    }
}

impl<K: Entries> Mode for MroKey<K> {
    type State<'a> = Staged<K::Block, K::Mask>;
    type Tag = K::Tag;
    const MAX_MESSAGE: u64 = MAX_LEN;
}

impl<K: Entries> Whole for MroKey<K> {
    const FEWEST_PACKETS: usize = 2;
    /// Well within the smallest second-level cache, which keeps up with the permutation.
    const GROUP_BYTES: usize = 64 << 10;

    #[inline(always)]
    fn seal_whole(&self, job: &mut Job<'_>) -> K::Tag {
        self.0.mro_whole(Direction::Seal, job)
    }

    #[inline(always)]
    fn open_whole(&self, job: &mut Job<'_>) -> K::Tag {
        self.0.mro_whole(Direction::Open, job)
    }

    /// The counter is its own inverse, so opening again restores. The hash is wasted, but a small device then needs
    /// no other entry.
    fn restore_whole(&self, job: &mut Job<'_>) {
        if cfg!(small_device) {
            self.open_whole(job);
        } else {
            self.0.mro_counter(&self.0.first_mask(job.nonce), job.received_tag, 0, &mut job.buffer);
        }
    }

    batch_of!(Scheme::Mro);
}

impl<K: Entries> HeaderFirst for MroKey<K> {
    type HeaderChunk = K::Block;

    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        let first_mask = self.0.first_mask(nonce);
        Staged { first_mask, run: Run::from(first_mask), lengths: Lengths::default() }
    }

    fn header_chunks(&self, state: &mut Self::State<'_>, chunks: &[u8]) {
        state.lengths.header += chunks.len() as u64;
        self.0.mro_absorb(&mut state.run, chunks);
    }

    fn header_end(&self, state: &mut Self::State<'_>, rest: &[u8]) {
        if !rest.is_empty() {
            self.header_chunks(state, rest);
        }
        // The message's blocks have the tweaks (i, 1, 0).
        state.run.mask = state.first_mask.beta();
    }
}

impl<K: Entries> Authenticate for MroKey<K> {
    type Chunk = K::Block;

    fn absorb(&self, state: &mut Self::State<'_>, chunks: &[u8]) {
        // A MAC cannot refuse its input, so this must not overflow.
        state.lengths.message = state.lengths.message.wrapping_add(chunks.len() as u64);
        self.0.mro_absorb(&mut state.run, chunks);
    }

    fn tag(&self, state: &mut Self::State<'_>, rest: &[u8]) -> K::Tag {
        self.absorb(state, rest);
        self.0.mro_tag(&state.first_mask, &state.run.sum, state.lengths)
    }
}

impl AsMac for MroKey<Key> {
    fn start_mac(&self) -> Self::State<'static> {
        self.start_with_header(&[0; NONCE_LEN], &[])
    }

    /// Only one string's calls ever wait, and not a whole message's.
    #[inline]
    fn depth_of_mac(&self) -> Depth {
        Depth::Medium
    }
}

impl<K: Entries> TwoPass for MroKey<K> {
    fn stream(
        &self,
        state: &Self::State<'_>,
        _: Direction,
        tag: &[u8],
        offset: u64,
        mut buffer: Buf<'_, '_>,
    ) {
        self.0.mro_counter(&state.first_mask, tag, offset / K::Block::LEN as u64, &mut buffer);
    }
}

impl<K: Entries> Seek for MroKey<K> {
    type Passes = InTwoPasses;

    fn fork<'a>(&self, state: &Self::State<'a>, bytes: u64) -> Self::State<'a> {
        Staged {
            first_mask: state.first_mask,
            run: Run::from(state.run.mask.jump(bytes / K::Block::LEN as u64)),
            lengths: Lengths { message: state.lengths.message + bytes, ..state.lengths },
        }
    }

    fn join(&self, state: &mut Self::State<'_>, fork: &Self::State<'_>) {
        state.run.mask = fork.run.mask;
        xor(&mut state.run.sum, fork.run.sum.as_ref());
        state.lengths = fork.lengths;
    }
}
