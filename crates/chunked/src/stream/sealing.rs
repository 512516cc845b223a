//! Readers that give the sealed form of another, for whatever pulls its data, as an HTTP client does.

use super::{
    blocking::{Blocking, completed},
    buffer::ChunkBuffer,
    inner::{Source, poll_fill},
};
use crate::{CHUNK_LEN, Chunked, HEADER_LEN, Sealer, Suite, keys::boxed};
use aead::rand_core::TryCryptoRng;
use alloc::boxed::Box;
use core::{
    fmt,
    ops::Range,
    task::{Poll, ready},
};
use std::io::{self, Read};

/// The buffer holds either plaintext that is short of a chunk, or sealed bytes that the caller has yet to take.
struct Sealing<S: Suite> {
    sealer: Box<Sealer<S>>,
    buffer: ChunkBuffer,
    plaintext_len: usize,
    untaken: Range<usize>,
    is_last_chunk_sealed: bool,
}

impl<S: Suite> Sealing<S> {
    fn new(sealer: Box<Sealer<S>>) -> Self {
        let mut buffer = ChunkBuffer::new();
        buffer[..HEADER_LEN].copy_from_slice(sealer.header());
        Self { sealer, buffer, plaintext_len: 0, untaken: 0..HEADER_LEN, is_last_chunk_sealed: false }
    }

    /// Removes up to `most` sealed bytes. Only the source's own end makes a chunk short, and so the last.
    fn poll_take(&mut self, source: &mut impl Source, most: usize) -> Poll<io::Result<&[u8]>> {
        if self.untaken.is_empty() && !self.is_last_chunk_sealed && most > 0 {
            ready!(poll_fill(source, &mut self.buffer[..CHUNK_LEN], &mut self.plaintext_len))?;
            self.untaken = 0..self.sealer.seal_chunk_in(&mut self.buffer, self.plaintext_len)?;
            self.is_last_chunk_sealed = self.plaintext_len < CHUNK_LEN;
            self.plaintext_len = 0;
        }
        let taken = &self.buffer[self.untaken.clone()][..most.min(self.untaken.len())];
        self.untaken.start += taken.len();
        Poll::Ready(Ok(taken))
    }
}

/// Gives the sealed form of the inner reader, whose length is [`Chunked::sealed_len`] of the inner one's.
///
/// After an error from the inner reader, a read can be tried again. The last chunk comes only once that reader has ended.
pub struct SealingReader<S: Suite, R> {
    sealing: Sealing<S>,
    inner: Blocking<R>,
}

impl<S: Suite> Chunked<S> {
    /// Starts a message of all that `inner` gives, with a salt from the system.
    ///
    /// # Errors
    /// [`Error::NoRandomness`](crate::Error::NoRandomness).
    #[cfg(feature = "getrandom")]
    pub fn sealing_reader<R: Read>(&self, context: &[u8], inner: R) -> io::Result<SealingReader<S, R>> {
        Ok(SealingReader { sealing: Sealing::new(boxed(|| self.sealer(context))?), inner: Blocking(inner) })
    }

    /// The same with a salt from `rng`. A salt that repeats under one key and context repeats nonces.
    ///
    /// # Errors
    /// [`Error::NoRandomness`](crate::Error::NoRandomness).
    pub fn sealing_reader_with_rng<R: Read>(
        &self,
        context: &[u8],
        inner: R,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> io::Result<SealingReader<S, R>> {
        let sealing = Sealing::new(boxed(|| self.sealer_with_rng(context, rng))?);
        Ok(SealingReader { sealing, inner: Blocking(inner) })
    }
}

impl<S: Suite, R> SealingReader<S, R> {
    /// The inner reader.
    pub fn get_ref(&self) -> &R {
        &self.inner.0
    }
}

impl<S: Suite, R: Read> Read for SealingReader<S, R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        completed(self.sealing.poll_take(&mut self.inner, output.len()))?.read(output)
    }
}

impl<S: Suite, R> fmt::Debug for SealingReader<S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SealingReader").finish_non_exhaustive()
    }
}

#[cfg(feature = "tokio")]
pub use for_tokio::AsyncSealingReader;

#[cfg(feature = "tokio")]
mod for_tokio {
    use super::{
        super::asynchronous::{Inner, Polled},
        *,
    };
    use core::{pin::Pin, task::Context};
    use tokio::io::{AsyncRead, ReadBuf};

    /// [`SealingReader`] for `tokio`. A read can be cancelled.
    pub struct AsyncSealingReader<S: Suite, R> {
        sealing: Sealing<S>,
        inner: Inner<R>,
    }

    impl<S: Suite> Chunked<S> {
        /// As `sealing_reader`.
        ///
        /// # Errors
        /// [`Error::NoRandomness`](crate::Error::NoRandomness).
        #[cfg(feature = "getrandom")]
        pub fn async_sealing_reader<R: AsyncRead + Unpin>(
            &self,
            context: &[u8],
            inner: R,
        ) -> io::Result<AsyncSealingReader<S, R>> {
            let sealing = Sealing::new(boxed(|| self.sealer(context))?);
            Ok(AsyncSealingReader { sealing, inner: Inner::new(inner) })
        }

        /// As [`sealing_reader_with_rng`](Self::sealing_reader_with_rng).
        ///
        /// # Errors
        /// [`Error::NoRandomness`](crate::Error::NoRandomness).
        pub fn async_sealing_reader_with_rng<R: AsyncRead + Unpin>(
            &self,
            context: &[u8],
            inner: R,
            rng: &mut (impl TryCryptoRng + ?Sized),
        ) -> io::Result<AsyncSealingReader<S, R>> {
            let sealing = Sealing::new(boxed(|| self.sealer_with_rng(context, rng))?);
            Ok(AsyncSealingReader { sealing, inner: Inner::new(inner) })
        }
    }

    impl<S: Suite, R> AsyncSealingReader<S, R> {
        /// The inner reader.
        pub fn get_ref(&self) -> &R {
            &self.inner.stream
        }
    }

    impl<S: Suite, R: AsyncRead + Unpin> AsyncRead for AsyncSealingReader<S, R> {
        fn poll_read(
            self: Pin<&mut Self>,
            task: &mut Context<'_>,
            output: &mut ReadBuf<'_>,
        ) -> Poll<io::Result<()>> {
            let Self { sealing, inner } = self.get_mut();
            sealing
                .poll_take(&mut Polled(inner, task), output.remaining())
                .map_ok(|taken| output.put_slice(taken))
        }
    }

    impl<S: Suite, R> fmt::Debug for AsyncSealingReader<S, R> {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.debug_struct("AsyncSealingReader").finish_non_exhaustive()
        }
    }
}
