//! What a mode of operation supplies.
//!
//! These traits are implemented on a scheme's private key type, never on its public one. Users can name that
//! type through `Start::Mode`, so it must have no constructor outside its crate: [`Crypt::open`] does not verify.

use crate::{Buf, Chunk};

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

/// Where a kernel starts, for a mode whose [`Crypt::shortcut`] shares the kernel's code.
pub enum Origin<'a, State> {
    /// A new message.
    Nonce(&'a [u8]),
    /// A message in progress, which the kernel updates.
    State(&'a mut State),
}

/// A keyed mode. Its methods assume that lengths are within the limits, and that a nonce has the right size.
pub trait Mode {
    /// A message in progress. Only a mode that reads its header beside the message borrows it for `'a`.
    type State<'a>: Clone + Send + Sync;
    /// The full tag, before truncation.
    type Tag: AsRef<[u8]>;

    /// The longest message, in bytes.
    const MAX_MESSAGE: u64;
    /// The longest header (associated data), in bytes.
    const MAX_HEADER: u64 = Self::MAX_MESSAGE;

    /// The state before the message's first byte.
    fn start<'a>(&self, nonce: &[u8], header: &'a [u8]) -> Self::State<'a>;
}

/// A mode that takes all of its header first, in pieces.
pub trait HeaderFirst: Mode {
    /// The unit in which the header is absorbed.
    type HeaderChunk: Chunk;
    /// Bytes that the mode puts before the header.
    const HEADER_PREFIX: &'static [u8] = &[];

    /// The state before the header. `len` is its length for a mode that needs that first, and otherwise 0.
    fn start_header<'a>(&self, nonce: &[u8], len: u64) -> Self::State<'a>;
    /// Absorbs whole chunks, after which more bytes follow.
    fn header_chunks(&self, state: &mut Self::State<'_>, chunks: &[u8]);
    /// Absorbs the rest of the header, which is empty only if the whole is.
    fn header_end(&self, state: &mut Self::State<'_>, rest: &[u8]);
}

/// A mode that encrypts and decrypts. Each method takes the rest of the message, of any length.
pub trait Crypt: Mode {
    /// Encrypts, and returns the tag.
    fn seal(&self, state: &mut Self::State<'_>, buffer: Buf<'_, '_>) -> Self::Tag;
    /// Decrypts, and returns the tag that `tag` should be.
    fn open(&self, state: &mut Self::State<'_>, buffer: Buf<'_, '_>, tag: &[u8]) -> Self::Tag;

    /// Encrypts or decrypts a whole message with no header, and returns its tag, if the mode can do that without a
    /// state in memory. On short messages that is a good part of the time.
    #[inline(always)]
    fn shortcut(&self, _: Direction, _nonce: &[u8], _: Buf<'_, '_>) -> Option<Self::Tag> {
        None
    }

    /// Undoes [`open`](Self::open), from the same state.
    fn restore(&self, state: &mut Self::State<'_>, plaintext: &mut [u8], _tag: &[u8]) {
        self.seal(state, plaintext.into());
    }
}

/// A mode that can emit ciphertext before it has seen the whole message.
pub trait OnePass: Crypt {
    /// The unit in which the message is processed.
    type Chunk: Chunk;
    /// Whether the last chunk is special even when it is whole, so that `chunks` must not get it.
    const HOLDS_LAST: bool;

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
