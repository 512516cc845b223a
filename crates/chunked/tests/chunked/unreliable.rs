//! An inner stream that is short, interrupted, stalling, failing or pending at random, and ways to drive one.

use chunked::CHUNK_LEN;
use fastrand::Rng;
use std::{
    cell::Cell,
    io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write},
    pin::{Pin, pin},
    task::{Context, Poll, Waker, ready},
};
use tokio::io::{AsyncRead, AsyncSeek, AsyncWrite, ReadBuf};

/// The stall that a blocking call may give.
pub const STALL: ErrorKind = ErrorKind::TimedOut;
/// The error of a call that fails, or that follows a lost write.
pub const FAILURE: ErrorKind = ErrorKind::StorageFull;

pub struct Unreliable {
    pub stored: Cursor<Vec<u8>>,
    /// How much of that has been flushed. Like the standard output of older `tokio`s, shutting down does not flush.
    pub flushed: usize,
    pub is_shut_down: bool,
    /// Whether calls may give [`STALL`]. A test can change it while a reader or a writer holds the stream.
    pub may_stall: Cell<bool>,
    /// Whether they may give [`FAILURE`].
    pub may_fail: bool,
    /// How many have.
    pub failures: Cell<usize>,
    /// If it may take bytes and drop them, the error that the next call then gives.
    pub reports_loss_as: Option<ErrorKind>,
    /// The most bytes that it gives between two stalls.
    pub burst: usize,
    since_stall: usize,
    has_unreported_loss: bool,
    rng: Rng,
    seek: Option<SeekFrom>,
    is_reading: bool,
}

impl Unreliable {
    /// It is short, interrupted and pending, and gives no other error yet.
    pub fn new(stored: Vec<u8>, seed: u64) -> Self {
        Self {
            stored: Cursor::new(stored),
            flushed: 0,
            is_shut_down: false,
            may_stall: Cell::new(false),
            may_fail: false,
            failures: Cell::new(0),
            reports_loss_as: None,
            burst: usize::MAX,
            since_stall: 0,
            has_unreported_loss: false,
            rng: Rng::with_seed(seed),
            seek: None,
            is_reading: false,
        }
    }

    fn trouble(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.has_unreported_loss) {
            return Err(self.reports_loss_as.expect("it has lost a write").into());
        }
        match self.rng.u8(..16) {
            0 | 1 => Err(ErrorKind::Interrupted.into()),
            2 | 3 if self.may_stall.get() => Err(STALL.into()),
            4 if self.may_fail => {
                self.failures.update(|count| count + 1);
                Err(FAILURE.into())
            }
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
        if self.since_stall == self.burst {
            self.since_stall = 0;
            return Err(STALL.into());
        }
        let len = self.shorten(buffer.len()).min(self.burst - self.since_stall);
        self.stored.read(&mut buffer[..len]).inspect(|len| self.since_stall += len)
    }
}

impl Write for Unreliable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.trouble()?;
        let len = self.shorten(bytes.len());
        if self.reports_loss_as.is_some() && self.rng.u8(..8) == 0 {
            self.has_unreported_loss = true;
            return Ok(len);
        }
        self.stored.write(&bytes[..len])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.trouble()?;
        self.flushed = self.stored.get_ref().len();
        Ok(())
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
        assert!(!self.is_shut_down);
        self.poll_ready().map(|()| self.flush())
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.is_shut_down = true;
        self.poll_ready().map(Ok)
    }
}

/// Repeats a call that gives [`STALL`]. Any other error, `Interrupted` included, fails the test.
pub fn retry<T>(mut call: impl FnMut() -> io::Result<T>) -> T {
    loop {
        match call() {
            Ok(value) => return value,
            Err(error) => assert_eq!(error.kind(), STALL, "{error}"),
        }
    }
}

/// Polls a future so many times at most, and then drops it.
pub fn cancel_after<F: Future>(polls: usize, future: F) -> Option<F::Output> {
    let mut future = pin!(future);
    (0..polls).find_map(|_| match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    })
}

/// Also asserts that the future could move between threads.
pub fn complete<F: Future + Send>(future: F) -> F::Output {
    cancel_after(10_000, future).expect("it makes progress")
}
