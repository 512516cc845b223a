//! Jobs that write and read a whole stream.

use crate::job::{Job, job};
use std::{
    hint::black_box,
    io::{self, Read, Write},
    iter,
};

/// The bytes in a stream, which is written in one call.
pub const STREAM_LEN: usize = 1 << 20;
const READ_LEN: usize = 64 << 10;

/// One job for each direction.
pub struct Pair {
    /// Sealing.
    pub seal: Job,
    /// Opening.
    pub open: Job,
}

/// Discards what it is given, though the optimiser cannot tell.
pub struct Discard;

impl Write for Discard {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(black_box(bytes).len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `seal` writes a whole message to its output, and `open` gives a reader of one.
pub fn stream<R: Read>(
    seal: impl Fn(&[u8], &mut dyn Write) + 'static,
    open: impl Fn(&'static [u8]) -> R + 'static,
) -> Pair {
    let message = vec![7; STREAM_LEN];
    let mut sealed = Vec::new();
    seal(&message, &mut sealed);
    let sealed = &*sealed.leak();
    let mut piece = vec![0; READ_LEN];
    Pair {
        seal: job(move || seal(&message, &mut Discard)),
        open: job(move || {
            let mut reader = open(sealed);
            let pieces = iter::repeat_with(|| reader.read(black_box(&mut piece)).unwrap());
            assert_eq!(pieces.take_while(|&len| len > 0).sum::<usize>(), STREAM_LEN);
        }),
    }
}
