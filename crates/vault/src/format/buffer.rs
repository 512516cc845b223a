//! Moving bytes in large pieces, since a system call for each chunk would cost about as much as the cipher.

use super::error::Error;
use std::{
    io::{self, Read},
    mem,
    ops::Range,
};
use zeroize::Zeroizing;

/// It still stays in a core's cache.
pub const BUFFER_LEN: usize = 128 << 10;

/// Replaces `buffer`'s contents with the next `len` bytes, or with fewer if the input ends first.
pub fn read_up_to(input: impl Read, len: usize, buffer: &mut Vec<u8>) -> Result<(), Error> {
    buffer.clear();
    input.take(len as u64).read_to_end(buffer).map_err(Error::Read)?;
    Ok(())
}

/// Not a failure: the next read will wait, so now is the time to pass on what has come.
#[derive(Debug, thiserror::Error)]
#[error("the input is idle")]
pub struct Idle;

impl Idle {
    pub fn is(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|cause| cause.is::<Self>())
    }
}

impl From<Idle> for io::Error {
    fn from(idle: Idle) -> Self {
        Self::new(io::ErrorKind::WouldBlock, idle)
    }
}

/// Starts on a page. A large `Vec` starts 16 bytes into one, and AMD's Zen 3 takes five times as long to copy a file's
/// pages there.
#[repr(align(4096))]
struct Pages(Zeroizing<[u8; BUFFER_LEN]>);

/// One piece of an input, which is wiped on drop.
pub struct Buffer {
    pages: Box<Pages>,
    unread: Range<usize>,
    /// What stopped the filling early: the end of the input, or an error. It follows the bytes before it.
    stop: Option<io::Result<()>>,
}

impl Buffer {
    pub fn new() -> Self {
        Self { pages: Box::new(Pages(Zeroizing::new([0; BUFFER_LEN]))), unread: 0..0, stop: None }
    }

    /// Reads until it holds `least` bytes or more, or the input stops.
    pub fn fill(&mut self, mut input: impl Read, least: usize) {
        self.unread = 0..0;
        while self.unread.end < least && !self.is_last() {
            match input.read(&mut self.pages.0[self.unread.end..]) {
                Ok(0) => self.stop = Some(Ok(())),
                Ok(len) => self.unread.end += len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.stop = Some(Err(error)),
            }
        }
    }

    pub fn is_last(&self) -> bool {
        self.stop.is_some()
    }

    pub fn needs_filling(&self) -> bool {
        self.unread.is_empty() && !self.is_last()
    }

    /// The next bytes, up to `most`. Once the last have been taken, it gives the error, or else no bytes.
    pub fn take(&mut self, most: usize) -> io::Result<&[u8]> {
        if self.unread.is_empty()
            && let Some(Err(error)) = &mut self.stop
        {
            if Idle::is(error) {
                self.stop = None;
                return Err(Idle.into());
            }
            // Something must stay, or a second call would pass for the end.
            return Err(mem::replace(error, error.kind().into()));
        }
        let start = self.unread.start;
        self.unread.start += most.min(self.unread.len());
        Ok(&self.pages.0[start..self.unread.start])
    }
}
