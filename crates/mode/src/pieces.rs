//! The message in pieces.

use crate::{
    Buf, Chunk, Crypt, Direction, Dit, Mode, OnePass, Secret,
    carry::Carry,
    message::{Message, Start},
    one_call::{advance, truncate, verify},
};
use aead::{Error, Result, Tag};
use core::ops::Deref;

type ChunkOf<S> = <<S as Start>::Mode as OnePass>::Chunk;

/// The one-pass AEADs, which have [`Message::encryptor`]: OPP, OCB3, GOCB, PAEAD, p-OMD and LAE.
#[diagnostic::on_unimplemented(
    message = "`{Self}` reads the message twice, so it cannot encrypt in pieces",
    label = "this needs a one-pass scheme",
    note = "give `encrypt` the whole message, or use the `chunked` format, which seals 16 KiB at a time"
)]
pub trait Incremental: Start<Mode: OnePass> {}

#[diagnostic::do_not_recommend]
impl<S: Start<Mode: OnePass>> Incremental for S {}

/// The AEADs that have [`Message::unverified_decryptor`], behind `hazmat`: OPP, OCB3, GOCB and p-OMD.
pub trait Unverified: Incremental {}

/// What both directions share.
struct Pieces<'a, S: Incremental> {
    message: Message<'a, S>,
    carry: Carry<ChunkOf<S>>,
    len: u64,
}

impl<'a, S: Incremental> Pieces<'a, S> {
    fn new(message: Message<'a, S>) -> Secret<Self> {
        Secret::new(Self { message, carry: Carry::new(S::Mode::LAST_CHUNK), len: 0 })
    }

    #[inline]
    fn update(&mut self, direction: Direction, input: &[u8], output: &mut [u8]) -> Result<usize> {
        let _dit = Dit::set();
        let output = output.get_mut(..self.carry.released_by(input.len())).ok_or(Error)?;
        self.len = advance(self.len, input.len(), S::Mode::MAX_MESSAGE)?;
        let (mode, state) = &mut *self.message.0;
        let mut written = 0;
        self.carry.push(input, |chunks| {
            let buffer = Buf::new(chunks, &mut output[written..][..chunks.len()]).expect("cut to one length");
            mode.chunks(state, direction, buffer);
            written += chunks.len();
        });
        Ok(written)
    }
}

/// The last bytes of an incremental operation's output, which it held back. Dereferences to `[u8]`.
#[must_use = "these bytes are the end of the output"]
pub struct Tail<S: Incremental>(Secret<Carry<ChunkOf<S>>>);

impl<S: Incremental> Deref for Tail<S> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.0.held()
    }
}

impl<S: Incremental> AsRef<[u8]> for Tail<S> {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

/// Encrypts a message in pieces of any size, in constant memory. [`staged`](crate::staged) has an example.
#[must_use]
pub struct Encryptor<'a, S: Incremental>(Secret<Pieces<'a, S>>);

impl<'a, S: Start> Message<'a, S> {
    /// Goes on to encrypt the message in pieces.
    pub fn encryptor(self) -> Encryptor<'a, S>
    where
        // On the method, since only there does the compiler show the trait's own message.
        S: Incremental,
    {
        Encryptor(Pieces::new(self))
    }
}

impl<S: Incremental> Encryptor<'_, S> {
    /// The most bytes by which the output lags the input. It is never more than 128.
    pub const MAX_HELD: usize = ChunkOf::<S>::LEN;

    /// Takes the next piece of plaintext, writes the ciphertext that is ready to the start of `output`, and returns
    /// its length. An `output` of `input.len()` + [`MAX_HELD`](Self::MAX_HELD) bytes is always enough.
    ///
    /// # Errors
    /// `output` is too short, or the message would be too long. Nothing changes.
    #[inline]
    pub fn update(&mut self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.0.update(Direction::Seal, input, output)
    }

    /// Ends the message, and returns the rest of the ciphertext and the tag.
    pub fn finish(mut self) -> (Tail<S>, Tag<S>) {
        let _dit = Dit::set();
        let mut tail = Tail(Secret::new(self.0.carry.clone()));
        let (mode, state) = &mut *self.0.message.0;
        let tag = mode.seal(state, tail.0.held_mut().into());
        (tail, truncate(tag))
    }

    /// Counts `len` bytes as taken, so that a test can come near a limit that no memory could hold.
    #[cfg(feature = "testing")]
    #[doc(hidden)]
    pub fn pretend_to_take(&mut self, len: u64) {
        self.0.len += len;
    }
}

/// Decrypts a message in pieces, and hands out plaintext **before it is verified**.
///
/// Until [`finish`](Self::finish) succeeds, an attacker may have chosen that plaintext. Do not act on it, and let
/// nobody see it: with OCB3, GOCB and OPP, seeing it is enough to forge a tag.
#[must_use]
pub struct UnverifiedDecryptor<'a, S: Unverified>(Secret<Pieces<'a, S>>);

impl<'a, S: Unverified> Message<'a, S> {
    /// Goes on to decrypt the message in pieces. Behind `hazmat`.
    pub fn unverified_decryptor(self) -> UnverifiedDecryptor<'a, S> {
        UnverifiedDecryptor(Pieces::new(self))
    }
}

impl<S: Unverified> UnverifiedDecryptor<'_, S> {
    /// The most bytes by which the output lags the input. It is never more than 128.
    pub const MAX_HELD: usize = ChunkOf::<S>::LEN;

    /// Takes the next piece of ciphertext, without the tag, writes the unverified plaintext that is ready to the start
    /// of `output`, and returns its length.
    ///
    /// # Errors
    /// `output` is too short, or the message would be too long. Nothing changes.
    #[inline]
    pub fn update(&mut self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.0.update(Direction::Open, input, output)
    }

    /// Verifies the whole message, and returns the rest of the plaintext.
    ///
    /// # Errors
    /// The tag is wrong. Destroy all that `update` wrote.
    pub fn finish(mut self, tag: &Tag<S>) -> Result<Tail<S>> {
        let _dit = Dit::set();
        let mut tail = Tail(Secret::new(self.0.carry.clone()));
        let (mode, state) = &mut *self.0.message.0;
        verify(mode.open(state, tail.0.held_mut().into(), tag), tag).map(|()| tail)
    }
}

crate::opaque!(impl[S: Incremental] Tail<S>, named "Tail");
crate::opaque!(impl[S: Incremental] Encryptor<'_, S>, named "Encryptor");
crate::opaque!(impl[S: Unverified] UnverifiedDecryptor<'_, S>, named "UnverifiedDecryptor");
