//! The reader and the writer for `std::io`.

use super::{
    fetching::Fetching,
    format::Format,
    header::Stage,
    inner::{SeekableSource, Sink, Source, is_stall},
    sending::Sending,
};
use crate::{Chunked, Suite, machine::writing::Writing, root_key};
use aead::rand_core::TryCryptoRng;
use alloc::boxed::Box;
use core::{fmt, task::Poll};
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};

/// Streams. Each holds one chunk, owns the key of its message, and borrows nothing.
impl<S: Suite> Chunked<S> {
    /// Starts a message with a salt from the system, and writes as much of its header as `inner` takes.
    ///
    /// # Errors
    /// A failure of `inner` before it has taken a byte, or those of [`sealer_with_rng`](Self::sealer_with_rng).
    #[cfg(feature = "getrandom")]
    pub fn writer<W: Write>(&self, context: &[u8], inner: W) -> io::Result<Writer<S, W>> {
        Writer::new(self.writing(context, &root_key::new_salt()?)?, inner)
    }

    /// Starts a message with a salt from `rng`. A salt that repeats under one key and context repeats nonces.
    ///
    /// # Errors
    /// A failure of `inner` before it has taken a byte, or those of [`sealer_with_rng`](Self::sealer_with_rng).
    pub fn writer_with_rng<W: Write>(
        &self,
        context: &[u8],
        inner: W,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> io::Result<Writer<S, W>> {
        Writer::new(self.writing(context, &root_key::salt_from(rng)?)?, inner)
    }

    /// Reads a message's header, and checks the key and the context against it.
    ///
    /// The message runs from the current position of `inner` to its end. If `inner` stalls or fails within the
    /// header, the reader finishes it later, and a wrong key is then the error of every read.
    ///
    /// # Errors
    /// An error of `inner` before it has given a byte, or those of [`opener`](Self::opener).
    pub fn reader<R: Read>(&self, context: &[u8], inner: R) -> io::Result<Reader<S, R>> {
        Reader::new(self, context, inner)
    }
}

/// Seals what is written to it. **Call [`finish`](Self::finish)**, or the message opens as truncated.
///
/// - `flush` sends whole chunks only, since a short one would end the message.
/// - After a stall, such as `WouldBlock`, a `write`, a `flush` or a [`try_finish`](Self::try_finish) can be tried again.
/// - After any other error from the inner writer, or a `write_all` or `write!` that stopped part way, every call gives
///   [`Error::Abandoned`](crate::Error::Abandoned).
#[must_use = "a message that is not finished opens as truncated"]
pub struct Writer<S: Format, W> {
    sending: Sending<S>,
    inner: Blocking<W>,
}

impl<S: Format, W: Write> Writer<S, W> {
    #[doc(hidden)]
    pub fn new(writing: Writing<S::Key>, inner: W) -> io::Result<Self> {
        let mut writer = Self { sending: Sending::new(writing), inner: Blocking(inner) };
        writer.sending.offer_header(&mut writer.inner)?;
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
        completed(self.sending.poll_finish(&mut self.inner))
    }

    /// The inner writer.
    pub fn get_ref(&self) -> &W {
        &self.inner.0
    }
}

impl<S: Format, W: Write> Write for Writer<S, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Borrowed(&mut self.sending, &mut self.inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Borrowed(&mut self.sending, &mut self.inner).flush()
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.sending.all_or_abandon(|sending| Borrowed(sending, &mut self.inner).write_all(bytes))
    }

    fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> io::Result<()> {
        self.sending.all_or_abandon(|sending| Borrowed(sending, &mut self.inner).write_fmt(text))
    }
}

/// A writer with `std`'s own `write_all` and `write_fmt`.
struct Borrowed<'a, S: Format, W>(&'a mut Sending<S>, &'a mut Blocking<W>);

impl<S: Format, W: Write> Write for Borrowed<'_, S, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        completed(self.0.poll_write(self.1, bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        completed(self.0.poll_flush(self.1))
    }
}

impl<S: Format, W> fmt::Debug for Writer<S, W> {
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
pub struct Reader<S: Format, R> {
    stage: Stage<S>,
    inner: Blocking<R>,
}

impl<S: Format, R> Reader<S, R> {
    /// The message's key, once its header is whole.
    #[doc(hidden)]
    pub fn key(&self) -> Option<&S::Key> {
        self.stage.key()
    }

    /// The inner reader.
    pub fn get_ref(&self) -> &R {
        &self.inner.0
    }

    /// Returns the inner reader, which may have been read up to a chunk ahead.
    pub fn into_inner(self) -> R {
        self.inner.0
    }
}

impl<S: Format, R: Read> Reader<S, R> {
    #[doc(hidden)]
    pub fn new(keys: &S::Keys, context: &[u8], inner: R) -> io::Result<Self> {
        let mut inner = Blocking(inner);
        Ok(Self { stage: completed(Stage::poll_new(keys, context, &mut inner))?, inner })
    }

    /// For a caller that has read the header itself, and no more.
    #[doc(hidden)]
    pub fn after_header(key: Box<S::Key>, inner: R) -> Self {
        Self { stage: Stage::Chunks(Fetching::new(key)), inner: Blocking(inner) }
    }

    /// For a caller that stops here: if the stored bytes end here too, verifies that the message does.
    #[doc(hidden)]
    pub fn look_past(&mut self) -> io::Result<()> {
        let (fetching, source) = self.chunks()?;
        completed(fetching.poll_look_past(source))
    }

    fn chunks(&mut self) -> io::Result<(&mut Fetching<S>, &mut Blocking<R>)> {
        Ok((completed(self.stage.poll_chunks(&mut self.inner))?, &mut self.inner))
    }
}

impl<S: Format, R: Read> Read for Reader<S, R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        let (fetching, source) = self.chunks()?;
        completed(fetching.poll_read(source, output))
    }
}

impl<S: Format, R: Read> BufRead for Reader<S, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let (fetching, source) = self.chunks()?;
        completed(fetching.poll_fill_buf(source))
    }

    fn consume(&mut self, len: usize) {
        self.stage.consume(len);
    }
}

impl<S: Format, R: Read + Seek> Seek for Reader<S, R> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let (fetching, source) = self.chunks()?;
        completed(fetching.poll_seek(source, target))
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        Ok(self.stage.position())
    }
}

impl<S: Format, R> fmt::Debug for Reader<S, R> {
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
