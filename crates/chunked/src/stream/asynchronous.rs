//! The reader and the writer for `tokio::io`.
//!
//! All progress is kept in them and none in a future, so a future can be dropped between any two polls.

use super::{
    fetching::Fetching,
    format::Format,
    header::Stage,
    inner::{SeekableSource, Sink, Source},
    sending::Sending,
};
use crate::{CHUNK_LEN, Chunked, Suite, machine::writing::Writing, root_key};
use aead::rand_core::TryCryptoRng;
use core::{
    fmt,
    future::poll_fn,
    pin::Pin,
    task::{Context, Poll, ready},
};
use std::io::{self, SeekFrom};
use tokio::io::{AsyncBufRead, AsyncRead, AsyncSeek, AsyncWrite, ReadBuf};

/// Streams for `tokio`. Put an inner stream that is not `Unpin` in `Box::pin`.
impl<S: Suite> Chunked<S> {
    /// Starts a message, with a salt from the system. The header goes out with the first write or flush.
    ///
    /// # Errors
    /// Those of [`sealer_with_rng`](Self::sealer_with_rng).
    #[cfg(feature = "getrandom")]
    pub fn async_writer<W: AsyncWrite + Unpin>(
        &self,
        context: &[u8],
        inner: W,
    ) -> io::Result<AsyncWriter<S, W>> {
        Ok(AsyncWriter::new(self.writing(context, &root_key::new_salt()?)?, inner))
    }

    /// Starts a message, with a salt from `rng`. A salt that repeats under one key and context repeats nonces.
    ///
    /// # Errors
    /// Those of [`sealer_with_rng`](Self::sealer_with_rng).
    pub fn async_writer_with_rng<W: AsyncWrite + Unpin>(
        &self,
        context: &[u8],
        inner: W,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> io::Result<AsyncWriter<S, W>> {
        Ok(AsyncWriter::new(self.writing(context, &root_key::salt_from(rng)?)?, inner))
    }

    /// As [`reader`](Self::reader). It waits only for the header's first bytes, so dropping it loses none.
    ///
    /// # Errors
    /// An error of `inner` before it has given a byte, or those of [`opener`](Self::opener).
    pub async fn async_reader<R: AsyncRead + Unpin>(
        &self,
        context: &[u8],
        inner: R,
    ) -> io::Result<AsyncReader<S, R>> {
        AsyncReader::new(self, context, inner).await
    }
}

/// [`Writer`](crate::Writer) for `tokio`. **Call `shutdown`**, which ends the message, or it opens as truncated.
///
/// `write`, `flush` and `shutdown` can be cancelled and called again. `Interrupted` is retried. After any other
/// error from the inner writer, every call gives [`Error::Abandoned`](crate::Error::Abandoned).
///
/// ```
/// use chunked::ChunkedAes256Ocb3;
/// use tokio::io::{self, AsyncRead, AsyncWrite, AsyncWriteExt};
///
/// async fn upload(
///     cipher: &ChunkedAes256Ocb3,
///     mut body: impl AsyncRead + Unpin,
///     store: impl AsyncWrite + Unpin,
/// ) -> io::Result<()> {
///     let mut writer = cipher.async_writer(b"uploads/7", store)?;
///     io::copy(&mut body, &mut writer).await?;
///     writer.shutdown().await
/// }
/// ```
#[must_use = "a message that is not finished opens as truncated"]
pub struct AsyncWriter<S: Format, W> {
    sending: Sending<S>,
    inner: W,
}

impl<S: Format, W: AsyncWrite + Unpin> AsyncWriter<S, W> {
    #[doc(hidden)]
    pub fn new(writing: Writing<S::Key>, inner: W) -> Self {
        Self { sending: Sending::new(writing), inner }
    }

    /// Ends the message, flushes the inner writer and returns it, without shutting it down.
    ///
    /// # Errors
    /// Those of the inner writer. The message may then be incomplete, as it may if this future is dropped.
    pub async fn finish(mut self) -> io::Result<W> {
        self.try_finish().await?;
        Ok(self.inner)
    }

    /// Ends the message and flushes the inner writer. It can be cancelled and called again.
    ///
    /// # Errors
    /// Those of the inner writer.
    pub async fn try_finish(&mut self) -> io::Result<()> {
        poll_fn(|task| self.sending.poll_finish(&mut Polled(&mut self.inner, task))).await
    }

    /// The inner writer.
    pub fn get_ref(&self) -> &W {
        &self.inner
    }
}

impl<S: Format, W: Unpin> Unpin for AsyncWriter<S, W> {}

impl<S: Format, W: AsyncWrite + Unpin> AsyncWrite for AsyncWriter<S, W> {
    fn poll_write(self: Pin<&mut Self>, task: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let Self { sending, inner } = self.get_mut();
        sending.poll_write(&mut Polled(inner, task), bytes)
    }

    fn poll_flush(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Self { sending, inner } = self.get_mut();
        sending.poll_flush(&mut Polled(inner, task))
    }

    fn poll_shutdown(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Self { sending, inner } = self.get_mut();
        sending
            .poll_close(&mut Polled(inner, task), |Polled(inner, task)| Pin::new(inner).poll_shutdown(task))
    }
}

impl<S: Format, W> fmt::Debug for AsyncWriter<S, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AsyncWriter").finish_non_exhaustive()
    }
}

/// [`Reader`](crate::Reader) for `tokio`, with the same guarantees.
///
/// A cancelled `read` or `fill_buf` loses nothing. A cancelled seek that had started is completed by the next call, as
/// in `tokio`'s `File`.
pub struct AsyncReader<S: Format, R> {
    stage: Stage<S>,
    inner: Inner<R>,
    seek: Option<UnfinishedSeek<S, R>>,
}

struct UnfinishedSeek<S: Format, R> {
    target: SeekFrom,
    /// Lets a read complete the seek, although reading does not ask for `R: AsyncSeek`.
    poll: PollSeek<S, R>,
}

type PollSeek<S, R> = fn(&mut Fetching<S>, &mut Polled<'_, '_, Inner<R>>, SeekFrom) -> Poll<io::Result<u64>>;

impl<S: Format, R> AsyncReader<S, R> {
    /// The message's key, once its header is whole.
    #[doc(hidden)]
    pub fn key(&self) -> Option<&S::Key> {
        self.stage.key()
    }

    /// The inner reader.
    pub fn get_ref(&self) -> &R {
        &self.inner.stream
    }

    /// Returns the inner reader, which may have been read up to a chunk ahead.
    pub fn into_inner(self) -> R {
        self.inner.stream
    }
}

impl<S: Format, R: AsyncRead + Unpin> AsyncReader<S, R> {
    #[doc(hidden)]
    pub async fn new(keys: &S::Keys, context: &[u8], inner: R) -> io::Result<Self> {
        let mut inner = Inner::new(inner);
        let stage = poll_fn(|task| Stage::poll_new(keys, context, &mut Polled(&mut inner, task))).await?;
        Ok(Self { stage, inner, seek: None })
    }

    fn poll_unfinished_seek(&mut self, task: &mut Context<'_>) -> Poll<io::Result<u64>> {
        let Some(seek) = &self.seek else { return Poll::Ready(Ok(self.stage.position())) };
        let source = &mut Polled(&mut self.inner, task);
        let outcome = match ready!(self.stage.poll_chunks(source)) {
            Ok(fetching) => ready!((seek.poll)(fetching, source, seek.target)),
            Err(error) => Err(error),
        };
        self.seek = None;
        Poll::Ready(outcome)
    }

    /// Completes whatever must come before a read.
    fn poll_chunks(&mut self, task: &mut Context<'_>) -> Poll<io::Result<(&mut Fetching<S>, &mut Inner<R>)>> {
        ready!(self.poll_unfinished_seek(task))?;
        let fetching = ready!(self.stage.poll_chunks(&mut Polled(&mut self.inner, task)))?;
        Poll::Ready(Ok((fetching, &mut self.inner)))
    }
}

impl<S: Format, R: Unpin> Unpin for AsyncReader<S, R> {}

impl<S: Format, R: AsyncRead + Unpin> AsyncRead for AsyncReader<S, R> {
    fn poll_read(
        self: Pin<&mut Self>,
        task: &mut Context<'_>,
        output: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let (fetching, inner) = ready!(self.get_mut().poll_chunks(task))?;
        // A read gives one chunk at most, so initialising more would be wasted.
        let room = output.initialize_unfilled_to(output.remaining().min(CHUNK_LEN));
        let len = ready!(fetching.poll_read(&mut Polled(inner, task), room))?;
        output.advance(len);
        Poll::Ready(Ok(()))
    }
}

impl<S: Format, R: AsyncRead + Unpin> AsyncBufRead for AsyncReader<S, R> {
    fn poll_fill_buf(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<&[u8]>> {
        let (fetching, inner) = ready!(self.get_mut().poll_chunks(task))?;
        fetching.poll_fill_buf(&mut Polled(inner, task))
    }

    fn consume(self: Pin<&mut Self>, len: usize) {
        self.get_mut().stage.consume(len);
    }
}

impl<S: Format, R: AsyncRead + AsyncSeek + Unpin> AsyncSeek for AsyncReader<S, R> {
    fn start_seek(self: Pin<&mut Self>, target: SeekFrom) -> io::Result<()> {
        if self.seek.is_some() {
            return Err(io::Error::other("another seek is in progress: call poll_complete first"));
        }
        self.get_mut().seek = Some(UnfinishedSeek {
            target,
            poll: |fetching, source, target| fetching.poll_seek(source, target),
        });
        Ok(())
    }

    fn poll_complete(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<u64>> {
        self.get_mut().poll_unfinished_seek(task)
    }
}

impl<S: Format, R> fmt::Debug for AsyncReader<S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AsyncReader").finish_non_exhaustive()
    }
}

/// The inner reader, and whether it is between `start_seek` and the end of `poll_complete`.
pub(super) struct Inner<R> {
    pub stream: R,
    is_seeking: bool,
}

impl<R> Inner<R> {
    pub fn new(stream: R) -> Self {
        Self { stream, is_seeking: false }
    }
}

/// An inner stream, and the task that is polling it.
pub(super) struct Polled<'a, 'task, T>(pub &'a mut T, pub &'a mut Context<'task>);

impl<R: AsyncRead + Unpin> Source for Polled<'_, '_, Inner<R>> {
    fn poll_read(&mut self, buffer: &mut [u8]) -> Poll<io::Result<usize>> {
        let Self(inner, task) = self;
        let mut buffer = ReadBuf::new(buffer);
        Pin::new(&mut inner.stream).poll_read(task, &mut buffer).map_ok(|()| buffer.filled().len())
    }
}

impl<R: AsyncRead + AsyncSeek + Unpin> SeekableSource for Polled<'_, '_, Inner<R>> {
    fn poll_seek(&mut self, target: SeekFrom) -> Poll<io::Result<u64>> {
        let Self(inner, task) = self;
        let mut stream = Pin::new(&mut inner.stream);
        if !inner.is_seeking {
            // A cancelled read may have left the stream busy, and `start_seek` would then fail.
            ready!(stream.as_mut().poll_complete(task))?;
            stream.as_mut().start_seek(target)?;
        }
        let outcome = stream.poll_complete(task);
        inner.is_seeking = outcome.is_pending();
        outcome
    }
}

impl<W: AsyncWrite + Unpin> Sink for Polled<'_, '_, W> {
    fn poll_write(&mut self, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let Self(stream, task) = self;
        Pin::new(&mut **stream).poll_write(task, bytes)
    }

    fn poll_flush(&mut self) -> Poll<io::Result<()>> {
        let Self(stream, task) = self;
        Pin::new(&mut **stream).poll_flush(task)
    }

    /// Here a stall is `Pending`. `tokio`'s `File` takes a write at once, and if that fails, drops it and fails the next.
    fn has_lost_nothing(_: &io::Error) -> bool {
        false
    }
}
