//! The reader and the writer for `std::io`.

use super::{
    SeekableSource, Sink, Source,
    reading::{Reading, poll_fill},
    writing::Writing,
};
use crate::{Chunked, HEADER_LEN, Sealer, Suite};
use aead::rand_core::TryCryptoRng;
use core::{fmt, task::Poll};
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};

/// Streams. Each holds one chunk, owns the key of its message, and borrows nothing.
impl<S: Suite> Chunked<S> {
    /// Starts a message with a salt from the system, and writes its header.
    ///
    /// # Errors
    /// Those of `inner`, or [`Error::NoRandomness`](crate::Error::NoRandomness).
    #[cfg(feature = "getrandom")]
    pub fn writer<W: Write>(&self, context: &[u8], inner: W) -> io::Result<Writer<S, W>> {
        Writer::new(self.sealer(context)?, inner)
    }

    /// Starts a message with a salt from `rng`, and writes its header. A salt that repeats under one key and context
    /// repeats nonces.
    ///
    /// # Errors
    /// Those of `inner`, or [`Error::NoRandomness`](crate::Error::NoRandomness).
    pub fn writer_with_rng<W: Write>(
        &self,
        context: &[u8],
        inner: W,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> io::Result<Writer<S, W>> {
        Writer::new(self.sealer_with_rng(context, rng)?, inner)
    }

    /// Reads a message's header, and checks the key and the context against it.
    ///
    /// The message runs from the current position of `inner` to its end.
    ///
    /// # Errors
    /// Those of `inner`, or those of [`opener`](Self::opener).
    pub fn reader<R: Read>(&self, context: &[u8], inner: R) -> io::Result<Reader<S, R>> {
        let mut inner = Blocking(inner);
        let mut header = [0; HEADER_LEN];
        let mut len = 0;
        completed(poll_fill(&mut inner, &mut header, &mut len))?;
        Ok(Reader { reading: Reading::new(self.opener(context, &header[..len])?), inner })
    }
}

/// Seals what is written to it. **Call [`finish`](Self::finish)**, or the message opens as truncated.
///
/// `flush` sends whole chunks only, since a short one would end the message. After an error from the inner writer, a
/// `write` or a `flush` can be tried again: no byte is lost, repeated or sealed twice.
#[must_use = "a message that is not finished opens as truncated"]
pub struct Writer<S: Suite, W> {
    writing: Writing<S>,
    inner: Blocking<W>,
}

impl<S: Suite, W: Write> Writer<S, W> {
    fn new(sealer: Sealer<S>, inner: W) -> io::Result<Self> {
        let mut writer = Self { writing: Writing::new(sealer), inner: Blocking(inner) };
        completed(writer.writing.poll_send(&mut writer.inner))?;
        Ok(writer)
    }

    /// Ends the message, flushes the inner writer and returns it.
    ///
    /// # Errors
    /// Those of the inner writer. The message may then be incomplete.
    pub fn finish(mut self) -> io::Result<W> {
        completed(self.writing.poll_finish(&mut self.inner))?;
        self.flush()?;
        Ok(self.inner.0)
    }

    /// The inner writer.
    pub fn get_ref(&self) -> &W {
        &self.inner.0
    }
}

impl<S: Suite, W: Write> Write for Writer<S, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        completed(self.writing.poll_write(&mut self.inner, bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        completed(self.writing.poll_flush(&mut self.inner))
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
    reading: Reading<S>,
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

impl<S: Suite, R: Read> Read for Reader<S, R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        completed(self.reading.poll_read(&mut self.inner, output))
    }
}

impl<S: Suite, R: Read> BufRead for Reader<S, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        completed(self.reading.poll_fill_buf(&mut self.inner))
    }

    fn consume(&mut self, len: usize) {
        self.reading.consume(len);
    }
}

impl<S: Suite, R: Read + Seek> Seek for Reader<S, R> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        completed(self.reading.poll_seek(&mut self.inner, target))
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        Ok(self.reading.position())
    }
}

impl<S: Suite, R> fmt::Debug for Reader<S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}

/// An inner stream that is always ready.
struct Blocking<T>(T);

fn completed<T>(outcome: Poll<T>) -> T {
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
}
