//! Damage to a version 2 file. `chunked`'s own tests cover the message within it.

use crate::support::*;
use chunked::CHUNK_LEN;
use std::io::Cursor;
use storage::Error::{Altered, Truncated, WrongKeyOrContext};
use storage::Scheme;
use vault::format::{self, Layout, Span, error::Error};

const LEN: usize = 3 * CHUNK_LEN + 100;
const STRIDE: usize = CHUNK_LEN + 16;

fn sealed() -> Vec<u8> {
    seal(Layout::V2, Scheme::Ocb3, LEN)
}

#[test]
fn every_bit_of_the_header_counts() {
    let file = seal(Layout::V2, Scheme::Opp6, 100);
    for bit in 0..8 * HEADER {
        let mut file = file.clone();
        file[bit / 8] ^= 1 << (bit % 8);
        match (bit / 8, open(&file).err()) {
            (0..8, Some(Error::Storage(storage::Error::WrongKeyOrContext)))
            | (8, Some(Error::Storage(storage::Error::UnknownVersion(_))))
            | (9, Some(Error::Storage(storage::Error::UnknownScheme(_))))
            | (9.., Some(Error::Storage(WrongKeyOrContext))) => {}
            unexpected => panic!("{unexpected:?}"),
        }
    }
}

#[test]
fn a_cut_file_never_passes_for_a_short_one() {
    let file = sealed();
    for cut in
        (0..=HEADER).chain([HEADER + STRIDE, HEADER + STRIDE + 16, HEADER + 3 * STRIDE, file.len() - 1])
    {
        for offset in [0, CHUNK_LEN as u64, LEN as u64, u64::MAX] {
            for read in [read_at, read_through] {
                let error = read(&file[..cut], offset, u64::MAX).unwrap_err();
                assert!(error.to_string().contains("truncated"), "{cut}, {offset}: {error}");
            }
        }
    }
    assert_refused!(&file[..HEADER + STRIDE], Error::Storage(Truncated));
}

#[test]
fn an_empty_range_at_a_cut_does_not_pass_for_the_end() {
    let file = sealed();
    for read in [read_at, read_through] {
        let error = read(&file[..HEADER + STRIDE], CHUNK_LEN as u64, 0).err();
        assert!(matches!(error, Some(Error::Storage(Truncated))), "{error:?}");
    }
}

#[test]
fn all_that_precedes_the_damage_is_written() {
    let mut file = sealed();
    file[HEADER + 2 * STRIDE] ^= 1;
    let mut output = Vec::new();
    let outcome = format::read_through(under(&key()), Cursor::new(file), Span::ALL, &mut output);
    assert!(matches!(outcome, Err(Error::Storage(Altered { index: 2 }))));
    assert!(output == plaintext(2 * CHUNK_LEN));
}

#[test]
fn only_the_chunks_of_the_range_are_needed() {
    let mut file = sealed();
    file[HEADER..][..STRIDE].fill(0);
    file[HEADER + 2 * STRIDE..].fill(0);
    let size = CHUNK_LEN as u64;
    assert_eq!(read_at(&file, size, size).unwrap(), &plaintext(2 * CHUNK_LEN)[CHUNK_LEN..]);
    assert!(matches!(read_at(&file, size - 1, 2), Err(Error::Storage(Altered { index: 0 }))));
    assert!(matches!(read_at(&file, size, size + 1), Err(Error::Storage(Altered { index: 2 }))));
}

#[test]
fn a_file_that_was_saved_as_text_is_told_from_other_text() {
    let encodings = |text: &str| {
        let text = format!("\u{feff}{text}");
        [
            ("UTF-16LE", text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            ("UTF-16BE", text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            ("UTF-8", text.into_bytes()),
        ]
    };
    for (name, file) in encodings("MAEVAULT\x02\x01") {
        assert_refused!(&file, Error::Storage(storage::Error::ReEncoded(named)) if named == name);
    }
    for (_, file) in encodings(&"Dear Alice, ".repeat(9)) {
        assert_refused!(&file, Error::Storage(storage::Error::WrongKeyOrContext));
    }
}
