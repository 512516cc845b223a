//! Reading a sealed file, whole or by range.

use super::{
    error::Error,
    header::{HEADER_LEN, Header},
    key::Key,
    read_up_to,
    segment::Segment,
};
use std::io::{Read, Seek, SeekFrom, Write};

/// A sealed file whose header has been verified.
pub struct Opener<R> {
    input: R,
    segment: Segment,
    next_index: u64,
}

impl<R: Read> Opener<R> {
    pub fn new(user_key: &Key, mut input: R) -> Result<Self, Error> {
        let mut header = Vec::new();
        read_up_to(&mut input, HEADER_LEN, &mut header)?;
        Ok(Self { input, segment: Segment::new(&Header::open(&header, user_key)?), next_index: 0 })
    }

    /// Writes up to `length` verified bytes from `offset` on, reading through all the segments before them.
    ///
    /// It writes fewer only if it has verified the last segment, so a cut file cannot pass for a short one.
    pub fn read_through(mut self, offset: u64, length: u64, mut output: impl Write) -> Result<(), Error> {
        let (end, full_len) = (offset.saturating_add(length), self.segment.full_len());
        loop {
            let plaintext = self.segment.open(self.next_index, &mut self.input)?;
            let (start, len) = (self.next_index * full_len, plaintext.len() as u64);
            let is_last = len < full_len;
            if is_last && offset > start + len {
                return Err(Error::PastTheEnd { offset, len: start + len });
            }
            let within = |position: u64| position.saturating_sub(start).min(len) as usize;
            output.write_all(&plaintext[within(offset)..within(end)]).map_err(Error::Write)?;
            if is_last || end <= start + len {
                return output.flush().map_err(Error::Write);
            }
            self.next_index += 1;
        }
    }
}

impl<R: Read + Seek> Opener<R> {
    /// As [`read_through`](Self::read_through), but jumps to the first segment of the range.
    pub fn read_at(mut self, offset: u64, length: u64, output: impl Write) -> Result<(), Error> {
        let (header_len, stride) = (HEADER_LEN as u64, self.segment.stride());
        // The file's size is not trusted. It only picks the segment that must prove an offset to be past the end.
        let last_index =
            self.input.seek(SeekFrom::End(0)).map_err(Error::Read)?.saturating_sub(header_len) / stride;
        self.next_index = last_index.min(offset / self.segment.full_len());
        self.input.seek(SeekFrom::Start(header_len + self.next_index * stride)).map_err(Error::Read)?;
        self.read_through(offset, length, output)
    }
}
