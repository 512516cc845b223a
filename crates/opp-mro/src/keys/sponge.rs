//! The key of MRS and of MRSO.

use crate::{
    backend::BLOCK_LEN,
    block::Block,
    kernels,
    key::{Key, MAX_LEN, Tag},
    sponge_batch::Encryption,
};
use mode::{Authenticate, Buf, Crypt, Direction, HeaderFirst, Job, Mode, Secret, TwoPass, Whole};

pub type MrsKey = SpongeKey<false>;
pub type MrsoKey = SpongeKey<true>;

/// Name it through the two aliases.
#[derive(Clone)]
pub struct SpongeKey<const HAS_COUNTER: bool>(Key);

impl<const HAS_COUNTER: bool> From<Key> for SpongeKey<HAS_COUNTER> {
    #[inline]
    fn from(key: Key) -> Self {
        Self(key)
    }
}

/// A message in progress.
#[derive(Clone)]
pub struct Staged {
    sponge: Block,
    /// MRSO's, which MRS has no use for.
    counter_mask: Block,
    header_len: u64,
    message_len: u64,
}

impl<const HAS_COUNTER: bool> Mode for SpongeKey<HAS_COUNTER> {
    type State<'a> = Staged;
    type Tag = Tag;
    const MAX_MESSAGE: u64 = MAX_LEN;

    #[inline]
    fn start(&self, nonce: &[u8], header: &[u8]) -> Staged {
        let mut state = self.start_header(nonce, 0);
        self.header_end(&mut state, header);
        state
    }
}

impl<const HAS_COUNTER: bool> Whole for SpongeKey<HAS_COUNTER> {
    const FEWEST_PACKETS: usize = 2;

    fn seal_whole(&self, job: &mut Job<'_>) -> Tag {
        self.seal(&mut Secret::new(self.start(job.nonce, job.header)), job.buffer.reborrow())
    }

    fn open_whole(&self, job: &mut Job<'_>) -> Tag {
        self.open(
            &mut Secret::new(self.start(job.nonce, job.header)),
            job.buffer.reborrow(),
            job.received_tag,
        )
    }

    fn restore_whole(&self, job: &mut Job<'_>) {
        self.restore(
            &mut Secret::new(self.start_header(job.nonce, 0)),
            job.buffer.get_out(),
            job.received_tag,
        );
    }

    #[inline]
    fn has_lanes(&self) -> bool {
        self.0.has_lanes()
    }

    #[inline]
    fn batch(&self, direction: Direction, jobs: &mut [Job<'_>], tags: &mut [Tag]) {
        let encryption = if HAS_COUNTER { Encryption::Counter } else { Encryption::Duplex };
        kernels::sponge_batch(&self.0, encryption, direction, jobs, tags);
    }
}

impl<const HAS_COUNTER: bool> HeaderFirst for SpongeKey<HAS_COUNTER> {
    type HeaderChunk = [u8; BLOCK_LEN];

    #[inline]
    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        let [sponge, counter_mask] = kernels::sponge_start(&self.0, nonce);
        Staged { sponge, counter_mask, header_len: 0, message_len: 0 }
    }

    fn header_chunks(&self, state: &mut Staged, chunks: &[u8]) {
        state.header_len += chunks.len() as u64;
        kernels::sponge_absorb(&self.0, &mut state.sponge, chunks);
    }

    fn header_end(&self, state: &mut Staged, rest: &[u8]) {
        self.header_chunks(state, rest);
    }
}

impl<const HAS_COUNTER: bool> Authenticate for SpongeKey<HAS_COUNTER> {
    type Chunk = [u8; BLOCK_LEN];

    fn absorb(&self, state: &mut Staged, chunks: &[u8]) {
        // A MAC cannot refuse its input, so this must not overflow.
        state.message_len = state.message_len.wrapping_add(chunks.len() as u64);
        kernels::sponge_absorb(&self.0, &mut state.sponge, chunks);
    }

    fn tag(&self, state: &mut Staged, rest: &[u8]) -> Tag {
        self.absorb(state, rest);
        kernels::sponge_tag(&self.0, &state.sponge, [state.header_len, state.message_len])
    }
}

impl<const HAS_COUNTER: bool> TwoPass for SpongeKey<HAS_COUNTER> {
    fn stream(&self, state: &Staged, direction: Direction, tag: &[u8], offset: u64, mut buffer: Buf<'_, '_>) {
        if HAS_COUNTER {
            kernels::counter(&self.0, &state.counter_mask, tag, offset, &mut buffer);
        } else {
            let sponge = Secret::new(kernels::duplex_start(&self.0, tag));
            kernels::duplex(&self.0, direction, &sponge, &mut buffer);
        }
    }
}
