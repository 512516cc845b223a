//! The stream that a reader or a writer wraps, blocking or not.

use core::task::Poll;
use std::io::{self, ErrorKind, SeekFrom};

/// An inner stream's `read`.
pub(super) trait Source {
    fn poll_read(&mut self, buffer: &mut [u8]) -> Poll<io::Result<usize>>;
}

/// An inner stream's `seek`. After `Pending`, the next call has the same target.
pub(super) trait SeekableSource: Source {
    fn poll_seek(&mut self, target: SeekFrom) -> Poll<io::Result<u64>>;
}

/// An inner stream's `write` and `flush`.
pub(super) trait Sink {
    fn poll_write(&mut self, bytes: &[u8]) -> Poll<io::Result<usize>>;
    fn poll_flush(&mut self) -> Poll<io::Result<()>>;

    /// Whether the sink still has all that it took before this error. Some report a lost write at a later call.
    fn has_lost_nothing(error: &io::Error) -> bool;
}

/// Whether the error only says "not yet", as a socket does that is non-blocking or has a timeout.
pub(super) fn is_stall(error: &io::Error) -> bool {
    match error.kind() {
        ErrorKind::WouldBlock => true,
        // On Unix a socket's timeout is `WouldBlock`, and ETIMEDOUT is a dead connection or a write that NFS has lost.
        ErrorKind::TimedOut => !cfg!(unix) || error.raw_os_error().is_none(),
        _ => false,
    }
}

/// Repeats a call to the inner stream for as long as a signal interrupts it.
pub(super) fn uninterrupted<T>(mut call: impl FnMut() -> Poll<io::Result<T>>) -> Poll<io::Result<T>> {
    loop {
        match call() {
            Poll::Ready(Err(error)) if error.kind() == ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}
