//! `AsyncWriter` and `AsyncReader`, with futures that are dropped between polls.

use crate::{
    seeks::{after_a_preamble, some_target},
    support::*,
    unreliable::*,
};
use chunked::{CHUNK_LEN, Error, HEADER_LEN};
use fastrand::Rng;
use std::{
    io::{Cursor, Read, Seek, SeekFrom},
    pin::Pin,
};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncSeek, AsyncSeekExt, AsyncWriteExt, BufWriter};

#[test]
fn cancelled_writes_change_nothing() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let message = pattern(some_len(rng) + some_len(rng));
        let mut inner = Unreliable::new(Vec::new(), seed);
        let mut writer = cipher().async_writer_with_rng(CONTEXT, &mut inner, &mut { SALT }).unwrap();
        let mut rest = &message[..];
        while !rest.is_empty() {
            match cancel_after(1, writer.write(&rest[..some_len(rng).min(rest.len())])) {
                Some(written) => rest = &rest[written.unwrap()..],
                None => drop(cancel_after(1, writer.flush())),
            }
        }
        while cancel_after(1, writer.shutdown()).map(Result::unwrap).is_none() {}
        assert_eq!(cause(complete(writer.write(b"more")).unwrap_err()), Error::Finished);
        assert!(inner.is_shut_down && inner.stored.into_inner() == sealed(message.len()), "seed {seed}");
    }
}

#[test]
fn finishing_returns_the_inner_writer_still_open() {
    let mut writer = cipher().async_writer(CONTEXT, Unreliable::new(Vec::new(), 1)).unwrap();
    complete(writer.write_all(&pattern(CHUNK_LEN))).unwrap();
    complete(writer.flush()).unwrap();
    assert_eq!(cipher().decrypt(in_context(writer.get_ref().stored.get_ref())), Err(Error::Truncated));

    let inner = complete(writer.finish()).unwrap();
    assert!(!inner.is_shut_down);
    assert!(cipher().decrypt(in_context(inner.stored.get_ref())).unwrap() == pattern(CHUNK_LEN));
}

#[test]
fn cancelled_reads_and_seeks_match_a_cursor() {
    for (seed, len) in (0..40).zip(EDGES.into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let mut model = Cursor::new(pattern(len));
        let mut reader = complete(cipher().async_reader(CONTEXT, after_a_preamble(len, seed))).unwrap();
        for _ in 0..60 {
            let polls = rng.usize(1..8);
            let mut piece = vec![0; 1 + some_len(rng)];
            let read = match rng.u8(..4) {
                0 => {
                    let target = some_target(rng);
                    assert_eq!(complete(reader.seek(target)).ok(), Seek::seek(&mut model, target).ok());
                    None
                }
                1 => {
                    // Abandoned, and left for whatever comes next to complete.
                    let target = SeekFrom::End(-rng.i64(0..=len as i64));
                    complete(reader.stream_position()).unwrap();
                    Pin::new(&mut reader).start_seek(target).unwrap();
                    cancel_after(
                        polls,
                        std::future::poll_fn(|task| Pin::new(&mut reader).poll_complete(task)),
                    );
                    Seek::seek(&mut model, target).unwrap();
                    None
                }
                2 => cancel_after(polls, reader.read(&mut piece)).map(Result::unwrap),
                _ => cancel_after(polls, reader.fill_buf())
                    .map(|available| Read::read(&mut available.unwrap(), &mut piece).unwrap())
                    .inspect(|&len| reader.consume(len)),
            };
            if let Some(len) = read {
                let mut expected = vec![0; len.max(1)];
                assert_eq!(Read::read(&mut model, &mut expected).unwrap(), len, "seed {seed}");
                assert!(piece[..len] == expected[..len], "seed {seed}");
            }
        }
    }
}

#[test]
fn a_sealing_reader_takes_its_salt_from_the_generator() {
    let (message, mut output) = (pattern(CHUNK_LEN + 1), Vec::new());
    let mut reader = cipher().async_sealing_reader_with_rng(CONTEXT, &message[..], &mut { SALT }).unwrap();
    complete(reader.read_to_end(&mut output)).unwrap();
    assert!(output == sealed(message.len()));
}

#[test]
fn damage_is_named() {
    let sealed = sealed(CHUNK_LEN);
    let wrong_context = complete(cipher().async_reader(b"", &sealed[..]));
    assert_eq!(cause(wrong_context.unwrap_err()), Error::WrongKeyOrContext);

    let mut reader = complete(cipher().async_reader(CONTEXT, &sealed[..HEADER_LEN + STRIDE])).unwrap();
    assert_eq!(cause(complete(reader.read_to_end(&mut Vec::new())).unwrap_err()), Error::Truncated);
}

#[test]
fn a_flush_reaches_the_inner_writer() {
    let mut writer = cipher().async_writer(CONTEXT, BufWriter::new(Vec::new())).unwrap();
    complete(writer.flush()).unwrap();
    assert_eq!(writer.get_ref().get_ref().len(), HEADER_LEN);
}

#[test]
fn debug_shows_no_plaintext() {
    let mut writer = cipher().async_writer(CONTEXT, Vec::new()).unwrap();
    complete(writer.write_all(b"a secret")).unwrap();
    assert_eq!(format!("{writer:?}"), "AsyncWriter { .. }");

    let sealed = complete(writer.finish()).unwrap();
    let mut reader = complete(cipher().async_reader(CONTEXT, &sealed[..])).unwrap();
    complete(reader.fill_buf()).unwrap();
    assert_eq!(format!("{reader:?}"), "AsyncReader { .. }");
}
