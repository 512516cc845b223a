//! Readers and writers.
//!
//! [`reading`] and [`writing`] hold the logic, as state machines that can stop at any call to the inner stream and
//! carry on later. [`blocking`] and `asynchronous` only fit them to `std`'s traits and to `tokio`'s.

#[cfg(feature = "tokio")]
pub mod asynchronous;
pub mod blocking;
mod reading;
mod writing;

use crate::{CHUNK_LEN, suite::MAX_TAG_LEN};
use alloc::boxed::Box;
use core::task::Poll;
use mode::Secret;
use std::io::{self, SeekFrom};

/// An inner stream's `read`, blocking or not.
trait Source {
    fn poll_read(&mut self, buffer: &mut [u8]) -> Poll<io::Result<usize>>;
}

/// An inner stream's `seek`. After `Pending`, the next call has the same target.
trait SeekableSource: Source {
    fn poll_seek(&mut self, target: SeekFrom) -> Poll<io::Result<u64>>;
}

/// An inner stream's `write` and `flush`.
trait Sink {
    fn poll_write(&mut self, bytes: &[u8]) -> Poll<io::Result<usize>>;
    fn poll_flush(&mut self) -> Poll<io::Result<()>>;
}

/// Repeats a call to the inner stream for as long as a signal interrupts it.
fn uninterrupted<T>(mut call: impl FnMut() -> Poll<io::Result<T>>) -> Poll<io::Result<T>> {
    loop {
        match call() {
            Poll::Ready(Err(error)) if error.kind() == io::ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}

/// Room for one sealed chunk. It starts on a cache line, so that no vector load straddles two.
#[repr(align(64))]
struct ChunkBuffer {
    bytes: Secret<[u8; CHUNK_LEN + MAX_TAG_LEN]>,
}

impl ChunkBuffer {
    /// On the heap, so that moving a reader or a writer leaves no plaintext behind.
    fn new() -> Box<Self> {
        Box::new(Self { bytes: Secret::new([0; CHUNK_LEN + MAX_TAG_LEN]) })
    }
}
