//! What both readers do: C2SP, "Implementation notes".

use super::{
    buffer::ChunkBuffer,
    inner::{SeekableSource, Source, poll_fill, uninterrupted},
};
use crate::{
    CHUNK_LEN, Chunked, Error, HEADER_LEN, Opener, Suite,
    layout::{chunk_at, chunk_start},
};
use alloc::boxed::Box;
use core::task::{Poll, ready};
use std::io::{self, SeekFrom};

/// A position past the end of every message. Reading there verifies the last chunk.
const BEYOND_THE_END: u64 = u64::MAX;

/// What the buffer holds of the current chunk.
#[derive(Clone, Copy)]
enum Held {
    /// The first `len` of its sealed bytes.
    Sealed { len: usize },
    /// All `len` bytes of its plaintext.
    Verified { len: usize },
    /// Nothing: it was refused. The error stays until a seek, so that reading on cannot skip the chunk.
    Refused(Error),
    /// Nothing: the source has been moved, and is not at the start of a chunk.
    Lost,
}

pub(super) struct Reading<S: Suite> {
    opener: Box<Opener<S>>,
    buffer: ChunkBuffer,
    /// The caller's position in the message. Like a file's, it may be past the end.
    position: u64,
    /// The current chunk.
    index: u64,
    held: Held,
    /// Whether a seek has left the caller's position, and has yet to complete.
    is_mid_seek: bool,
    /// The sealed bytes taken from the source, which places the message in it until `source_start` is known.
    taken: u64,
    /// Where the message starts in the source. The first seek finds it.
    source_start: Option<u64>,
    /// Where the source ends. It is not trusted: it only picks the chunk that must prove to be the last.
    source_end: Option<u64>,
    /// What the last chunk showed, once a seek from the end has opened it.
    message_len: Option<Result<u64, Error>>,
}

impl<S: Suite> Reading<S> {
    /// The source is just past the header.
    pub fn new(opener: Box<Opener<S>>) -> Self {
        Self {
            opener,
            buffer: ChunkBuffer::new(),
            position: 0,
            index: 0,
            held: Held::Sealed { len: 0 },
            is_mid_seek: false,
            taken: HEADER_LEN as u64,
            source_start: None,
            source_end: None,
            message_len: None,
        }
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn poll_read(&mut self, source: &mut impl Source, output: &mut [u8]) -> Poll<io::Result<usize>> {
        if output.is_empty() {
            return Poll::Ready(Ok(0));
        }
        self.check_position()?;
        self.leave_chunk_before(self.position);
        if output.len() >= CHUNK_LEN && self.position == chunk_start(self.index) {
            ready!(self.poll_receive(source))?;
            if let Held::Sealed { len } = self.held
                && len == Chunked::<S>::SEALED_CHUNK_LEN
            {
                return Poll::Ready(self.open_whole_chunk_into(output));
            }
            // The source has ended, and must not be asked again: a terminal, for one, would wait for more.
            self.open_in_place();
        }
        let available = ready!(self.poll_fill_buf(source))?;
        let len = available.len().min(output.len());
        output[..len].copy_from_slice(&available[..len]);
        self.consume(len);
        Poll::Ready(Ok(len))
    }

    /// The verified bytes from the position to the end of its chunk. There are none only at the verified end.
    pub fn poll_fill_buf(&mut self, source: &mut impl Source) -> Poll<io::Result<&[u8]>> {
        self.check_position()?;
        ready!(self.poll_open_at(source, self.position))?;
        Poll::Ready(match self.held {
            Held::Refused(error) => Err(error.into()),
            _ => Ok(self.available()),
        })
    }

    pub fn consume(&mut self, len: usize) {
        self.position += len.min(self.available().len()) as u64;
    }

    fn check_position(&self) -> io::Result<()> {
        if self.is_mid_seek {
            return Err(io::Error::other("the position is unknown after a failed seek: seek again"));
        }
        Ok(())
    }

    fn available(&self) -> &[u8] {
        let Held::Verified { len } = self.held else { return &[] };
        let Some(offset) = self.position.checked_sub(chunk_start(self.index)) else { return &[] };
        &self.buffer[offset.min(len as u64) as usize..len]
    }

    /// Reads on to the chunk that holds `position`, or to the last if that comes first, and verifies or refuses it.
    fn poll_open_at(&mut self, source: &mut impl Source, position: u64) -> Poll<io::Result<()>> {
        loop {
            self.leave_chunk_before(position);
            if !matches!(self.held, Held::Sealed { .. }) {
                return Poll::Ready(Ok(()));
            }
            ready!(self.poll_receive(source))?;
            self.open_in_place();
        }
    }

    /// Moves on from a verified chunk that is not the last, if `position` is past it.
    fn leave_chunk_before(&mut self, position: u64) {
        if matches!(self.held, Held::Verified { len: CHUNK_LEN }) && chunk_at(position) > self.index {
            self.begin_chunk(self.index + 1);
        }
    }

    fn begin_chunk(&mut self, index: u64) {
        self.index = index;
        self.held = Held::Sealed { len: 0 };
    }

    /// Reads whatever is missing of the current chunk.
    fn poll_receive(&mut self, source: &mut impl Source) -> Poll<io::Result<()>> {
        let Held::Sealed { len } = &mut self.held else { return Poll::Ready(Ok(())) };
        let len_before = *len;
        let outcome = poll_fill(source, &mut self.buffer[..Chunked::<S>::SEALED_CHUNK_LEN], len);
        self.taken += (*len - len_before) as u64;
        outcome
    }

    fn open_in_place(&mut self) {
        let Held::Sealed { len } = self.held else { return };
        self.held = match self.opener.open_chunk(self.index, &mut self.buffer[..len]) {
            Ok(chunk) => Held::Verified { len: chunk.len() },
            Err(error) => Held::Refused(error),
        };
    }

    /// Opening straight into the caller's buffer saves a copy.
    fn open_whole_chunk_into(&mut self, output: &mut [u8]) -> io::Result<usize> {
        let sealed = &self.buffer[..Chunked::<S>::SEALED_CHUNK_LEN];
        let len = self
            .opener
            .open_chunk_into(self.index, sealed, output)
            .inspect_err(|&error| self.held = Held::Refused(error))?;
        self.position += len as u64;
        self.begin_chunk(self.index + 1);
        Ok(len)
    }
}

/// Seeking. Each step records its result, so a call after `Pending` passes over the steps that are done.
impl<S: Suite> Reading<S> {
    pub fn poll_seek(&mut self, source: &mut impl SeekableSource, target: SeekFrom) -> Poll<io::Result<u64>> {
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
                Err(error) => Err(error.into()),
            },
        };
        // A target that is refused leaves the position as it was, though finding the end has moved the source.
        ready!(self.poll_move_towards(source, *position.as_ref().unwrap_or(&self.position)))?;
        self.is_mid_seek = false;
        if let Some(Err(_)) = self.message_len {
            // The rest of the message may yet arrive, so the next seek looks for the end again.
            (self.message_len, self.source_end) = (None, None);
        }
        self.position = position?;
        Poll::Ready(Ok(self.position))
    }

    /// The outer error is the source's, and the inner one is the last chunk's.
    fn poll_message_len(&mut self, source: &mut impl SeekableSource) -> Poll<io::Result<Result<u64, Error>>> {
        if let Some(message_len) = self.message_len {
            return Poll::Ready(Ok(message_len));
        }
        ready!(self.poll_move_towards(source, BEYOND_THE_END))?;
        self.is_mid_seek = true;
        ready!(self.poll_open_at(source, BEYOND_THE_END))?;
        let message_len = match self.held {
            Held::Verified { len } => Ok(chunk_start(self.index) + len as u64),
            Held::Refused(error) => Err(error),
            Held::Sealed { .. } | Held::Lost => unreachable!("the chunk was reached and opened"),
        };
        Poll::Ready(Ok(*self.message_len.insert(message_len)))
    }

    /// Puts the source where reading on gives the chunk that holds `position`, or the last if that comes first.
    fn poll_move_towards(&mut self, source: &mut impl SeekableSource, position: u64) -> Poll<io::Result<()>> {
        if self.reads_on_to(chunk_at(position)) {
            return Poll::Ready(Ok(()));
        }
        let source_start = match self.source_start {
            Some(start) => start,
            None => {
                let here = ready!(uninterrupted(|| source.poll_seek(SeekFrom::Current(0))))?;
                let start = here.checked_sub(self.taken);
                *self
                    .source_start
                    .insert(start.ok_or_else(|| io::Error::other("the source misreports its position"))?)
            }
        };
        let source_end = match self.source_end {
            Some(end) => end,
            None => {
                let end = ready!(self.poll_move_source(source, SeekFrom::End(0)))?;
                *self.source_end.insert(end)
            }
        };

        let last_index = Chunked::<S>::last_index(source_end.saturating_sub(source_start));
        let index = chunk_at(position).min(last_index);
        // Reading has gone further than `index` only if the source has grown since it was measured.
        if !(index..=chunk_at(position)).contains(&self.index) || !self.reads_on_to(self.index) {
            let sealed_start = source_start.saturating_add(Chunked::<S>::sealed_start(index));
            ready!(self.poll_move_source(source, SeekFrom::Start(sealed_start)))?;
            self.begin_chunk(index);
        }
        Poll::Ready(Ok(()))
    }

    /// Whether chunk `index` is in the buffer, or is next in the source.
    fn reads_on_to(&self, index: u64) -> bool {
        match self.held {
            Held::Sealed { .. } => index == self.index,
            Held::Verified { .. } => index == self.index || index == self.index + 1,
            Held::Refused(_) | Held::Lost => false,
        }
    }

    fn poll_move_source(
        &mut self,
        source: &mut impl SeekableSource,
        target: SeekFrom,
    ) -> Poll<io::Result<u64>> {
        self.held = Held::Lost;
        self.is_mid_seek = true;
        uninterrupted(|| source.poll_seek(target))
    }
}
