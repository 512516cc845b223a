//! `chunked`'s streams for `tokio::io`, under any key and scheme.

use crate::{Keys, Scheme, file_key::AnyScheme, streams::accessors};
use std::{
    io::{self, SeekFrom},
    pin::Pin,
    task::{Context, Poll},
};
use tokio::io::{AsyncBufRead, AsyncRead, AsyncSeek, ReadBuf};

/// [`Writer`](crate::Writer) for `tokio`. **Call `shutdown`**, which ends the file. See [`chunked::AsyncWriter`].
pub type AsyncWriter<W> = chunked::AsyncWriter<AnyScheme, W>;

/// [`SealingReader`](crate::SealingReader) for `tokio`. See [`chunked::AsyncSealingReader`].
pub type AsyncSealingReader<R> = chunked::AsyncSealingReader<AnyScheme, R>;

/// Files, for `tokio`. Put an inner stream that is not `Unpin` in `Box::pin`.
impl Keys {
    /// As [`writer`](Self::writer). The header goes out with the first write or flush.
    ///
    /// # Errors
    /// Those of [`sealing_reader`](Self::sealing_reader).
    #[cfg(feature = "getrandom")]
    pub fn async_writer<W: tokio::io::AsyncWrite + Unpin>(
        &self,
        scheme: Scheme,
        context: &[u8],
        inner: W,
    ) -> io::Result<AsyncWriter<W>> {
        Ok(AsyncWriter::new(self.writing(crate::form::Form::Message, scheme, context)?, inner))
    }

    /// As [`sealing_reader`](Self::sealing_reader).
    ///
    /// # Errors
    /// The same.
    #[cfg(feature = "getrandom")]
    pub fn async_sealing_reader<R: AsyncRead + Unpin>(
        &self,
        scheme: Scheme,
        context: &[u8],
        inner: R,
    ) -> io::Result<AsyncSealingReader<R>> {
        Ok(AsyncSealingReader::new(self.writing(crate::form::Form::Message, scheme, context)?, inner))
    }

    /// As [`reader`](Self::reader). It waits only for the header's first bytes, so dropping it loses none.
    ///
    /// # Errors
    /// The same.
    pub async fn async_reader<R: AsyncRead + Unpin>(
        &self,
        context: &[u8],
        inner: R,
    ) -> io::Result<AsyncReader<R>> {
        chunked::AsyncReader::new(self, context, inner).await.map(AsyncReader)
    }
}

/// [`Reader`](crate::Reader) for `tokio`. It keeps the rules of [`chunked::AsyncReader`].
pub struct AsyncReader<R>(chunked::AsyncReader<AnyScheme, R>);

accessors!(AsyncReader);

impl<R: Unpin> AsyncReader<R> {
    fn pinned(self: Pin<&mut Self>) -> Pin<&mut chunked::AsyncReader<AnyScheme, R>> {
        Pin::new(&mut self.get_mut().0)
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for AsyncReader<R> {
    fn poll_read(
        self: Pin<&mut Self>,
        task: &mut Context<'_>,
        output: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.pinned().poll_read(task, output)
    }
}

impl<R: AsyncRead + Unpin> AsyncBufRead for AsyncReader<R> {
    fn poll_fill_buf(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<&[u8]>> {
        self.pinned().poll_fill_buf(task)
    }

    fn consume(self: Pin<&mut Self>, len: usize) {
        self.pinned().consume(len);
    }
}

impl<R: AsyncRead + AsyncSeek + Unpin> AsyncSeek for AsyncReader<R> {
    fn start_seek(self: Pin<&mut Self>, target: SeekFrom) -> io::Result<()> {
        self.pinned().start_seek(target)
    }

    fn poll_complete(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<u64>> {
        self.pinned().poll_complete(task)
    }
}
