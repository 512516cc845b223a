//! What both writers do.

use super::{ChunkBuffer, Sink, uninterrupted};
use crate::{CHUNK_LEN, Chunked, Error, HEADER_LEN, Sealer, Suite};
use alloc::boxed::Box;
use core::{
    ops::Range,
    task::{Poll, ready},
};
use std::io;

/// The buffer holds either plaintext that is short of a chunk, or sealed bytes that the sink has yet to take.
///
/// Sealed bytes are only ever sent again, never sealed again, so a failing sink cannot make a nonce repeat.
pub(super) struct Writing<S: Suite> {
    sealer: Sealer<S>,
    buffer: Box<ChunkBuffer>,
    unsent: Range<usize>,
    /// The bytes of message accepted so far. Those past the last whole chunk are in the buffer.
    accepted: u64,
    is_finished: bool,
}

impl<S: Suite> Writing<S> {
    pub fn new(sealer: Sealer<S>) -> Self {
        let mut buffer = ChunkBuffer::new();
        buffer.bytes[..HEADER_LEN].copy_from_slice(sealer.header());
        Self { sealer, buffer, unsent: 0..HEADER_LEN, accepted: 0, is_finished: false }
    }

    /// Accepts bytes up to the end of the current chunk.
    ///
    /// A chunk is sent by the call after the one that seals it. So an error or `Pending` always means that nothing of
    /// `bytes` was accepted, as both `write` traits require.
    pub fn poll_write(&mut self, sink: &mut impl Sink, bytes: &[u8]) -> Poll<io::Result<usize>> {
        if self.is_finished {
            return Poll::Ready(Err(Error::Finished.into()));
        }
        if bytes.len() as u64 > Chunked::<S>::MAX_MESSAGE_LEN - self.accepted {
            return Poll::Ready(Err(Error::TooLong.into()));
        }
        ready!(self.poll_send(sink))?;

        let buffered = self.buffered();
        let piece = &bytes[..bytes.len().min(CHUNK_LEN - buffered)];
        if piece.len() == CHUNK_LEN {
            // Sealing straight from the caller's bytes saves a copy.
            self.unsent = 0..self.sealer.seal_chunk_into(piece, &mut *self.buffer.bytes)?;
        } else {
            self.buffer.bytes[buffered..][..piece.len()].copy_from_slice(piece);
            if buffered + piece.len() == CHUNK_LEN {
                self.seal_buffer(CHUNK_LEN)?;
            }
        }
        self.accepted += piece.len() as u64;
        Poll::Ready(Ok(piece.len()))
    }

    /// Sends and flushes what has been sealed. A part of a chunk stays behind, since a short chunk ends the message.
    pub fn poll_flush(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        ready!(self.poll_send(sink))?;
        uninterrupted(|| sink.poll_flush())
    }

    /// Seals the last chunk, once however often it is called, and sends it.
    pub fn poll_finish(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        if !self.is_finished {
            ready!(self.poll_send(sink))?;
            self.seal_buffer(self.buffered())?;
            self.is_finished = true;
        }
        self.poll_send(sink)
    }

    pub fn poll_send(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        while !self.unsent.is_empty() {
            match ready!(uninterrupted(|| sink.poll_write(&self.buffer.bytes[self.unsent.clone()])))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                sent => self.unsent.start += sent,
            }
        }
        Poll::Ready(Ok(()))
    }

    fn buffered(&self) -> usize {
        (self.accepted % CHUNK_LEN as u64) as usize
    }

    fn seal_buffer(&mut self, len: usize) -> Result<(), Error> {
        let (chunk, rest) = self.buffer.bytes.split_at_mut(len);
        let tag = self.sealer.seal_chunk(chunk.into())?;
        rest[..tag.len()].copy_from_slice(&tag);
        self.unsent = 0..len + tag.len();
        Ok(())
    }
}
