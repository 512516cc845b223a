//! What both writers do.

use super::{
    buffer::ChunkBuffer,
    inner::{Sink, uninterrupted},
};
use crate::{CHUNK_LEN, Chunked, Error, HEADER_LEN, Sealer, Suite};
use alloc::boxed::Box;
use core::{
    ops::Range,
    task::{Poll, ready},
};
use std::io;

/// How near the message is to being whole in the sink.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Open,
    LastChunkSealed,
    Flushed,
}

/// The buffer holds either plaintext that is short of a chunk, or sealed bytes that the sink has yet to take.
///
/// Sealed bytes are only ever sent again, never sealed again, so a failing sink cannot make a nonce repeat.
pub(super) struct Writing<S: Suite> {
    sealer: Box<Sealer<S>>,
    buffer: ChunkBuffer,
    unsent: Range<usize>,
    /// The bytes of message accepted so far. Those past the last whole chunk are in the buffer.
    accepted: u64,
    progress: Progress,
    health: Health,
}

impl<S: Suite> Writing<S> {
    pub fn new(sealer: Box<Sealer<S>>) -> Self {
        let mut buffer = ChunkBuffer::new();
        buffer[..HEADER_LEN].copy_from_slice(sealer.header());
        let unsent = 0..HEADER_LEN;
        Self { sealer, buffer, unsent, accepted: 0, progress: Progress::Open, health: Health::Sound }
    }

    /// Sends as much of the header as the sink takes now. The rest waits, as other bytes do.
    ///
    /// A caller who is given an error may start again on the same sink, so none follows a byte that was taken.
    pub fn offer_header<K: Sink>(&mut self, sink: &mut K) -> io::Result<()> {
        match self.poll_send(sink) {
            Poll::Ready(Err(error)) if !K::has_lost_nothing(&error) => {
                if self.unsent.start == 0 {
                    return Err(error);
                }
                self.health = Health::Broken { unreported: Some(error) };
            }
            _ => {}
        }
        Ok(())
    }

    /// Accepts bytes up to the end of the current chunk.
    ///
    /// A chunk is sent by the call after the one that seals it. So an error or `Pending` always means that nothing of
    /// `bytes` was accepted, as both `write` traits require.
    pub fn poll_write(&mut self, sink: &mut impl Sink, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.health.check()?;
        if self.progress != Progress::Open {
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
            self.unsent = 0..self.sealer.seal_chunk_into(piece, &mut self.buffer)?;
        } else {
            self.buffer[buffered..][..piece.len()].copy_from_slice(piece);
            if buffered + piece.len() == CHUNK_LEN {
                self.unsent = 0..self.sealer.seal_chunk_in(&mut self.buffer, CHUNK_LEN)?;
            }
        }
        self.accepted += piece.len() as u64;
        Poll::Ready(Ok(piece.len()))
    }

    /// Sends and flushes what has been sealed. A part of a chunk stays behind, since a short chunk ends the message.
    pub fn poll_flush(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        if self.progress == Progress::Flushed {
            return Poll::Ready(self.health.check());
        }
        ready!(self.poll_send(sink))?;
        self.health.poll_call(sink, Sink::poll_flush)
    }

    /// Seals the last chunk, sends it and flushes the sink, each once however often it is called.
    pub fn poll_finish(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        self.health.check()?;
        if self.progress == Progress::Open {
            ready!(self.poll_send(sink))?;
            let buffered = self.buffered();
            self.unsent = 0..self.sealer.seal_chunk_in(&mut self.buffer, buffered)?;
            self.progress = Progress::LastChunkSealed;
        }
        ready!(self.poll_flush(sink))?;
        self.progress = Progress::Flushed;
        Poll::Ready(Ok(()))
    }

    /// Finishes, and only then calls `close`, since not every sink flushes when it closes.
    #[cfg(feature = "tokio")]
    pub fn poll_close<K: Sink>(
        &mut self,
        sink: &mut K,
        close: impl FnMut(&mut K) -> Poll<io::Result<()>>,
    ) -> Poll<io::Result<()>> {
        ready!(self.poll_finish(sink))?;
        self.health.poll_call(sink, close)
    }

    /// Runs a series of writes whose caller cannot learn how far it got. If it fails part way, whatever came next would
    /// repeat bytes or leave a gap, so the message is abandoned.
    pub fn all_or_abandon(&mut self, writes: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        let accepted_before = self.accepted;
        writes(self).inspect_err(|_| {
            if self.accepted != accepted_before {
                self.health = Health::Broken { unreported: None };
            }
        })
    }

    fn poll_send(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        while !self.unsent.is_empty() {
            let unsent = &self.buffer[self.unsent.clone()];
            self.unsent.start +=
                ready!(self.health.poll_call(sink, |sink| sink.poll_write(unsent).map(some)))?;
        }
        Poll::Ready(Ok(()))
    }

    fn buffered(&self) -> usize {
        (self.accepted % CHUNK_LEN as u64) as usize
    }
}

/// A sink that takes no bytes is full.
fn some(sent: io::Result<usize>) -> io::Result<usize> {
    match sent? {
        0 => Err(io::ErrorKind::WriteZero.into()),
        len => Ok(len),
    }
}

/// Whether the sink is known to have all that it took.
enum Health {
    Sound,
    Broken { unreported: Option<io::Error> },
}

impl Health {
    fn check(&mut self) -> io::Result<()> {
        match self {
            Self::Sound => Ok(()),
            Self::Broken { unreported } => Err(unreported.take().unwrap_or_else(|| Error::Abandoned.into())),
        }
    }

    /// Every call to the sink goes through here.
    fn poll_call<K: Sink, T>(
        &mut self,
        sink: &mut K,
        mut call: impl FnMut(&mut K) -> Poll<io::Result<T>>,
    ) -> Poll<io::Result<T>> {
        self.check()?;
        // It stays so if the sink panics.
        *self = Self::Broken { unreported: None };
        let outcome = uninterrupted(|| call(sink));
        if !matches!(&outcome, Poll::Ready(Err(error)) if !K::has_lost_nothing(error)) {
            *self = Self::Sound;
        }
        outcome
    }
}
