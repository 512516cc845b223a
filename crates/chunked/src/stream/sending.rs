//! Moving the writing machine's bytes to a sink, for both writers.

use super::{
    format::Format,
    inner::{Sink, uninterrupted},
};
use crate::{Error, machine::writing::Writing};
use core::task::{Poll, ready};
use std::io;

pub(super) struct Sending<F: Format> {
    writing: Writing<F::Key>,
    /// Whether the whole message has been sent and flushed.
    is_done: bool,
    health: Health,
}

impl<F: Format> Sending<F> {
    pub fn new(writing: Writing<F::Key>) -> Self {
        Self { writing, is_done: false, health: Health::Sound }
    }

    /// Sends as much of the header as the sink takes now. The rest waits, as other bytes do.
    ///
    /// A caller who is given an error may start again on the same sink, so none follows a byte that was taken.
    pub fn offer_header<K: Sink>(&mut self, sink: &mut K) -> io::Result<()> {
        let header_len = self.writing.unsent().len();
        match self.poll_send(sink) {
            Poll::Ready(Err(error)) if !K::has_lost_nothing(&error) => {
                if self.writing.unsent().len() == header_len {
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
        self.health.check::<F>()?;
        self.writing.check(bytes.len()).map_err(F::io_error)?;
        ready!(self.poll_send(sink))?;
        Poll::Ready(self.writing.accept(bytes).map_err(F::io_error))
    }

    /// Sends and flushes what has been sealed. A part of a chunk stays behind, since a short chunk ends the message.
    pub fn poll_flush(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        if self.is_done {
            return Poll::Ready(self.health.check::<F>());
        }
        ready!(self.poll_send(sink))?;
        self.health.poll_call::<F, _, _>(sink, Sink::poll_flush)
    }

    /// Seals the last chunk, sends it and flushes the sink, each once however often it is called.
    pub fn poll_finish(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        self.health.check::<F>()?;
        if !self.writing.is_finished() {
            ready!(self.poll_send(sink))?;
            self.writing.finish().map_err(F::io_error)?;
        }
        ready!(self.poll_flush(sink))?;
        self.is_done = true;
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
        self.health.poll_call::<F, _, _>(sink, close)
    }

    /// Runs a series of writes whose caller cannot learn how far it got. If it fails part way, whatever came next would
    /// repeat bytes or leave a gap, so the message is abandoned.
    pub fn all_or_abandon(&mut self, writes: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        let accepted_before = self.writing.accepted();
        writes(self).inspect_err(|_| {
            if self.writing.accepted() != accepted_before {
                self.health = Health::Broken { unreported: None };
            }
        })
    }

    fn poll_send(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        while let unsent @ [_, ..] = self.writing.unsent() {
            let sent =
                ready!(self.health.poll_call::<F, _, _>(sink, |sink| sink.poll_write(unsent).map(some)))?;
            self.writing.take(sent);
        }
        Poll::Ready(Ok(()))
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
    fn check<F: Format>(&mut self) -> io::Result<()> {
        match self {
            Self::Sound => Ok(()),
            Self::Broken { unreported } => {
                Err(unreported.take().unwrap_or_else(|| F::io_error(Error::Abandoned)))
            }
        }
    }

    /// Every call to the sink goes through here.
    fn poll_call<F: Format, K: Sink, T>(
        &mut self,
        sink: &mut K,
        mut call: impl FnMut(&mut K) -> Poll<io::Result<T>>,
    ) -> Poll<io::Result<T>> {
        self.check::<F>()?;
        // It stays so if the sink panics.
        *self = Self::Broken { unreported: None };
        let outcome = uninterrupted(|| call(sink));
        if !matches!(&outcome, Poll::Ready(Err(error)) if !K::has_lost_nothing(error)) {
            *self = Self::Sound;
        }
        outcome
    }
}
