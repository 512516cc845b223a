//! Random read access.

use crate::{
    Chunk, Crypt, Direction, Dit, Mode, OnePass, Secret, Seek, message::Message, one_call::advance,
    pieces::Unverified,
};
use aead::{Error, Result};

/// The AEADs that have a [`Reader`], behind `hazmat`: OPP, OCB3 and GOCB.
pub trait RandomAccess: Unverified<Mode: Seek> {}

impl<S: Unverified<Mode: Seek>> RandomAccess for S {}

/// Decrypts any range of one message's blocks, **without verifying it**.
///
/// Whoever can alter the ciphertext and see what is read can forge the message's tag. Use it only on storage that you
/// trust, or whose integrity something else checks.
pub struct Reader<'a, S: RandomAccess>(Secret<(Message<'a, S>, u64)>);

impl<'a, S: RandomAccess> Reader<'a, S> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(origin: Message<'a, S>, message_len: u64) -> Result<Self> {
        if message_len > S::Mode::MAX_MESSAGE {
            return Err(Error);
        }
        Ok(Self(Secret::new((origin, message_len))))
    }

    /// Decrypts `buffer`, which is the ciphertext from byte `offset` on.
    ///
    /// # Errors
    /// The range does not start on a block boundary, or ends neither on one nor at the message's end. The buffer is
    /// unchanged.
    #[inline(always)]
    pub fn decrypt_unverified(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let _dit = Dit::set();
        let (origin, message_len) = &*self.0;
        let (blocks, tail) = split_range::<S::Mode>(offset, buffer, *message_len)?;
        let (mode, state) = &*origin.0;
        let mut state = Secret::new(mode.fork(state, offset));
        mode.chunks(&mut state, Direction::Open, blocks.into());
        if !tail.is_empty() {
            mode.open(&mut state, tail.into(), &[]);
        }
        Ok(())
    }
}

impl<S: RandomAccess> Clone for Reader<'_, S> {
    fn clone(&self) -> Self {
        let (origin, message_len) = &*self.0;
        Self(Secret::new((Message(origin.0.clone()), *message_len)))
    }
}

/// Checks a range of a message, and cuts it into whole blocks and the message's tail.
#[inline(always)]
pub fn split_range<M: OnePass>(
    offset: u64,
    range: &mut [u8],
    message_len: u64,
) -> Result<(&mut [u8], &mut [u8])> {
    let end = advance(offset, range.len(), message_len)?;
    let tail_len = range.len() % M::Chunk::LEN;
    if !offset.is_multiple_of(M::Chunk::LEN as u64) || (tail_len != 0 && end != message_len) {
        return Err(Error);
    }
    Ok(range.split_at_mut(range.len() - tail_len))
}

crate::opaque!(impl[S: RandomAccess] Reader<'_, S>, named "Reader");
