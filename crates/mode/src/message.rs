//! A message's stages before its first byte.

use crate::{
    Crypt, HeaderFirst, Mode, Secret,
    carry::Carry,
    one_call::{self, advance, check_lengths},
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
}

/// The AEADs that take associated data in pieces without knowing its length: all but p-OMD and LAE, which have
/// methods of their own for it.
pub trait StartInPieces: Start<Mode: HeaderFirst> {
    /// Begins one message whose associated data will come in pieces.
    fn start_in_pieces(&self, nonce: &Nonce<Self>) -> AssociatedData<'_, Self>;
}

/// One message's nonce and associated data, ready for the message itself.
///
/// It can be used once and cannot be cloned, so it cannot repeat its nonce.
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
        check_lengths::<S::Mode>(0, buffer.len())?;
        let (mode, state) = &mut *self.0;
        Ok(one_call::truncate(mode.seal(state, buffer)))
    }

    /// Decrypts and verifies the whole message.
    ///
    /// # Errors
    /// The tag is wrong, or the message too long. The output then holds the ciphertext.
    #[inline]
    pub fn decrypt(self, buffer: InOutBuf<'_, '_, u8>, tag: &Tag<S>) -> Result<()> {
        if check_lengths::<S::Mode>(0, buffer.len()).is_err() {
            return Err(one_call::refuse(buffer));
        }
        let (mode, state) = &*self.0;
        one_call::open(*mode, || state.clone(), buffer, tag)
    }
}

crate::opaque!(impl[S: Start] Message<'_, S>, named "Message");

/// Associated data on its way in, all of which comes before the message.
#[must_use]
pub struct AssociatedData<'a, S: Start<Mode: HeaderFirst>>(Secret<Header<'a, S::Mode>>);

struct Header<'a, M: HeaderFirst> {
    mode: &'a M,
    state: M::State<'a>,
    carry: Carry<M::HeaderChunk>,
    len: u64,
    announced: Option<u64>,
}

impl<'a, S: Start<Mode: HeaderFirst>> AssociatedData<'a, S> {
    #[doc(hidden)]
    pub fn new(mode: &'a S::Mode, nonce: &[u8], announced: Option<u64>) -> Self {
        let state = mode.start_header(nonce, announced.unwrap_or(0));
        let mut this = Self(Secret::new(Header { mode, state, carry: Carry::new(true), len: 0, announced }));
        this.push(S::Mode::HEADER_PREFIX);
        this
    }

    fn push(&mut self, piece: &[u8]) {
        let Header { mode, state, carry, .. } = &mut *self.0;
        carry.push(piece, |chunks| mode.header_chunks(state, chunks));
    }

    /// Takes the next piece, of any size.
    ///
    /// # Errors
    /// The piece would pass the scheme's limit or the announced length. It is not taken.
    pub fn update(&mut self, piece: &[u8]) -> Result<()> {
        self.0.len = advance(self.0.len, piece.len(), self.0.announced.unwrap_or(S::Mode::MAX_HEADER))?;
        self.push(piece);
        Ok(())
    }

    /// Ends the associated data.
    ///
    /// # Errors
    /// It is shorter than the announced length.
    pub fn finish(mut self) -> Result<Message<'a, S>> {
        let Header { mode, state, carry, len, announced } = &mut *self.0;
        if announced.is_some_and(|announced| announced != *len) {
            return Err(Error);
        }
        mode.header_end(state, carry.held());
        Ok(Message::new(*mode, state.clone()))
    }
}

crate::opaque!(impl[S: Start<Mode: HeaderFirst>] AssociatedData<'_, S>, named "AssociatedData");
