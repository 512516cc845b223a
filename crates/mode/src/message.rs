//! A message's stages before its first byte.

use crate::{
    Begin, Crypt, Dit, HeaderFirst, LastChunk, Mode, Secret,
    carry::Carry,
    one_call::{advance, check_lengths, truncate},
    verdict,
};
use aead::{AeadCore, Error, Nonce, Result, Tag, inout::InOutBuf};

pub(crate) type State<'a, S> = <<S as Start>::Mode as Mode>::State<'a>;

/// Every AEAD here: the way into incremental and parallel encryption. Sealed.
pub trait Start: AeadCore + Sized + crate::Sealed {
    #[doc(hidden)]
    type Mode: Crypt;

    /// Begins one message.
    ///
    /// # Errors
    /// The associated data is too long for the scheme.
    fn start<'a>(&'a self, nonce: &Nonce<Self>, associated_data: &'a [u8]) -> Result<Message<'a, Self>>;

    /// Begins one message whose associated data is the concatenation of `pieces`, without copying them.
    ///
    /// # Errors
    /// The pieces together are too long for the scheme.
    fn start_with_pieces<'a>(
        &'a self,
        nonce: &Nonce<Self>,
        pieces: &'a [&'a [u8]],
    ) -> Result<Message<'a, Self>>;
}

/// The AEADs that take associated data as it comes, without knowing its length: all but p-OMD and LAE. Every scheme
/// has [`Start::start_with_pieces`].
pub trait StartInPieces: Start<Mode: HeaderFirst> {
    /// Begins one message whose associated data will come in pieces.
    fn start_in_pieces(&self, nonce: &Nonce<Self>) -> AssociatedData<'_, Self>;
}

/// One message's nonce and associated data, ready for the message itself.
///
/// It can be used once and cannot be cloned, so it cannot repeat its nonce. [`staged`](crate::staged) has an example.
#[must_use]
pub struct Message<'a, S: Start>(pub(crate) Secret<(&'a S::Mode, State<'a, S>)>);

impl<'a, S: Start> Message<'a, S> {
    #[doc(hidden)]
    #[inline]
    pub fn new(mode: &'a S::Mode, state: State<'a, S>) -> Self {
        Self(Secret::new((mode, state)))
    }

    /// Encrypts the whole message, and returns its tag.
    ///
    /// # Errors
    /// The message is too long. The buffer is unchanged.
    #[inline]
    pub fn encrypt(mut self, buffer: InOutBuf<'_, '_, u8>) -> Result<Tag<S>> {
        let _dit = Dit::set();
        check_lengths::<S::Mode>(0, buffer.len())?;
        let (mode, state) = &mut *self.0;
        Ok(truncate(mode.seal(state, buffer)))
    }

    /// Decrypts and verifies the whole message.
    ///
    /// # Errors
    /// The tag is wrong, or the message too long. The output then holds the ciphertext.
    #[inline]
    pub fn decrypt(mut self, buffer: InOutBuf<'_, '_, u8>, tag: &Tag<S>) -> Result<()> {
        if check_lengths::<S::Mode>(0, buffer.len()).is_err() {
            return Err(verdict::refuse(buffer));
        }
        let (mode, state) = &mut *self.0;
        verdict::open_rest(*mode, state, buffer, tag)
    }
}

crate::opaque!(impl[S: Start] Message<'_, S>, named "Message");

/// Associated data on its way in, all of which comes before the message. [`staged`](crate::staged) has an example.
#[must_use]
pub struct AssociatedData<'a, S: Start<Mode: HeaderFirst>> {
    mode: &'a S::Mode,
    header: Secret<Header<'a, S::Mode>>,
    announced: Option<u64>,
}

/// A header in progress.
struct Header<'a, M: HeaderFirst> {
    state: M::State<'a>,
    carry: Carry<M::HeaderChunk>,
    len: u64,
}

impl<'a, M: HeaderFirst> Header<'a, M> {
    fn new(mode: &M, nonce: &[u8], len: u64) -> Secret<Self> {
        let state = mode.start_header(nonce, len);
        let mut header = Secret::new(Self { state, carry: Carry::new(LastChunk::Held), len: 0 });
        header.push(mode, M::HEADER_PREFIX);
        header
    }

    fn push(&mut self, mode: &M, piece: &[u8]) {
        self.carry.push(piece, |chunks| mode.header_chunks(&mut self.state, chunks));
    }

    fn finish(&mut self, mode: &M) -> M::State<'a> {
        mode.header_end(&mut self.state, self.carry.held());
        self.state.clone()
    }
}

impl<M: HeaderFirst> Begin for M {
    #[inline]
    fn start<'a>(&self, nonce: &[u8], header: &'a [u8]) -> Self::State<'a> {
        self.start_with_header(nonce, header)
    }

    fn start_with_pieces<'a>(&self, nonce: &[u8], pieces: &'a [&'a [u8]], len: u64) -> Self::State<'a> {
        let mut header = Header::new(self, nonce, len);
        for piece in pieces {
            header.push(self, piece);
        }
        header.finish(self)
    }
}

impl<'a, S: Start<Mode: HeaderFirst>> AssociatedData<'a, S> {
    #[doc(hidden)]
    pub fn new(mode: &'a S::Mode, nonce: &[u8], announced: Option<u64>) -> Self {
        let _dit = Dit::set();
        Self { mode, header: Header::new(mode, nonce, announced.unwrap_or(0)), announced }
    }

    /// Takes the next piece, of any size.
    ///
    /// # Errors
    /// The piece would pass the scheme's limit or the announced length. It is not taken.
    pub fn update(&mut self, piece: &[u8]) -> Result<()> {
        let _dit = Dit::set();
        let limit = self.announced.unwrap_or(S::Mode::MAX_HEADER);
        self.header.len = advance(self.header.len, piece.len(), limit)?;
        self.header.push(self.mode, piece);
        Ok(())
    }

    /// Ends the associated data.
    ///
    /// # Errors
    /// It is shorter than the announced length.
    pub fn finish(mut self) -> Result<Message<'a, S>> {
        let _dit = Dit::set();
        if self.announced.is_some_and(|announced| announced != self.header.len) {
            return Err(Error);
        }
        Ok(Message::new(self.mode, self.header.finish(self.mode)))
    }

    /// Counts `len` bytes as taken, so that a test can come near a limit that no memory could hold.
    #[cfg(feature = "testing")]
    #[doc(hidden)]
    pub fn pretend_to_take(&mut self, len: u64) {
        self.header.len += len;
    }
}

crate::opaque!(impl[S: Start<Mode: HeaderFirst>] AssociatedData<'_, S>, named "AssociatedData");
