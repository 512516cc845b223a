//! Small sealed files, and ways to open them.

use std::io::Cursor;
use storage::{Keys, Scheme};
use vault::format::{self, Layout, Span, Under, error::Error};

pub const SEGMENT: usize = 1024;

/// Both versions happen to have this much before their first segment or chunk.
pub const HEADER: usize = 66;

macro_rules! assert_refused {
    ($file:expr, $cause:pat $(if $guard:expr)?) => {
        let error = open($file).err();
        assert!(matches!(error, Some($cause) $(if $guard)?), "{error:?}");
    };
}
pub(crate) use assert_refused;

pub fn v1() -> Layout {
    Layout::V1 { segment_size: SEGMENT }
}

/// Each version, with the plaintext in one of its segments or chunks.
pub fn layouts() -> [(Layout, usize); 2] {
    [(v1(), SEGMENT), (Layout::V2, chunked::CHUNK_LEN)]
}

pub fn schemes(layout: Layout) -> Vec<Scheme> {
    if layout == Layout::V2 { Scheme::ALL.into() } else { vault::format::v1::header::SCHEMES.into() }
}

pub fn key() -> Keys {
    Keys::from_text(include_bytes!("../sealed/test.key")).unwrap()
}

pub fn under(keys: &Keys) -> Under<'_> {
    Under { keys, context: b"" }
}

/// The period is prime, so no two nearby segments are equal.
pub fn plaintext(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

pub fn seal(layout: Layout, scheme: Scheme, len: usize) -> Vec<u8> {
    if let Layout::V1 { segment_size } = layout {
        return crate::version_1::seal(&key(), scheme, segment_size, &plaintext(len));
    }
    let mut file = Vec::new();
    format::seal(under(&key()), scheme, Cursor::new(plaintext(len)), &mut file).unwrap();
    file
}

/// From one segment of version 1 to the next.
pub fn stride(scheme: Scheme) -> usize {
    8 + SEGMENT + scheme.layout().tag_len
}

/// Also asserts that whatever was written before a failure is true plaintext.
pub fn open(file: &[u8]) -> Result<Vec<u8>, Error> {
    let mut output = Vec::new();
    let outcome = format::read_through(under(&key()), Cursor::new(file.to_vec()), Span::ALL, &mut output);
    assert_eq!(output, plaintext(output.len()));
    outcome.map(|()| output)
}

pub fn read_at(file: &[u8], offset: u64, length: u64) -> Result<Vec<u8>, Error> {
    let mut output = Vec::new();
    format::read_at(under(&key()), Cursor::new(file), Span { offset, length }, &mut output).map(|()| output)
}

pub fn read_through(file: &[u8], offset: u64, length: u64) -> Result<Vec<u8>, Error> {
    let mut output = Vec::new();
    format::read_through(under(&key()), Cursor::new(file.to_vec()), Span { offset, length }, &mut output)
        .map(|()| output)
}

pub fn rekey(file: &[u8], new_key: &Keys, scheme: Option<Scheme>) -> Result<Vec<u8>, Error> {
    let mut output = Vec::new();
    let outcome = format::rekey(under(&key()), new_key, scheme, Cursor::new(file.to_vec()), &mut output);
    if outcome.is_err() {
        format::read_through(under(new_key), Cursor::new(output.clone()), Span::ALL, Vec::new()).unwrap_err();
    }
    outcome.map(|()| output)
}
