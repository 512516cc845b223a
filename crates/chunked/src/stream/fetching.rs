//! Meeting the reading machine's needs from a source, for both readers.

use super::{
    format::Format,
    inner::{SeekableSource, Source, uninterrupted},
};
use crate::{
    CHUNK_LEN, Error,
    machine::reading::{Need, Reading},
    message_key::ChunkCipher,
};
use alloc::boxed::Box;
use core::{
    ops::Range,
    task::{Poll, ready},
};
use std::io::{self, SeekFrom};

/// A position past the end of every message. Turning there verifies the last chunk.
const BEYOND_THE_END: u64 = u64::MAX;

pub(super) struct Fetching<F: Format> {
    reading: Reading<Box<F::Key>>,
    /// The caller's position in the message. Like a file's, it may be past the end.
    position: u64,
    /// Where the source is, counted from the start of the header. A seek that fails leaves that unknown.
    offset: Option<u64>,
    /// Where the header starts in the source. The first seek finds it.
    origin: Option<u64>,
    /// Why the seek from the end that is under way will fail, once it has put the source back.
    refused_end: Option<Error>,
}

impl<F: Format> Fetching<F> {
    /// The source is just past the header.
    pub fn new(key: Box<F::Key>) -> Self {
        let offset = Some(key.layout().header_len as u64);
        Self { reading: Reading::new(key), position: 0, offset, origin: None, refused_end: None }
    }

    pub fn key(&self) -> &F::Key {
        self.reading.key()
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn poll_read(&mut self, source: &mut impl Source, output: &mut [u8]) -> Poll<io::Result<usize>> {
        if output.is_empty() {
            return Poll::Ready(Ok(0));
        }
        let len = loop {
            if self.reading.open_directly(self.position, None, output).map_err(F::io_error)? {
                break CHUNK_LEN;
            }
            match self.reading.turn_to(self.position).map_err(F::io_error)? {
                Some(need) => ready!(self.poll_read_on(source, need))?,
                None => break self.reading.copy(self.position, output),
            }
        };
        self.position += len as u64;
        Poll::Ready(Ok(len))
    }

    /// The verified bytes from the position to the end of its chunk. There are none only at the verified end.
    pub fn poll_fill_buf(&mut self, source: &mut impl Source) -> Poll<io::Result<&[u8]>> {
        while let Some(need) = self.reading.turn_to(self.position).map_err(F::io_error)? {
            ready!(self.poll_read_on(source, need))?;
        }
        Poll::Ready(Ok(self.reading.available(self.position)))
    }

    pub fn consume(&mut self, len: usize) {
        self.position += len.min(self.reading.available(self.position).len()) as u64;
    }

    /// See [`Reading::look_past`].
    pub fn poll_look_past(&mut self, source: &mut impl Source) -> Poll<io::Result<()>> {
        while let Some(need) = self.reading.look_past(self.position).map_err(F::io_error)? {
            ready!(self.poll_read_on(source, need))?;
        }
        Poll::Ready(Ok(()))
    }

    /// Meets a need without seeking. A seek that has succeeded leaves no other kind.
    fn poll_read_on(&mut self, source: &mut impl Source, need: Need) -> Poll<io::Result<()>> {
        let needed = match need {
            Need::Bytes(needed) if self.offset == Some(needed.start) => needed,
            _ => {
                return Poll::Ready(Err(io::Error::other(
                    "the position is unknown after a failed seek: seek again",
                )));
            }
        };
        self.poll_receive(source, needed)
    }

    fn poll_receive(&mut self, source: &mut impl Source, needed: Range<u64>) -> Poll<io::Result<()>> {
        let len = ready!(uninterrupted(|| source.poll_read(self.reading.room(&needed))))?;
        self.reading.receive(len);
        self.offset = Some(needed.start + len as u64);
        Poll::Ready(Ok(()))
    }
}

/// Seeking. Each step records its result, so a call after `Pending` passes over the steps that are done.
impl<F: Format> Fetching<F> {
    pub fn poll_seek(&mut self, source: &mut impl SeekableSource, target: SeekFrom) -> Poll<io::Result<u64>> {
        let outcome = ready!(self.poll_find(source, target));
        self.refused_end = None;
        self.position = outcome?;
        Poll::Ready(Ok(self.position))
    }

    fn poll_find(&mut self, source: &mut impl SeekableSource, target: SeekFrom) -> Poll<io::Result<u64>> {
        let offset_from = |base: u64, offset: i64| {
            base.checked_add_signed(offset).ok_or_else(|| {
                io::Error::new(io::ErrorKind::InvalidInput, "a seek to a negative or overflowing position")
            })
        };
        let position = match target {
            SeekFrom::Start(position) => Ok(position),
            SeekFrom::Current(offset) => offset_from(self.position, offset),
            SeekFrom::End(offset) => match ready!(self.poll_message_len(source))? {
                Ok(message_len) => offset_from(message_len, offset),
                Err(error) => Err(F::io_error(error)),
            },
        };
        // A target that is refused leaves the position as it was, though finding the end has moved the source.
        ready!(self.poll_prepare_for(source, *position.as_ref().unwrap_or(&self.position)))?;
        Poll::Ready(position)
    }

    /// The outer error is the source's, and the inner one is the last chunk's.
    fn poll_message_len(&mut self, source: &mut impl SeekableSource) -> Poll<io::Result<Result<u64, Error>>> {
        self.reading.forget_refusal();
        Poll::Ready(Ok(loop {
            if let Some(error) = self.refused_end {
                break Err(error);
            }
            match self.reading.turn_to(BEYOND_THE_END) {
                Ok(None) => break Ok(self.reading.message_len().expect("the end has been verified")),
                Ok(Some(Need::StoredLen)) => ready!(self.poll_measure(source))?,
                Ok(Some(Need::Bytes(needed))) => {
                    ready!(self.poll_move(source, needed.start))?;
                    ready!(self.poll_receive(source, needed))?;
                }
                Err(error) => self.refused_end = Some(error),
            }
        }))
    }

    /// Puts the source where reading on gives the chunk that holds `position`, or the last if that comes first.
    fn poll_prepare_for(&mut self, source: &mut impl SeekableSource, position: u64) -> Poll<io::Result<()>> {
        loop {
            self.reading.forget_refusal();
            match self.reading.turn_to(position) {
                Ok(Some(Need::StoredLen)) => ready!(self.poll_measure(source))?,
                Ok(_) => return self.poll_move(source, self.reading.next_offset()),
                // It is the next read's to report, once that has fetched the chunk again.
                Err(_) => {}
            }
        }
    }

    fn poll_measure(&mut self, source: &mut impl SeekableSource) -> Poll<io::Result<()>> {
        let stored_len = ready!(self.poll_seek_source(source, |_| SeekFrom::End(0)))?;
        self.reading.set_stored_len(stored_len);
        Poll::Ready(Ok(()))
    }

    fn poll_move(&mut self, source: &mut impl SeekableSource, offset: u64) -> Poll<io::Result<()>> {
        if self.offset != Some(offset) {
            ready!(self.poll_seek_source(source, |origin| SeekFrom::Start(origin.saturating_add(offset))))?;
            self.offset = Some(offset);
        }
        Poll::Ready(Ok(()))
    }

    /// Seeks to the target that follows from the origin, and returns the offset that it has reached.
    fn poll_seek_source(
        &mut self,
        source: &mut impl SeekableSource,
        target: impl Fn(u64) -> SeekFrom,
    ) -> Poll<io::Result<u64>> {
        let origin = match self.origin {
            Some(origin) => origin,
            None => {
                let here = ready!(uninterrupted(|| source.poll_seek(SeekFrom::Current(0))))?;
                let origin = self.offset.and_then(|offset| here.checked_sub(offset));
                *self
                    .origin
                    .insert(origin.ok_or_else(|| io::Error::other("the source misreports its position"))?)
            }
        };
        self.offset = None;
        uninterrupted(|| source.poll_seek(target(origin))).map_ok(|here| here.saturating_sub(origin))
    }
}
