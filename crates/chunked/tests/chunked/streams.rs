//! `Writer` and `Reader`, in sequence.

use crate::{support::*, unreliable::*};
use chunked::{CHUNK_LEN, Error, HEADER_LEN};
use fastrand::Rng;
use std::io::{self, BufRead, ErrorKind, Read, Seek, SeekFrom, Write};

const SEEDS: u64 = 60;

/// The bytes are those of one call, so nothing was lost, repeated or sealed twice.
#[test]
fn any_writes_to_an_unreliable_writer_give_the_same_message() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let message = pattern(some_len(rng) + some_len(rng));
        let inner = Unreliable::new(Vec::new(), seed);
        let mut writer = cipher().writer_with_rng(CONTEXT, inner, &mut { SALT }).unwrap();
        writer.get_ref().may_stall.set(true);
        let mut rest = &message[..];
        while !rest.is_empty() {
            // What follows a failure is another piece, and not always the same one.
            rest = &rest[retry(|| writer.write(&rest[..some_len(rng).min(rest.len())]))..];
            if rng.bool() {
                retry(|| writer.flush());
                let whole_chunks = (message.len() - rest.len()) / CHUNK_LEN;
                assert_eq!(writer.get_ref().stored.get_ref().len(), HEADER_LEN + whole_chunks * STRIDE);
            }
        }
        writer.get_ref().may_stall.set(false);
        assert!(writer.finish().unwrap().stored.into_inner() == sealed(message.len()), "seed {seed}");
    }
}

#[test]
fn any_reads_from_an_unreliable_reader_give_the_message() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let len = some_len(rng) + some_len(rng);
        let mut reader = cipher().reader(CONTEXT, Unreliable::new(sealed(len), seed)).unwrap();
        reader.get_ref().may_stall.set(true);
        let mut opened = Vec::new();
        loop {
            let mut piece = vec![0; 1 + some_len(rng)];
            let len = if rng.bool() {
                retry(|| reader.read(&mut piece))
            } else {
                let len = retry(|| reader.fill_buf()?.read(&mut piece));
                reader.consume(len);
                len
            };
            if len == 0 {
                break;
            }
            opened.extend_from_slice(&piece[..len]);
        }
        assert!(opened == pattern(len), "seed {seed}");
    }
}

#[test]
fn a_writer_that_is_dropped_leaves_a_truncated_message() {
    for len in EDGES {
        let mut stored = Vec::new();
        cipher().writer(CONTEXT, &mut stored).unwrap().write_all(&pattern(len)).unwrap();
        assert_eq!(cipher().decrypt(in_context(&stored)), Err(Error::Truncated));
    }
}

#[test]
fn a_full_writer_is_reported_wherever_it_fills() {
    let message = pattern(CHUNK_LEN + 100);
    let needed = sealed(message.len()).len();
    let seal_into = |room: usize| -> io::Result<()> {
        let mut stored = vec![0; room];
        let mut writer = cipher().writer(CONTEXT, &mut stored[..])?;
        writer.write_all(&message)?;
        writer.finish().map(drop)
    };
    for room in [0, HEADER_LEN - 1, HEADER_LEN, HEADER_LEN + STRIDE, needed - 1] {
        assert_eq!(seal_into(room).unwrap_err().kind(), ErrorKind::WriteZero);
    }
    seal_into(needed).unwrap();
}

#[test]
fn finishing_flushes() {
    let writer = cipher().writer(CONTEXT, io::BufWriter::new(Vec::new())).unwrap();
    assert_eq!(writer.finish().unwrap().get_ref().len(), HEADER_LEN + TAG_LEN);
}

#[test]
fn a_reader_takes_one_chunk_at_a_time() {
    let sealed = sealed(3 * CHUNK_LEN);
    let mut reader = cipher().reader(CONTEXT, &sealed[..]).unwrap();
    reader.read_exact(&mut [0; CHUNK_LEN + 1]).unwrap();
    assert_eq!(reader.into_inner().len(), sealed.len() - HEADER_LEN - 2 * STRIDE);
}

#[test]
fn debug_shows_no_plaintext() {
    let mut writer = cipher().writer(CONTEXT, Vec::new()).unwrap();
    writer.write_all(b"a secret").unwrap();
    assert_eq!(format!("{writer:?}"), "Writer { .. }");

    let sealed = writer.finish().unwrap();
    let mut reader = cipher().reader(CONTEXT, &sealed[..]).unwrap();
    reader.fill_buf().unwrap();
    assert_eq!(format!("{reader:?}"), "Reader { .. }");
}

#[test]
fn a_wrong_key_is_refused_at_once_unless_the_header_stalls() {
    let with_burst = |burst| {
        let mut source = Unreliable::new(sealed(100), 0);
        source.burst = burst;
        cipher().reader(b"another context", source)
    };
    assert_eq!(cause(with_burst(HEADER_LEN).unwrap_err()), Error::WrongKeyOrContext);

    let mut reader = with_burst(HEADER_LEN - 1).unwrap();
    for _ in 0..2 {
        assert_eq!(cause(reader.read(&mut [0]).unwrap_err()), Error::WrongKeyOrContext);
        assert_eq!(cause(reader.seek(SeekFrom::End(0)).unwrap_err()), Error::WrongKeyOrContext);
    }
}

#[test]
fn a_sink_that_panics_ends_the_message() {
    struct PanicsOnce(bool);

    impl Write for PanicsOnce {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            assert!(std::mem::replace(&mut self.0, true), "on purpose");
            Ok(())
        }
    }

    let mut writer = cipher().writer(CONTEXT, PanicsOnce(false)).unwrap();
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| writer.flush())).unwrap_err();
    assert_eq!(cause(writer.try_finish().unwrap_err()), Error::Abandoned);
}
