//! Writing a sealed file.

use super::{
    header::{Header, SegmentSize},
    segment::Segment,
};
use crate::format::{error::Error, key::Key, scheme::Scheme};
use std::io::{Read, Write};

/// Seals all of `input` under a fresh file key.
pub fn seal(
    user_key: &Key,
    scheme: Scheme,
    segment_size: SegmentSize,
    mut input: impl Read,
    mut output: impl Write,
) -> Result<(), Error> {
    let file_key = Key::generate()?;
    let header = Header::new(scheme, segment_size, user_key, &file_key);
    output.write_all(&header.bytes).map_err(Error::Write)?;
    let mut segment = Segment::new(&header, &file_key);
    for index in 0..=u32::MAX {
        if segment.seal(index, &mut input, &mut output)? {
            return output.flush().map_err(Error::Write);
        }
    }
    Err(Error::TooLong)
}
