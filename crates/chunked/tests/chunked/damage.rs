//! Each kind of damage is refused under its own name, by every way of opening.

use crate::support::*;
use chunked::{CHUNK_LEN, Error, HEADER_LEN, KeyInit, Payload};
use std::io::{Cursor, ErrorKind, Read, Seek, SeekFrom};

const LEN: usize = 3 * CHUNK_LEN + 100;

/// Also asserts that what came before the error is true plaintext, and that the error stays.
fn error_of_reading(sealed: &[u8], piece_len: usize) -> Error {
    let mut reader = match cipher().reader(CONTEXT, sealed) {
        Ok(reader) => reader,
        Err(error) => return cause(error),
    };
    let mut opened = Vec::new();
    let mut piece = vec![0; piece_len];
    let error = loop {
        match reader.read(&mut piece) {
            Ok(0) => panic!("a damaged message was read to its end"),
            Ok(len) => opened.extend_from_slice(&piece[..len]),
            Err(error) => break error,
        }
    };
    assert!(opened == pattern(opened.len()));
    assert_eq!(error.kind(), ErrorKind::InvalidData);
    let error = cause(error);
    assert_eq!(cause(reader.read(&mut piece).unwrap_err()), error);
    error
}

#[track_caller]
fn assert_refused(sealed: &[u8], expected: Error) {
    assert_eq!(cipher().decrypt(in_context(sealed)), Err(expected));
    assert_eq!(error_of_reading(sealed, 1000), expected);
    assert_eq!(error_of_reading(sealed, CHUNK_LEN), expected);
    let mut in_place = sealed.get(HEADER_LEN..).unwrap_or_default().to_vec();
    let range =
        cipher().opener(CONTEXT, sealed).and_then(|opener| opener.open_range(0..u64::MAX, &mut in_place));
    assert_eq!(range, Err(expected));
}

#[test]
fn another_key_context_or_suite() {
    let sealed = sealed(100);
    let refused = Err(Error::WrongKeyOrContext);
    assert_eq!(Cipher::new(&[9; 16].into()).decrypt(in_context(&sealed)), refused);
    assert_eq!(cipher().decrypt(Payload { msg: &sealed, aad: b"a context\0" }), refused);
    assert_eq!(cipher().decrypt(&sealed[..]), refused);
    assert_eq!(keyed::<Aes128Gcm>().decrypt(in_context(&sealed)), refused);
}

#[test]
fn every_byte_of_the_header_altered() {
    for at in 0..HEADER_LEN {
        let mut sealed = sealed(100);
        sealed[at] ^= 1;
        assert_refused(&sealed, Error::WrongKeyOrContext);
    }
}

#[test]
fn every_cut_near_an_edge() {
    for sealed in [sealed(2 * CHUNK_LEN), sealed(2 * CHUNK_LEN + 30)] {
        for len in 0..HEADER_LEN {
            assert_refused(&sealed[..len], Error::Truncated);
        }
        let near_an_edge = |within: usize| within.min(STRIDE - within) <= 2 * TAG_LEN;
        for len in (HEADER_LEN..sealed.len()).filter(|len| near_an_edge((len - HEADER_LEN) % STRIDE)) {
            let index = ((len - HEADER_LEN) / STRIDE) as u64;
            let has_room_for_a_tag = (len - HEADER_LEN) % STRIDE >= TAG_LEN;
            let expected = if has_room_for_a_tag { Error::Altered { index } } else { Error::Truncated };
            assert_refused(&sealed[..len], expected);

            let mut reader = cipher().reader(CONTEXT, Cursor::new(&sealed[..len])).unwrap();
            assert_eq!(cause(reader.seek(SeekFrom::End(0)).unwrap_err()), expected);
            reader.seek(SeekFrom::Start(u64::MAX)).unwrap();
            assert_eq!(cause(reader.read(&mut [0]).unwrap_err()), expected);
        }
    }
}

#[test]
fn extended() {
    for len in [0, 100, CHUNK_LEN, LEN] {
        let sealed = sealed(len);
        for extra in [&[0][..], &[0; STRIDE], &sealed[HEADER_LEN..], &sealed] {
            assert_refused(&[&sealed, extra].concat(), Error::Altered { index: (len / CHUNK_LEN) as u64 });
        }
    }
}

#[test]
fn chunks_swapped_repeated_or_dropped() {
    let sealed = sealed(LEN);
    let (header, chunks) = sealed.split_at(HEADER_LEN);
    let chunks = Vec::from_iter(chunks.chunks(STRIDE));
    for (order, index) in [(&[0, 2, 1, 3][..], 1), (&[0, 0, 1, 2, 3], 1), (&[0, 1, 3], 2), (&[1, 2, 3], 0)] {
        let reordered = Vec::from_iter(order.iter().map(|&i| chunks[i])).concat();
        assert_refused(&[header, &reordered].concat(), Error::Altered { index });
    }
}

#[test]
fn chunks_of_another_message() {
    let other = cipher().encrypt(in_context(&pattern(LEN))).unwrap();
    let joint = HEADER_LEN + STRIDE;
    assert_refused(&[&sealed(LEN)[..joint], &other[joint..]].concat(), Error::Altered { index: 1 });
}

#[test]
fn the_ends_of_each_chunk_and_tag_altered() {
    let sealed = sealed(LEN);
    for (index, chunk) in sealed[HEADER_LEN..].chunks(STRIDE).enumerate() {
        for within in [0, chunk.len() - TAG_LEN - 1, chunk.len() - TAG_LEN, chunk.len() - 1] {
            let mut sealed = sealed.clone();
            sealed[HEADER_LEN + index * STRIDE + within] ^= 0x80;
            assert_refused(&sealed, Error::Altered { index: index as u64 });
        }
    }
}

#[test]
fn an_error_says_which_chunk_it_was() {
    assert!(Error::Altered { index: 7 }.to_string().starts_with("chunk 7 is altered"));
}

#[test]
fn a_range_that_reaches_the_claimed_end_verifies_the_last_chunk() {
    let whole = sealed(100_000);
    let cut = &whole[..HEADER_LEN + 2 * STRIDE + TAG_LEN];
    let range = 0..Cipher::message_len(cut.len() as u64).unwrap();
    let needed = Cipher::sealed_range(range.clone()).unwrap();
    let mut fetched = cut[needed.start as usize..cut.len().min(needed.end as usize)].to_vec();
    let opener = cipher().opener(CONTEXT, cut).unwrap();
    assert_eq!(opener.open_range(range, &mut fetched), Err(Error::Altered { index: 2 }));
}

#[test]
fn no_call_takes_a_wrapped_keys_context() {
    let cipher: chunked::ChunkedMro6 = keyed();
    let (aad, header) = (b"masked-aead wrapped key\0backups/7", [0; 2 * HEADER_LEN]);
    let refusals = [
        cipher.encrypt(Payload { msg: b"", aad }).err(),
        cipher.encrypt_with_rng(Payload { msg: b"", aad }, &mut { SALT }).err(),
        cipher.decrypt(Payload { msg: &header, aad }).err(),
        cipher.sealer(aad).err(),
        cipher.opener(aad, &header).err(),
        cipher.begin_parts(aad).err(),
        cipher.part_sealer(aad, &header).err(),
        cipher.writer(aad, Vec::new()).err().map(cause),
        cipher.reader(aad, &header[..]).err().map(cause),
        cipher.sealing_reader(aad, &header[..]).err().map(cause),
        cipher.async_writer(aad, Vec::new()).err().map(cause),
    ];
    assert_eq!(refusals, [Some(Error::ReservedContext); _]);
}
