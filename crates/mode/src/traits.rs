//! What a mode of operation supplies.
//!
//! These traits are implemented on a scheme's private key type, never on its public one. Users can name that
//! type through `Start::Mode`, so it must have no constructor outside its crate: [`Crypt::open`] does not verify.

use crate::{Buf, Chunk, Depth, HasDepth, LastChunk};

/// Seals the public traits: the families do not export it.
pub trait Sealed {}

/// Which way the data goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Plaintext to ciphertext.
    Seal,
    /// Ciphertext to plaintext.
    Open,
}

/// One whole message, with its scheme's sizes erased so that an entry need not be generic.
///
/// Entries take it by reference. A copy would read it in wider pieces than it has just been written in, and stall.
pub struct Job<'a> {
    /// N.
    pub nonce: &'a [u8],
    /// A, the associated data.
    pub header: &'a [u8],
    /// M or C.
    pub buffer: Buf<'a, 'a>,
    /// The tag that came with C, from which a [`TwoPass`] mode decrypts. It is empty when sealing.
    pub received_tag: &'a [u8],
}

/// A keyed mode. Its methods assume that lengths are within the limits, and that a nonce has the right size.
pub trait Mode {
    /// A message in progress. Only a mode that reads its header beside the message borrows it for `'a`.
    type State<'a>: Clone + Send + Sync;
    /// The full tag, before truncation.
    type Tag: Chunk;

    /// The longest message, in bytes.
    const MAX_MESSAGE: u64;
    /// The longest header (associated data), in bytes.
    const MAX_HEADER: u64 = Self::MAX_MESSAGE;
}

/// A mode that takes a whole message in one call, and so can keep its state in registers.
pub trait Whole: Mode + HasDepth {
    /// The fewest packets for which [`batch`](Self::batch) beats a loop.
    const FEWEST_PACKETS: usize = 4;
    /// The bytes after which a group of packets is closed. A mode that reads them twice wants them still in the cache.
    const GROUP_BYTES: usize = usize::MAX;

    /// Encrypts, and returns the tag.
    fn seal_whole(&self, job: &mut Job<'_>) -> Self::Tag;
    /// Decrypts, and returns the tag that the received one should be.
    fn open_whole(&self, job: &mut Job<'_>) -> Self::Tag;

    /// Undoes [`open_whole`](Self::open_whole), given the plaintext in place.
    #[inline]
    fn restore_whole(&self, job: &mut Job<'_>) {
        self.seal_whole(job);
    }

    /// Whether this key's back end has a [`batch`](Self::batch) that is faster than a loop.
    #[inline]
    fn gains_from_batch(&self) -> bool {
        false
    }

    /// What is cleared after calls of [`batch`](Self::batch). It is no less than the depth of one message.
    #[inline]
    fn depth_of_batch(&self) -> Depth {
        self.depth()
    }

    /// Seals or opens up to [`GROUP`](crate::GROUP) jobs, and writes a tag for each.
    fn batch(&self, direction: Direction, jobs: &mut [Job<'_>], tags: &mut [Self::Tag]) {
        for (job, tag) in jobs.iter_mut().zip(tags) {
            *tag = match direction {
                Direction::Seal => self.seal_whole(job),
                Direction::Open => self.open_whole(job),
            };
        }
    }
}

/// A mode that begins a message in stages. Every [`HeaderFirst`] mode does.
pub trait Begin: Mode {
    /// The state before the message's first byte.
    fn start<'a>(&self, nonce: &[u8], header: &'a [u8]) -> Self::State<'a>;
    /// The same, for a header in pieces that have `len` bytes in all.
    fn start_with_pieces<'a>(&self, nonce: &[u8], pieces: &'a [&'a [u8]], len: u64) -> Self::State<'a>;
}

/// A mode that takes all of its header first, in pieces.
pub trait HeaderFirst: Mode {
    /// The unit in which the header is absorbed.
    type HeaderChunk: Chunk;
    /// Bytes that the mode puts before the header.
    const HEADER_PREFIX: &'static [u8] = &[];

    /// The state before the header. `len` is its length, which only a mode that needs it first may rely on.
    fn start_header<'a>(&self, nonce: &[u8], len: u64) -> Self::State<'a>;
    /// Absorbs whole chunks, after which more bytes follow.
    fn header_chunks(&self, state: &mut Self::State<'_>, chunks: &[u8]);
    /// Absorbs the rest of the header, which is empty only if the whole is.
    fn header_end(&self, state: &mut Self::State<'_>, rest: &[u8]);

    /// The state after a whole header. A mode that has a prefix needs its own.
    #[inline]
    fn start_with_header<'a>(&self, nonce: &[u8], header: &[u8]) -> Self::State<'a> {
        const { assert!(Self::HEADER_PREFIX.is_empty()) };
        let mut state = self.start_header(nonce, header.len() as u64);
        self.header_end(&mut state, header);
        state
    }
}

/// A mode that ends a message in progress. Each method takes the rest of the message, of any length.
pub trait Crypt: Mode {
    /// Encrypts, and returns the tag.
    fn seal(&self, state: &mut Self::State<'_>, buffer: Buf<'_, '_>) -> Self::Tag;
    /// Decrypts, and returns the tag that `tag` should be.
    fn open(&self, state: &mut Self::State<'_>, buffer: Buf<'_, '_>, tag: &[u8]) -> Self::Tag;

    /// Undoes [`open`](Self::open), from the same state.
    fn restore(&self, state: &mut Self::State<'_>, plaintext: &mut [u8], _tag: &[u8]) {
        self.seal(state, plaintext.into());
    }
}

/// A mode that can emit ciphertext before it has seen the whole message.
pub trait OnePass: Crypt {
    /// The unit in which the message is processed.
    type Chunk: Chunk;
    /// Whether `chunks` may get a message's last chunk.
    const LAST_CHUNK: LastChunk;

    /// Encrypts or decrypts whole chunks.
    fn chunks(&self, state: &mut Self::State<'_>, direction: Direction, chunks: Buf<'_, '_>);
}

/// A mode that derives its tag from the plaintext alone.
pub trait Authenticate: Mode {
    /// The unit in which the message is absorbed.
    type Chunk: Chunk;

    /// Absorbs whole chunks, after which more bytes follow.
    fn absorb(&self, state: &mut Self::State<'_>, chunks: &[u8]);
    /// Absorbs the rest of the message, and returns the tag.
    fn tag(&self, state: &mut Self::State<'_>, rest: &[u8]) -> Self::Tag;

    /// Absorbs as much of the start of `message` as lets whole chunks follow, and returns its length.
    fn align(&self, _state: &mut Self::State<'_>, _message: &[u8]) -> usize {
        0
    }
}

/// A mode whose tag serves as a MAC.
pub trait AsMac: Authenticate + HasDepth {
    /// The state under an all-zero nonce and no header.
    fn start_mac(&self) -> Self::State<'static>;

    /// What the MAC's drop clears. One that is cloned for each message pays for it each time.
    #[inline]
    fn depth_of_mac(&self) -> Depth {
        self.depth()
    }
}

/// A mode whose tag is also the IV of its encryption.
pub trait TwoPass: Authenticate {
    /// Encrypts or decrypts the message from byte `offset`, which is 0 unless the mode is [`Seek`]. It reads nothing
    /// from `state` that absorbing changes.
    fn stream(
        &self,
        state: &Self::State<'_>,
        direction: Direction,
        tag: &[u8],
        offset: u64,
        buffer: Buf<'_, '_>,
    );
}

impl<M: TwoPass> Crypt for M {
    #[inline(always)]
    fn seal(&self, state: &mut Self::State<'_>, buffer: Buf<'_, '_>) -> Self::Tag {
        let tag = self.tag(state, buffer.get_in());
        self.stream(state, Direction::Seal, tag.as_ref(), 0, buffer);
        tag
    }

    #[inline(always)]
    fn open(&self, state: &mut Self::State<'_>, mut buffer: Buf<'_, '_>, tag: &[u8]) -> Self::Tag {
        self.stream(state, Direction::Open, tag, 0, buffer.reborrow());
        self.tag(state, buffer.get_out())
    }

    fn restore(&self, state: &mut Self::State<'_>, plaintext: &mut [u8], tag: &[u8]) {
        self.stream(state, Direction::Seal, tag, 0, plaintext.into());
    }
}

/// A mode that can jump to any chunk.
pub trait Seek: Crypt {
    /// [`InOnePass`] or [`InTwoPasses`].
    type Passes;

    /// The same message `bytes` further on, a whole number of chunks, with nothing in its checksum.
    fn fork<'a>(&self, state: &Self::State<'a>, bytes: u64) -> Self::State<'a>;
    /// Moves `state` to where `fork` now stands, and adds in the fork's checksum.
    fn join(&self, state: &mut Self::State<'_>, fork: &Self::State<'_>);
}

/// Threads divide the work of a [`OnePass`] mode.
#[derive(Debug)]
pub struct InOnePass;

/// Threads divide each pass of a [`TwoPass`] mode.
#[derive(Debug)]
pub struct InTwoPasses;
