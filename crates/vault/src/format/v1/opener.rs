//! Reading a sealed file, whole or by range.

use super::{
    header::{HEADER_LEN, Header},
    segment::Segment,
};
use crate::format::{Span, Under, error::Error};
use std::io::{Read, Seek, SeekFrom, Write};
use storage::Scheme;

/// A sealed file whose header has been verified.
pub struct Opener {
    pub scheme: Scheme,
    pub key_index: usize,
    segment: Segment,
    next_index: u64,
}

impl Opener {
    pub fn new(under: Under, start: &[u8]) -> Result<Self, Error> {
        let header = Header::parse(start)?;
        if !under.context.is_empty() {
            return Err(Error::ContextInVersion1);
        }
        let found =
            under.keys.bytes().enumerate().find_map(|(index, key)| Some((index, header.unwrap_key(key)?)));
        let (key_index, file_key) = found.ok_or(Error::WrongKey)?;
        Ok(Self {
            scheme: header.scheme,
            key_index,
            segment: Segment::new(&header, &file_key),
            next_index: 0,
        })
    }

    /// See [`format::read_through`](crate::format::read_through).
    pub fn read_through(
        mut self,
        mut input: impl Read,
        Span { offset, length }: Span,
        mut output: impl Write,
    ) -> Result<(), Error> {
        let end = offset.saturating_add(length);
        let full_len = self.segment.full_len();
        loop {
            let plaintext = self.segment.open(self.next_index, &mut input)?;
            let start = self.next_index * full_len;
            let len = plaintext.len() as u64;
            let is_last = len < full_len;
            if is_last && offset > start + len {
                return Err(Error::PastTheEnd { offset, len: start + len });
            }
            let within = |position: u64| position.saturating_sub(start).min(len) as usize;
            output.write_all(&plaintext[within(offset)..within(end)]).map_err(Error::Write)?;
            output.flush().map_err(Error::Write)?;
            self.next_index += 1;
            if is_last || end < start + len {
                return Ok(());
            }
            if end == start + len {
                return self.segment.look_past(self.next_index, input);
            }
        }
    }

    /// As [`read_through`](Self::read_through), but jumps to the first segment of the range.
    pub fn read_at(
        mut self,
        mut input: impl Read + Seek,
        span: Span,
        output: impl Write,
    ) -> Result<(), Error> {
        let header_len = HEADER_LEN as u64;
        let stride = self.segment.stride();
        // The file's size is not trusted. It only picks the segment that must prove an offset to be past the end.
        let last_index =
            input.seek(SeekFrom::End(0)).map_err(Error::Read)?.saturating_sub(header_len) / stride;
        self.next_index = last_index.min(span.offset / self.segment.full_len());
        input.seek(SeekFrom::Start(header_len + self.next_index * stride)).map_err(Error::Read)?;
        self.read_through(input, span, output)
    }
}
