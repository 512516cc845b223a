//! Small sealed files, and ways to open them.

use crate::format::{
    error::Error, header::SegmentSize, key::Key, opener::Opener, scheme::Scheme, sealer::seal,
};
use std::io::Cursor;

pub const SEGMENT: usize = 1024;

pub fn key() -> Key {
    Key::from_text(include_bytes!("sealed/test.key")).unwrap()
}

/// The period is prime, so no two nearby segments are equal.
pub fn plaintext(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

pub fn sealed(scheme: Scheme, len: usize) -> Vec<u8> {
    let mut file = Vec::new();
    seal(&key(), scheme, SegmentSize::new(SEGMENT as u32).unwrap(), &plaintext(len)[..], &mut file).unwrap();
    file
}

pub fn stride(scheme: Scheme) -> usize {
    8 + SEGMENT + scheme.tag_len()
}

/// Also asserts that whatever was written before a failure is true plaintext.
pub fn open(file: &[u8]) -> Result<Vec<u8>, Error> {
    let mut output = Vec::new();
    let outcome = Opener::new(&key(), file)?.read_through(0, u64::MAX, &mut output);
    assert_eq!(output, plaintext(output.len()));
    outcome.map(|()| output)
}

pub fn read_at(file: &[u8], offset: u64, length: u64) -> Result<Vec<u8>, Error> {
    let mut output = Vec::new();
    Opener::new(&key(), Cursor::new(file))?.read_at(offset, length, &mut output).map(|()| output)
}
