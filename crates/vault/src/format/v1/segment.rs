//! One segment: a label, the ciphertext and a tag.
//!
//! The label repeats the segment's index and length, which the tag already covers. With it, a failure can be told
//! to be a cut, an addition or a reordering.

use super::{
    header::{HEADER_LEN, Header, Key},
    stream::Stream,
};
use crate::format::{buffer::read_up_to, error::Error};
use std::io::Read;
use storage::Scheme;
use zeroize::Zeroizing;

const LABEL_LEN: usize = 8;

/// The plaintext in a file of `file_len` bytes. It is unverified.
pub fn plaintext_len(scheme: Scheme, segment_size: usize, file_len: u64) -> Result<u64, Error> {
    let segments_len = file_len.saturating_sub(HEADER_LEN as u64);
    let overhead = (LABEL_LEN + scheme.layout().tag_len) as u64;
    let full_len = segment_size as u64;
    let stride = overhead + full_len;
    let last_index = segments_len / stride;
    let last_len = (segments_len % stride).checked_sub(overhead).ok_or(Error::Truncated(last_index))?;
    Ok(last_index * full_len + last_len)
}

/// Holds one segment of a file at a time.
pub struct Segment {
    stream: Stream,
    full_len: usize,
    tag_len: usize,
    /// Never grows, so it leaves no copy of the plaintext behind.
    buffer: Zeroizing<Vec<u8>>,
}

impl Segment {
    pub fn new(header: &Header, file_key: &Key) -> Self {
        let full_len = header.segment_size;
        let tag_len = header.scheme.layout().tag_len;
        let buffer = Zeroizing::new(Vec::with_capacity(full_len + tag_len));
        Self { stream: Stream::new(header.scheme, file_key), full_len, tag_len, buffer }
    }

    /// The plaintext in every segment but the last, which always has less.
    pub fn full_len(&self) -> u64 {
        self.full_len as u64
    }

    /// The distance from one segment to the next in the sealed file.
    pub fn stride(&self) -> u64 {
        (LABEL_LEN + self.full_len + self.tag_len) as u64
    }

    /// For a read that has stopped before segment `index`: if the file ends with an empty one there, or sooner, verifies that.
    pub fn look_past(&mut self, index: u64, input: impl Read) -> Result<(), Error> {
        let empty_len = LABEL_LEN + self.tag_len;
        let mut rest = Vec::new();
        read_up_to(input, empty_len + 1, &mut rest)?;
        if rest.len() <= empty_len {
            self.open(index, &rest[..])?;
        }
        Ok(())
    }

    /// Reads and verifies segment `expected`, and returns its plaintext. Nothing may follow a last segment.
    pub fn open(&mut self, expected: u64, mut input: impl Read) -> Result<&[u8], Error> {
        read_up_to(&mut input, LABEL_LEN, &mut self.buffer)?;
        let (&[index, len], _) = self.buffer.as_chunks() else { return Err(Error::Truncated(expected)) };
        let found = u32::from_be_bytes(index);
        let len = u32::from_be_bytes(len) as usize;
        if len > self.full_len {
            return Err(Error::Altered(expected));
        }

        read_up_to(&mut input, len + self.tag_len, &mut self.buffer)?;
        if self.buffer.len() < len + self.tag_len {
            // If what is there is a whole last segment, it is the label that is wrong.
            let is_whole = self.stream.open(found, true, &mut self.buffer).is_ok();
            return Err(if is_whole { Error::Altered(expected) } else { Error::Truncated(expected) });
        }

        let is_last = len < self.full_len;
        self.stream.open(found, is_last, &mut self.buffer).or(Err(Error::Altered(expected)))?;
        if u64::from(found) != expected {
            return Err(Error::Reordered { expected, found });
        }
        if is_last && input.take(1).read_to_end(&mut Vec::new()).map_err(Error::Read)? > 0 {
            return Err(Error::Extended);
        }
        Ok(&self.buffer)
    }
}
