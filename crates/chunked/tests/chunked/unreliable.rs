//! An inner stream that is short, interrupted, failing or pending at random.

use chunked::CHUNK_LEN;
use fastrand::Rng;
use std::{
    cell::Cell,
    io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write},
    pin::Pin,
    task::{Context, Poll, ready},
};
use tokio::io::{AsyncRead, AsyncSeek, AsyncWrite, ReadBuf};

/// The failure that a caller may try again after.
pub const FAILURE: ErrorKind = ErrorKind::TimedOut;

pub struct Unreliable {
    pub stored: Cursor<Vec<u8>>,
    pub is_shut_down: bool,
    /// Whether calls may give [`FAILURE`]. A test can change it while a reader or a writer holds the stream.
    pub may_fail: Cell<bool>,
    rng: Rng,
    seek: Option<SeekFrom>,
    is_reading: bool,
}

impl Unreliable {
    /// It is short and interrupted, and does not fail yet.
    pub fn new(stored: Vec<u8>, seed: u64) -> Self {
        Self {
            stored: Cursor::new(stored),
            is_shut_down: false,
            may_fail: Cell::new(false),
            rng: Rng::with_seed(seed),
            seek: None,
            is_reading: false,
        }
    }

    fn trouble(&mut self) -> io::Result<()> {
        match self.rng.u8(..8) {
            0 => Err(ErrorKind::Interrupted.into()),
            1 if self.may_fail.get() => Err(FAILURE.into()),
            _ => Ok(()),
        }
    }

    fn shorten(&mut self, len: usize) -> usize {
        len.min(1 + some_len(&mut self.rng))
    }

    fn poll_ready(&mut self) -> Poll<()> {
        if self.rng.bool() { Poll::Ready(()) } else { Poll::Pending }
    }
}

/// Tiny, near a chunk, or anything up to three.
pub fn some_len(rng: &mut Rng) -> usize {
    match rng.u8(..3) {
        0 => rng.usize(..40),
        1 => rng.usize(CHUNK_LEN - 1..=CHUNK_LEN + 1),
        _ => rng.usize(..3 * CHUNK_LEN),
    }
}

impl Read for Unreliable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        assert!(!buffer.is_empty(), "even a read of nothing may wait for a socket");
        self.trouble()?;
        let len = self.shorten(buffer.len());
        self.stored.read(&mut buffer[..len])
    }
}

impl Write for Unreliable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.trouble()?;
        let len = self.shorten(bytes.len());
        self.stored.write(&bytes[..len])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.trouble()
    }
}

impl Seek for Unreliable {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.trouble()?;
        self.stored.seek(target)
    }
}

impl AsyncRead for Unreliable {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        assert!(self.seek.is_none(), "a read came during a seek");
        self.is_reading = true;
        ready!(self.poll_ready());
        self.is_reading = false;
        let len = self.read(buffer.initialize_unfilled())?;
        buffer.advance(len);
        Poll::Ready(Ok(()))
    }
}

/// As strict as `tokio`'s `File`: a seek starts only when nothing else is under way.
impl AsyncSeek for Unreliable {
    fn start_seek(mut self: Pin<&mut Self>, target: SeekFrom) -> io::Result<()> {
        assert!(!self.is_reading && self.seek.is_none(), "another operation is under way");
        self.seek = Some(target);
        Ok(())
    }

    fn poll_complete(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<u64>> {
        ready!(self.poll_ready());
        self.is_reading = false;
        Poll::Ready(match self.seek.take() {
            Some(target) => self.seek(target),
            None => Ok(self.stored.position()),
        })
    }
}

impl AsyncWrite for Unreliable {
    fn poll_write(mut self: Pin<&mut Self>, _: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        assert!(!self.is_shut_down);
        self.poll_ready().map(|()| self.write(bytes))
    }

    fn poll_flush(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.poll_ready().map(|()| self.flush())
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        ready!(self.as_mut().poll_flush(task))?;
        self.is_shut_down = true;
        Poll::Ready(Ok(()))
    }
}

/// Repeats a call that gives [`FAILURE`]. Any other error, `Interrupted` included, fails the test.
pub fn retry<T>(mut call: impl FnMut() -> io::Result<T>) -> T {
    loop {
        match call() {
            Ok(value) => return value,
            Err(error) => assert_eq!(error.kind(), FAILURE, "{error}"),
        }
    }
}
