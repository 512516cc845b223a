//! Writing a sealed file.

use super::{
    error::Error,
    header::{Header, SegmentSize},
    key::Key,
    scheme::Scheme,
    segment::Segment,
};
use std::io::{Read, Write};

/// Seals all of `input` under a fresh file key.
pub fn seal(
    user_key: &Key,
    scheme: Scheme,
    segment_size: SegmentSize,
    mut input: impl Read,
    mut output: impl Write,
) -> Result<(), Error> {
    let header = Header { scheme, segment_size, file_key: Key::generate()? };
    output.write_all(&header.seal(user_key)).map_err(Error::Write)?;
    let mut segment = Segment::new(&header);
    for index in 0..=u32::MAX {
        if segment.seal(index, &mut input, &mut output)? {
            return output.flush().map_err(Error::Write);
        }
    }
    Err(Error::TooLong)
}
