//! The key of MRS and of MRSO.

use super::{MAX_LEN, batch_of};
use crate::{
    entries::{Encryption, Entries, Scheme},
    key::{Key, NONCE_LEN},
    plain::blocks::Lengths,
};
use mode::{
    AsMac, Authenticate, Buf, Crypt, Depth, Direction, HasDepth, HeaderFirst, Job, Mode, Secret, TwoPass,
    Whole,
};

pub type MrsKey<K> = SpongeKey<K, false>;
pub type MrsoKey<K> = SpongeKey<K, true>;

/// Name it through the two aliases.
#[derive(Clone)]
pub struct SpongeKey<K, const HAS_COUNTER: bool>(K);

/// A message that comes in stages.
#[derive(Clone)]
pub struct Staged<B> {
    /// The sponge's first state, from which MRSO has its mask.
    start: B,
    sponge: B,
    lengths: Lengths,
}

impl<K, const HAS_COUNTER: bool> From<K> for SpongeKey<K, HAS_COUNTER> {
    #[inline]
    fn from(key: K) -> Self {
        Self(key)
    }
}

impl<K: Entries, const HAS_COUNTER: bool> SpongeKey<K, HAS_COUNTER> {
    #[inline(always)]
    fn whole(&self, direction: Direction, job: &mut Job<'_>) -> K::Tag {
        if HAS_COUNTER { self.0.mrso_whole(direction, job) } else { self.0.mrs_whole(direction, job) }
    }
}

impl<K: HasDepth, const HAS_COUNTER: bool> HasDepth for SpongeKey<K, HAS_COUNTER> {
    #[inline]
    fn depth(&self) -> Depth {
        self.0.depth()
    }
}

impl<K: Entries, const HAS_COUNTER: bool> Mode for SpongeKey<K, HAS_COUNTER> {
    type State<'a> = Staged<K::Block>;
    type Tag = K::Tag;
    const MAX_MESSAGE: u64 = MAX_LEN;
}

impl<K: Entries, const HAS_COUNTER: bool> Whole for SpongeKey<K, HAS_COUNTER> {
    const FEWEST_PACKETS: usize = 2;

    #[inline(always)]
    fn seal_whole(&self, job: &mut Job<'_>) -> K::Tag {
        self.whole(Direction::Seal, job)
    }

    #[inline(always)]
    fn open_whole(&self, job: &mut Job<'_>) -> K::Tag {
        self.whole(Direction::Open, job)
    }

    fn restore_whole(&self, job: &mut Job<'_>) {
        let mut state = Secret::new(self.start_header(job.nonce, 0));
        self.restore(&mut state, job.buffer.get_out(), job.received_tag);
    }

    batch_of!(Scheme::Sponge(if HAS_COUNTER { Encryption::Counter } else { Encryption::Duplex }));
}

impl<K: Entries, const HAS_COUNTER: bool> HeaderFirst for SpongeKey<K, HAS_COUNTER> {
    type HeaderChunk = K::Block;

    #[inline]
    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        let start = self.0.mrs_start(nonce);
        Staged { start, sponge: start, lengths: Lengths::default() }
    }

    fn header_chunks(&self, state: &mut Self::State<'_>, chunks: &[u8]) {
        state.lengths.header += chunks.len() as u64;
        self.0.mrs_absorb(&mut state.sponge, chunks);
    }

    fn header_end(&self, state: &mut Self::State<'_>, rest: &[u8]) {
        self.header_chunks(state, rest);
    }
}

impl<K: Entries, const HAS_COUNTER: bool> Authenticate for SpongeKey<K, HAS_COUNTER> {
    type Chunk = K::Block;

    fn absorb(&self, state: &mut Self::State<'_>, chunks: &[u8]) {
        // A MAC cannot refuse its input, so this must not overflow.
        state.lengths.message = state.lengths.message.wrapping_add(chunks.len() as u64);
        self.0.mrs_absorb(&mut state.sponge, chunks);
    }

    fn tag(&self, state: &mut Self::State<'_>, rest: &[u8]) -> K::Tag {
        self.absorb(state, rest);
        self.0.mrs_tag(&mut state.sponge, state.lengths)
    }
}

impl AsMac for MrsKey<Key> {
    fn start_mac(&self) -> Self::State<'static> {
        self.start_header(&[0; NONCE_LEN], 0)
    }

    /// The sponge has one block in flight, however long the piece.
    #[inline]
    fn depth_of_mac(&self) -> Depth {
        Depth::Shallow
    }
}

impl<K: Entries, const HAS_COUNTER: bool> TwoPass for SpongeKey<K, HAS_COUNTER> {
    /// The offset is always 0, since neither mode can seek.
    fn stream(
        &self,
        state: &Self::State<'_>,
        direction: Direction,
        tag: &[u8],
        _: u64,
        mut buffer: Buf<'_, '_>,
    ) {
        if HAS_COUNTER {
            self.0.mrso_counter(&state.start, tag, &mut buffer);
        } else {
            self.0.mrs_duplex(direction, tag, &mut buffer);
        }
    }
}
