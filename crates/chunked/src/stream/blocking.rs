//! The reader and the writer for `std::io`.

use super::{
    header::Stage,
    inner::{SeekableSource, Sink, Source, is_stall},
    reading::Reading,
    writing::Writing,
};
use crate::{Chunked, Sealer, Suite, keys::boxed};
use aead::rand_core::TryCryptoRng;
use alloc::boxed::Box;
use core::{fmt, task::Poll};
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};

/// Streams. Each holds one chunk, owns the key of its message, and borrows nothing.
impl<S: Suite> Chunked<S> {
    /// Starts a message with a salt from the system, and writes as much of its header as `inner` takes.
    ///
    /// # Errors
    /// A failure of `inner` before it has taken a byte, or [`Error::NoRandomness`](crate::Error::NoRandomness).
    #[cfg(feature = "getrandom")]
    pub fn writer<W: Write>(&self, context: &[u8], inner: W) -> io::Result<Writer<S, W>> {
        Writer::new(boxed(|| self.sealer(context))?, inner)
    }

    /// Starts a message with a salt from `rng`. A salt that repeats under one key and context repeats nonces.
    ///
    /// # Errors
    /// A failure of `inner` before it has taken a byte, or [`Error::NoRandomness`](crate::Error::NoRandomness).
    pub fn writer_with_rng<W: Write>(
        &self,
        context: &[u8],
        inner: W,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> io::Result<Writer<S, W>> {
        Writer::new(boxed(|| self.sealer_with_rng(context, rng))?, inner)
    }

    /// Reads a message's header, and checks the key and the context against it.
    ///
    /// The message runs from the current position of `inner` to its end. If `inner` stalls or fails within the
    /// header, the reader finishes it later, and a wrong key is then the error of every read.
    ///
    /// # Errors
    /// An error of `inner` before it has given a byte, or those of [`opener`](Self::opener).
    pub fn reader<R: Read>(&self, context: &[u8], inner: R) -> io::Result<Reader<S, R>> {
        let mut inner = Blocking(inner);
        Ok(Reader { stage: completed(Stage::poll_new(self, context, &mut inner))?, inner })
    }
}

/// Seals what is written to it. **Call [`finish`](Self::finish)**, or the message opens as truncated.
///
/// - `flush` sends whole chunks only, since a short one would end the message.
/// - After a stall, such as `WouldBlock`, a `write`, a `flush` or a [`try_finish`](Self::try_finish) can be tried again.
/// - After any other error from the inner writer, or a `write_all` or `write!` that stopped part way, every call gives
///   [`Error::Abandoned`](crate::Error::Abandoned).
#[must_use = "a message that is not finished opens as truncated"]
pub struct Writer<S: Suite, W> {
    writing: Writing<S>,
    inner: Blocking<W>,
}

impl<S: Suite, W: Write> Writer<S, W> {
    fn new(sealer: Box<Sealer<S>>, inner: W) -> io::Result<Self> {
        let mut writer = Self { writing: Writing::new(sealer), inner: Blocking(inner) };
        writer.writing.offer_header(&mut writer.inner)?;
        Ok(writer)
    }

    /// Ends the message, flushes the inner writer and returns it.
    ///
    /// # Errors
    /// Those of the inner writer. The message may then be incomplete, and stays so. If the inner writer can stall,
    /// call [`try_finish`](Self::try_finish) first.
    pub fn finish(mut self) -> io::Result<W> {
        self.try_finish()?;
        Ok(self.inner.0)
    }

    /// Ends the message and flushes the inner writer. Once it has succeeded, [`finish`](Self::finish) cannot fail.
    ///
    /// # Errors
    /// Those of the inner writer. After a stall, call it again.
    pub fn try_finish(&mut self) -> io::Result<()> {
        completed(self.writing.poll_finish(&mut self.inner))
    }

    /// The inner writer.
    pub fn get_ref(&self) -> &W {
        &self.inner.0
    }
}

impl<S: Suite, W: Write> Write for Writer<S, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Borrowed(&mut self.writing, &mut self.inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Borrowed(&mut self.writing, &mut self.inner).flush()
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writing.all_or_abandon(|writing| Borrowed(writing, &mut self.inner).write_all(bytes))
    }

    fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> io::Result<()> {
        self.writing.all_or_abandon(|writing| Borrowed(writing, &mut self.inner).write_fmt(text))
    }
}

/// A writer with `std`'s own `write_all` and `write_fmt`.
struct Borrowed<'a, S: Suite, W>(&'a mut Writing<S>, &'a mut Blocking<W>);

impl<S: Suite, W: Write> Write for Borrowed<'_, S, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        completed(self.0.poll_write(self.1, bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        completed(self.0.poll_flush(self.1))
    }
}

impl<S: Suite, W> fmt::Debug for Writer<S, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").finish_non_exhaustive()
    }
}

/// Opens a message, and returns no byte before its chunk has been verified.
///
/// - It reports the end, or a position from [`SeekFrom::End`], only once the last chunk has been verified.
/// - A chunk that is refused gives the same error until you seek. The other chunks can still be read.
/// - After an error from the inner reader, a read can be tried again. If that error came in a seek, seek again first.
/// - As in a file, a seek may pass the end, and reading there gives nothing.
pub struct Reader<S: Suite, R> {
    stage: Stage<S>,
    inner: Blocking<R>,
}

impl<S: Suite, R> Reader<S, R> {
    /// The inner reader.
    pub fn get_ref(&self) -> &R {
        &self.inner.0
    }

    /// Returns the inner reader, which may have been read up to a chunk ahead.
    pub fn into_inner(self) -> R {
        self.inner.0
    }
}

impl<S: Suite, R: Read> Reader<S, R> {
    fn chunks(&mut self) -> io::Result<(&mut Reading<S>, &mut Blocking<R>)> {
        Ok((completed(self.stage.poll_chunks(&mut self.inner))?, &mut self.inner))
    }
}

impl<S: Suite, R: Read> Read for Reader<S, R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        let (reading, source) = self.chunks()?;
        completed(reading.poll_read(source, output))
    }
}

impl<S: Suite, R: Read> BufRead for Reader<S, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let (reading, source) = self.chunks()?;
        completed(reading.poll_fill_buf(source))
    }

    fn consume(&mut self, len: usize) {
        self.stage.consume(len);
    }
}

impl<S: Suite, R: Read + Seek> Seek for Reader<S, R> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let (reading, source) = self.chunks()?;
        completed(reading.poll_seek(source, target))
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        Ok(self.stage.position())
    }
}

impl<S: Suite, R> fmt::Debug for Reader<S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}

/// An inner stream that is always ready.
pub(super) struct Blocking<T>(pub T);

pub(super) fn completed<T>(outcome: Poll<T>) -> T {
    match outcome {
        Poll::Ready(value) => value,
        Poll::Pending => unreachable!("only the inner stream can be pending, and this one blocks"),
    }
}

impl<R: Read> Source for Blocking<R> {
    fn poll_read(&mut self, buffer: &mut [u8]) -> Poll<io::Result<usize>> {
        Poll::Ready(self.0.read(buffer))
    }
}

impl<R: Read + Seek> SeekableSource for Blocking<R> {
    fn poll_seek(&mut self, target: SeekFrom) -> Poll<io::Result<u64>> {
        Poll::Ready(self.0.seek(target))
    }
}

impl<W: Write> Sink for Blocking<W> {
    fn poll_write(&mut self, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Poll::Ready(self.0.write(bytes))
    }

    fn poll_flush(&mut self) -> Poll<io::Result<()>> {
        Poll::Ready(self.0.flush())
    }

    /// A file on NFS, for one, reports a lost write at a later one, and in no way that tells it from that call's own.
    fn has_lost_nothing(error: &io::Error) -> bool {
        is_stall(error)
    }
}
