//! Readers that give the sealed form of another, for whatever pulls its data, as an HTTP client does.

use super::{
    blocking::{Blocking, completed},
    format::Format,
    inner::{Source, uninterrupted},
};
use crate::{Chunked, Suite, machine::writing::Writing, root_key};
use aead::rand_core::TryCryptoRng;
use core::{
    fmt,
    task::{Poll, ready},
};
use std::io::{self, Read};

/// Removes up to `most` sealed bytes. Only the source's own end makes a chunk short, and so the last.
fn poll_take<'a, F: Format>(
    writing: &'a mut Writing<F::Key>,
    source: &mut impl Source,
    most: usize,
) -> Poll<io::Result<&'a [u8]>> {
    while most > 0 && writing.unsent().is_empty() && !writing.is_finished() {
        let room = writing.room().map_err(F::io_error)?;
        match ready!(uninterrupted(|| source.poll_read(room)))? {
            0 => writing.finish(),
            len => writing.accept_from_room(len),
        }
        .map_err(F::io_error)?;
    }
    Poll::Ready(Ok(writing.take(most)))
}

/// Gives the sealed form of the inner reader, whose length is [`Chunked::sealed_len`] of the inner one's.
///
/// After an error from the inner reader, a read can be tried again. The last chunk comes only once that reader has ended.
pub struct SealingReader<S: Format, R> {
    writing: Writing<S::Key>,
    inner: Blocking<R>,
}

impl<S: Suite> Chunked<S> {
    /// Starts a message of all that `inner` gives, with a salt from the system.
    ///
    /// # Errors
    /// Those of [`sealer_with_rng`](Self::sealer_with_rng).
    #[cfg(feature = "getrandom")]
    pub fn sealing_reader<R: Read>(&self, context: &[u8], inner: R) -> io::Result<SealingReader<S, R>> {
        Ok(SealingReader::new(self.writing(context, &root_key::new_salt()?)?, inner))
    }

    /// The same with a salt from `rng`. A salt that repeats under one key and context repeats nonces.
    ///
    /// # Errors
    /// Those of [`sealer_with_rng`](Self::sealer_with_rng).
    pub fn sealing_reader_with_rng<R: Read>(
        &self,
        context: &[u8],
        inner: R,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> io::Result<SealingReader<S, R>> {
        Ok(SealingReader::new(self.writing(context, &root_key::salt_from(rng)?)?, inner))
    }
}

impl<S: Format, R> SealingReader<S, R> {
    #[doc(hidden)]
    pub fn new(writing: Writing<S::Key>, inner: R) -> Self {
        Self { writing, inner: Blocking(inner) }
    }

    /// The inner reader.
    pub fn get_ref(&self) -> &R {
        &self.inner.0
    }
}

impl<S: Format, R: Read> Read for SealingReader<S, R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        completed(poll_take::<S>(&mut self.writing, &mut self.inner, output.len()))?.read(output)
    }
}

impl<S: Format, R> fmt::Debug for SealingReader<S, R> {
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
    pub struct AsyncSealingReader<S: Format, R> {
        writing: Writing<S::Key>,
        inner: Inner<R>,
    }

    impl<S: Suite> Chunked<S> {
        /// As `sealing_reader`.
        ///
        /// # Errors
        /// Those of [`sealer_with_rng`](Self::sealer_with_rng).
        #[cfg(feature = "getrandom")]
        pub fn async_sealing_reader<R: AsyncRead + Unpin>(
            &self,
            context: &[u8],
            inner: R,
        ) -> io::Result<AsyncSealingReader<S, R>> {
            Ok(AsyncSealingReader::new(self.writing(context, &root_key::new_salt()?)?, inner))
        }

        /// As [`sealing_reader_with_rng`](Self::sealing_reader_with_rng).
        ///
        /// # Errors
        /// Those of [`sealer_with_rng`](Self::sealer_with_rng).
        pub fn async_sealing_reader_with_rng<R: AsyncRead + Unpin>(
            &self,
            context: &[u8],
            inner: R,
            rng: &mut (impl TryCryptoRng + ?Sized),
        ) -> io::Result<AsyncSealingReader<S, R>> {
            Ok(AsyncSealingReader::new(self.writing(context, &root_key::salt_from(rng)?)?, inner))
        }
    }

    impl<S: Format, R> AsyncSealingReader<S, R> {
        #[doc(hidden)]
        pub fn new(writing: Writing<S::Key>, inner: R) -> Self {
            Self { writing, inner: Inner::new(inner) }
        }

        /// The inner reader.
        pub fn get_ref(&self) -> &R {
            &self.inner.stream
        }
    }

    impl<S: Format, R: AsyncRead + Unpin> AsyncRead for AsyncSealingReader<S, R> {
        fn poll_read(
            self: Pin<&mut Self>,
            task: &mut Context<'_>,
            output: &mut ReadBuf<'_>,
        ) -> Poll<io::Result<()>> {
            let Self { writing, inner } = self.get_mut();
            poll_take::<S>(writing, &mut Polled(inner, task), output.remaining())
                .map_ok(|taken| output.put_slice(taken))
        }
    }

    impl<S: Format, R> fmt::Debug for AsyncSealingReader<S, R> {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.debug_struct("AsyncSealingReader").finish_non_exhaustive()
        }
    }
}
