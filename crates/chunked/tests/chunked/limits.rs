//! The most chunks in a message.

use crate::support::*;
use chunked::{Aes128Ocb3, CHUNK_LEN, Chunked, ChunkedAes256Ocb3, ChunkedMro6, ChunkedOpp6, Error, Suite};
use std::io::{self, Write};

/// The same bytes as [`Cipher`], with a limit that a test can reach.
struct TwoChunks;

impl Suite for TwoChunks {
    type Aead = Aes128Ocb3;
    const NAME: &'static str = Aes128Ocb3::NAME;
    const MAX_CHUNKS: u64 = 2;
}

const LONGEST: usize = 2 * CHUNK_LEN - 1;

#[test]
fn each_suite_has_its_limit() {
    assert_eq!([Cipher::MAX_MESSAGE_LEN, ChunkedAes256Ocb3::MAX_MESSAGE_LEN], [(1 << 49) - 1; 2]);
    assert_eq!([ChunkedOpp6::MAX_MESSAGE_LEN, ChunkedMro6::MAX_MESSAGE_LEN], [(1 << 52) - 1; 2]);
    assert_eq!(chunked::ChunkedAes256Daead::MAX_MESSAGE_LEN, (1 << 48) - 1);
    assert!(Cipher::sealed_range(Cipher::MAX_MESSAGE_LEN..u64::MAX).is_ok());
    assert_eq!(Cipher::sealed_range(1 << 49..u64::MAX), Err(Error::TooLong));
}

#[test]
fn a_write_past_the_limit_is_refused_whole() {
    let message = pattern(LONGEST + 1);
    assert_eq!(keyed::<TwoChunks>().encrypt(&message[..]), Err(Error::TooLong));

    let mut writer = keyed::<TwoChunks>().writer_with_rng(CONTEXT, Vec::new(), &mut { SALT }).unwrap();
    assert_eq!(cause(writer.write(&message).unwrap_err()), Error::TooLong);
    writer.write_all(&message[..1]).unwrap();
    assert_eq!(cause(writer.write(&message[1..]).unwrap_err()), Error::TooLong);
    writer.write_all(&message[1..LONGEST]).unwrap();
    assert_eq!(cause(writer.write(&[0]).unwrap_err()), Error::TooLong);
    assert!(writer.finish().unwrap() == sealed(LONGEST));
}

#[test]
fn a_sealer_keeps_room_for_the_last_chunk() {
    let mut sealer = keyed::<TwoChunks>().sealer(CONTEXT).unwrap();
    let mut chunk = pattern(CHUNK_LEN);
    sealer.seal_chunk(chunk.as_mut_slice().into()).unwrap();
    assert_eq!(sealer.seal_chunk(chunk.as_mut_slice().into()), Err(Error::TooLong));
    sealer.seal_chunk(chunk[1..].as_mut().into()).unwrap();
}

#[test]
fn a_message_past_the_limit_does_not_open() {
    let cipher: Chunked<TwoChunks> = keyed();
    assert!(cipher.decrypt(in_context(&sealed(LONGEST))).unwrap() == pattern(LONGEST));

    let sealed = sealed(LONGEST + 1);
    assert_eq!(cipher.decrypt(in_context(&sealed)), Err(Error::TooLong));
    let mut reader = cipher.reader(CONTEXT, &sealed[..]).unwrap();
    assert_eq!(cause(io::copy(&mut reader, &mut io::sink()).unwrap_err()), Error::TooLong);
    let opener = cipher.opener(CONTEXT, &sealed).unwrap();
    assert_eq!(opener.open_chunk(u64::MAX, &mut [0; TAG_LEN]), Err(Error::TooLong));
}
