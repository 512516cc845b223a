//! OPP's key.

use super::{MAX_LEN, batch_of};
use crate::{
    entries::{OppEntries, Scheme},
    plain::{blocks::xor, mem::Run, opp},
};
use masking::definitions::AnyLfsr;
use mode::{
    Buf, Chunk, Crypt, Depth, Direction, HasDepth, HeaderFirst, InOnePass, Job, LastChunk, Mode, OnePass,
    Seek, Whole,
};

#[derive(Clone)]
pub struct OppKey<K>(K);

impl<K> From<K> for OppKey<K> {
    #[inline]
    fn from(key: K) -> Self {
        Self(key)
    }
}

/// A message that comes in stages.
#[derive(Clone)]
pub struct Staged<B, M> {
    header: Run<B, M>,
    message: Run<B, M>,
}

impl<K: HasDepth> HasDepth for OppKey<K> {
    #[inline]
    fn depth(&self) -> Depth {
        self.0.depth()
    }
}

impl<K: OppEntries> Mode for OppKey<K> {
    type State<'a> = Staged<K::Block, K::Mask>;
    type Tag = K::Tag;
    const MAX_MESSAGE: u64 = MAX_LEN;
}

impl<K: OppEntries> Whole for OppKey<K> {
    const FEWEST_PACKETS: usize = 2;

    #[inline(always)]
    fn seal_whole(&self, job: &mut Job<'_>) -> K::Tag {
        self.0.opp_whole(Direction::Seal, job)
    }

    #[inline(always)]
    fn open_whole(&self, job: &mut Job<'_>) -> K::Tag {
        self.0.opp_whole(Direction::Open, job)
    }

    batch_of!(Scheme::Opp);
}

impl<K: OppEntries> HeaderFirst for OppKey<K> {
    type HeaderChunk = K::Block;

    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        let first_mask = self.0.first_mask(nonce);
        Staged { header: opp::start_header(first_mask), message: opp::start_message(first_mask) }
    }

    fn header_chunks(&self, state: &mut Self::State<'_>, chunks: &[u8]) {
        self.0.opp_header(&mut state.header, chunks);
    }

    fn header_end(&self, state: &mut Self::State<'_>, rest: &[u8]) {
        if !rest.is_empty() {
            self.header_chunks(state, rest);
        }
    }
}

impl<K: OppEntries> OnePass for OppKey<K> {
    type Chunk = K::Block;
    const LAST_CHUNK: LastChunk = LastChunk::Released;

    /// This also takes a tail.
    #[inline]
    fn chunks(&self, state: &mut Self::State<'_>, direction: Direction, mut chunks: Buf<'_, '_>) {
        self.0.opp_message(direction, &mut state.message, &mut chunks);
    }
}

impl<K: OppEntries> Crypt for OppKey<K> {
    fn seal(&self, state: &mut Self::State<'_>, buffer: Buf<'_, '_>) -> K::Tag {
        self.chunks(state, Direction::Seal, buffer);
        self.0.opp_tag(&state.header, &state.message)
    }

    fn open(&self, state: &mut Self::State<'_>, buffer: Buf<'_, '_>, _: &[u8]) -> K::Tag {
        self.chunks(state, Direction::Open, buffer);
        self.0.opp_tag(&state.header, &state.message)
    }
}

impl<K: OppEntries> Seek for OppKey<K> {
    type Passes = InOnePass;

    fn fork<'a>(&self, state: &Self::State<'a>, bytes: u64) -> Self::State<'a> {
        let mask = state.message.mask.jump(bytes / K::Block::LEN as u64);
        Staged { header: Run::from(K::Mask::default()), message: Run::from(mask) }
    }

    fn join(&self, state: &mut Self::State<'_>, fork: &Self::State<'_>) {
        state.message.mask = fork.message.mask;
        xor(&mut state.message.sum, fork.message.sum.as_ref());
    }
}
