//! Moving bytes in large pieces, since a system call for each chunk would cost about as much as the cipher.

use std::{
    io::{self, Read},
    ops::Range,
};
use zeroize::Zeroizing;

/// It still stays in a core's cache.
pub const BUFFER_LEN: usize = 128 << 10;

/// Starts on a page. A large `Vec` starts 16 bytes into one, and AMD's Zen 3 takes five times as long to copy a file's
/// pages there.
#[repr(align(4096))]
struct Pages(Zeroizing<[u8; BUFFER_LEN]>);

/// Reads ahead, as `BufReader` does, but into whole pages that it wipes on drop.
pub struct Buffered<R> {
    input: R,
    pages: Box<Pages>,
    unread: Range<usize>,
    /// What stopped the last filling early: the end of the input, or an error. It follows the bytes before it.
    stop: Option<io::Result<()>>,
}

impl<R: Read> Buffered<R> {
    pub fn new(input: R) -> Self {
        Self { input, pages: Box::new(Pages(Zeroizing::new([0; BUFFER_LEN]))), unread: 0..0, stop: None }
    }

    /// The next bytes, up to `most`. There are none only at the end of the input.
    pub fn next(&mut self, most: usize) -> io::Result<&[u8]> {
        if self.unread.is_empty() && self.stop.is_none() {
            self.fill();
        }
        if self.unread.is_empty() {
            self.stop.take().transpose()?;
        }
        let start = self.unread.start;
        self.unread.start += most.min(self.unread.len());
        Ok(&self.pages.0[start..self.unread.start])
    }

    fn fill(&mut self) {
        self.unread = 0..0;
        while self.unread.end < BUFFER_LEN && self.stop.is_none() {
            match self.input.read(&mut self.pages.0[self.unread.end..]) {
                Ok(0) => self.stop = Some(Ok(())),
                Ok(len) => self.unread.end += len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.stop = Some(Err(error)),
            }
        }
    }
}

impl<R: Read> Read for Buffered<R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        self.next(output.len())?.read(output)
    }
}
