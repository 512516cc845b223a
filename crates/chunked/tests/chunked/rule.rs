//! The streams' one rule: either a call fails or the message is whole, and intact data is never called damaged.
//!
//! The caller here is stubborn. It tries every call again, whatever the error, the one that makes the stream included.

use crate::{seeks::some_target, support::*, unreliable::*};
use chunked::{Aes256Ocb3, Error, Payload};
use fastrand::Rng;
use std::{
    cell::Cell,
    io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write},
};
use storage::{Keys, Scheme};
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};

const SEEDS: u64 = 400;

/// Far more than a call needs that makes progress.
const TRIES: usize = 200;

/// The outcome of the first try that succeeds, or else of the last.
fn stubbornly<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    (1..TRIES).find_map(|_| call().ok()).map_or_else(call, Ok)
}

/// One poll, as under a timeout that has nearly run out.
fn impatiently<T>(future: impl Future<Output = io::Result<T>>) -> io::Result<T> {
    cancel_after(1, future).unwrap_or_else(|| Err(STALL.into()))
}

/// Makes a stream again and again over one borrowed inner stream, which a closure could not lend out.
macro_rules! stubbornly_make {
    ($stream:expr) => {
        loop {
            match $stream {
                Ok(stream) => break stream,
                Err(error) => assert_is_not_blame(&error),
            }
        }
    };
}

#[track_caller]
fn assert_is_not_blame(error: &io::Error) {
    assert!(
        !error.get_ref().is_some_and(|cause| cause.is::<Error>() || cause.is::<storage::Error>()),
        "{error}"
    );
}

fn is_abandoned(error: &io::Error) -> bool {
    let cause = error.get_ref().expect("it is one of ours");
    cause.downcast_ref() == Some(&Error::Abandoned)
        || cause.downcast_ref() == Some(&storage::Error::Abandoned)
}

/// The key of `keyed::<Aes256Ocb3>()`, and another.
fn keys() -> Keys {
    Keys::from_text(format!("{}\n{}", hex::encode(pattern(32)), "7".repeat(64))).unwrap()
}

fn open_typed(sealed: Payload) -> Result<Vec<u8>, Error> {
    cipher().decrypt(sealed)
}

fn open_stored(sealed: Payload) -> Result<Vec<u8>, Error> {
    keyed::<Aes256Ocb3>().decrypt(sealed)
}

/// `pattern(len)` under [`keys`], after a prefix that gives its form.
fn stored(prefix: &[u8], len: usize) -> Vec<u8> {
    let aad = &[prefix, CONTEXT].concat();
    [prefix, &keyed::<Aes256Ocb3>().encrypt(Payload { msg: &pattern(len), aad }).unwrap()].concat()
}

fn message(len: usize) -> Vec<u8> {
    stored(b"", len)
}

fn vault_file(len: usize) -> Vec<u8> {
    stored(b"MAEVAULT\x02\x01", len)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Faults {
    Stalls,
    Failures,
    Losses,
}

/// Runs `seal` on sinks of each kind, and holds what it returns against what they then have.
fn check_writer(
    prepare: fn(&mut Unreliable, Faults),
    open: impl Fn(Payload) -> Result<Vec<u8>, Error>,
    seal: impl Fn(&mut Unreliable, &[u8], &mut Rng) -> io::Result<()>,
) {
    for faults in [Faults::Stalls, Faults::Failures, Faults::Losses] {
        let mut refusals = 0;
        for seed in 0..SEEDS {
            let rng = &mut Rng::with_seed(!seed);
            let message = pattern(some_len(rng));
            let mut sink = Unreliable::new(Vec::new(), seed);
            prepare(&mut sink, faults);
            match seal(&mut sink, &message, rng) {
                Ok(()) => {
                    let flushed = &sink.stored.get_ref()[..sink.flushed];
                    assert!(open(in_context(flushed)) == Ok(message), "{faults:?}, seed {seed}");
                }
                Err(error) => {
                    assert!(is_abandoned(&error), "{faults:?}, seed {seed}: {error}");
                    refusals += 1;
                }
            }
        }
        assert_eq!(refusals == 0, faults == Faults::Stalls, "{faults:?}");
    }
}

fn in_pieces(
    mut rest: &[u8],
    rng: &mut Rng,
    mut write: impl FnMut(&[u8]) -> io::Result<usize>,
) -> io::Result<()> {
    while !rest.is_empty() {
        let piece = &rest[..some_len(rng).min(rest.len())];
        rest = &rest[stubbornly(|| write(piece))?..];
    }
    Ok(())
}

fn prepare_blocking(sink: &mut Unreliable, faults: Faults) {
    sink.may_stall.set(true);
    sink.may_fail = faults == Faults::Failures;
    sink.reports_loss_as = (faults == Faults::Losses).then_some(FAILURE);
}

/// The tests of both writers. `$cipher` starts one when it is given `$arguments` and a sink.
macro_rules! writer_tests {
    ($blocking:ident, $asynchronous:ident: $cipher:expr, [$($argument:expr),+], $open:ident) => {
        #[test]
        fn $blocking() {
            check_writer(prepare_blocking, $open, |sink, message, rng| {
                let mut writer = stubbornly_make!($cipher.writer($($argument,)+ &mut *sink));
                in_pieces(message, rng, |piece| writer.write(piece))?;
                stubbornly(|| writer.try_finish())?;
                writer.finish().expect("nothing is left that could fail");
                Ok(())
            });
        }

        #[test]
        fn $asynchronous() {
            check_writer(prepare_asynchronous, $open, |sink, message, rng| {
                let mut writer = $cipher.async_writer($($argument,)+ sink)?;
                in_pieces(message, rng, |piece| impatiently(writer.write(piece)))?;
                match rng.bool() {
                    true => stubbornly(|| impatiently(writer.shutdown())),
                    false => stubbornly(|| impatiently(writer.try_finish())),
                }
            });
        }
    };
}

fn prepare_asynchronous(sink: &mut Unreliable, faults: Faults) {
    sink.may_fail = faults == Faults::Failures;
    // Here even an error that looks like a stall may stand for a loss.
    sink.reports_loss_as = (faults == Faults::Losses).then_some(STALL);
}

writer_tests!(writer, async_writer: cipher(), [CONTEXT], open_typed);
writer_tests!(writer_of_keys, async_writer_of_keys: keys(), [Scheme::Ocb3, CONTEXT], open_stored);

#[test]
fn writer_through_write_all_and_write_fmt() {
    let mut refusals = 0;
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(!seed);
        let (first, second) = ("a".repeat(some_len(rng)), "b".repeat(some_len(rng)));
        let message = [first.as_bytes(), second.as_bytes()].concat();
        let sink = Unreliable::new(Vec::new(), seed);
        sink.may_stall.set(true);
        let mut writer = cipher().writer(CONTEXT, sink).unwrap();
        let write =
            || if seed % 2 == 0 { writer.write_all(&message) } else { write!(writer, "{first}{second}") };
        match stubbornly(write).and_then(|()| stubbornly(|| writer.try_finish())) {
            Ok(()) => assert!(cipher().decrypt(in_context(writer.get_ref().stored.get_ref())) == Ok(message)),
            Err(_) => refusals += 1,
        }
    }
    assert!((1..SEEDS).contains(&refusals));
}

/// A source of a whole message, which never gives a chunk without stalling, and the message.
fn source(sealed: fn(usize) -> Vec<u8>, seed: u64, rng: &mut Rng) -> (Unreliable, Cursor<Vec<u8>>) {
    let len = some_len(rng) + some_len(rng);
    let mut source = Unreliable::new(sealed(len), seed);
    source.may_stall.set(true);
    source.may_fail = true;
    source.burst = 8 << 10;
    (source, Cursor::new(pattern(len)))
}

enum Call<'a> {
    Read(&'a mut [u8]),
    Seek(SeekFrom),
}

/// Each call must give what `model` does in the end, and until then only the source's own errors.
fn check_reader(
    mut model: Cursor<Vec<u8>>,
    rng: &mut Rng,
    mut call: impl FnMut(Call<'_>) -> io::Result<u64>,
) {
    let mut call = |what: Call<'_>| call(what).inspect_err(assert_is_not_blame);
    for _ in 0..6 {
        let target = some_target(rng);
        if rng.bool()
            && !matches!(target, SeekFrom::Current(_))
            && let Ok(position) = Seek::seek(&mut model, target)
        {
            assert_eq!(stubbornly(|| call(Call::Seek(target))).unwrap(), position);
        }
        let mut piece = vec![0; 1 + some_len(rng)];
        let len = stubbornly(|| call(Call::Read(&mut piece))).unwrap() as usize;
        let mut expected = vec![0; len.max(1)];
        assert_eq!(Read::read(&mut model, &mut expected).unwrap(), len);
        assert!(piece[..len] == expected[..len]);
    }
}

/// The tests of both readers, for files that `$sealed` makes and `$cipher` opens.
macro_rules! reader_tests {
    ($blocking:ident, $asynchronous:ident: $cipher:expr, $sealed:ident) => {
        #[test]
        fn $blocking() {
            for seed in 0..SEEDS {
                let rng = &mut Rng::with_seed(!seed);
                let (mut source, model) = source($sealed, seed, rng);
                let reported = Cell::new(0);
                let count = |error: &io::Error| reported.update(|n| n + usize::from(error.kind() == FAILURE));
                let mut reader = stubbornly_make!($cipher.reader(CONTEXT, &mut source).inspect_err(count));
                check_reader(model, rng, |call| {
                    match call {
                        Call::Read(piece) => reader.read(piece).map(|len| len as u64),
                        Call::Seek(target) => reader.seek(target),
                    }
                    .inspect_err(count)
                });
                assert_eq!(reported, source.failures, "a failure was swallowed with seed {seed}");
            }
        }

        #[test]
        fn $asynchronous() {
            for seed in 0..SEEDS {
                let rng = &mut Rng::with_seed(!seed);
                let (mut source, model) = source($sealed, seed, rng);
                let cipher = $cipher;
                let mut reader = stubbornly_make!(impatiently(cipher.async_reader(CONTEXT, &mut source)));
                check_reader(model, rng, |call| match call {
                    Call::Read(piece) => impatiently(reader.read(piece)).map(|len| len as u64),
                    Call::Seek(target) => complete(reader.seek(target)),
                });
            }
        }
    };
}

reader_tests!(reader, async_reader: cipher(), sealed);
reader_tests!(reader_of_a_message, async_reader_of_a_message: keys(), message);
reader_tests!(reader_of_a_vault_file, async_reader_of_a_vault_file: keys(), vault_file);

/// Whatever the source does, what is read up to the end is the whole of it, sealed.
fn check_sealing_reader(
    seed: u64,
    rng: &mut Rng,
    message: &[u8],
    mut read: impl FnMut(&mut [u8]) -> io::Result<usize>,
) {
    let mut sealed = Vec::new();
    loop {
        assert_eq!(read(&mut []).unwrap(), 0);
        let mut piece = vec![0; 1 + some_len(rng)];
        match stubbornly(|| read(&mut piece).inspect_err(assert_is_not_blame)).unwrap() {
            0 => break,
            len => sealed.extend_from_slice(&piece[..len]),
        }
    }
    assert!(cipher().decrypt(in_context(&sealed)).unwrap() == message, "seed {seed}");
}

#[test]
fn sealing_readers() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(!seed);
        // Here the sealed bytes are only a message like any other.
        let (mut source, _) = source(sealed, seed, rng);
        let message = source.stored.get_ref().clone();
        let reported = Cell::new(0);
        let count = |error: &io::Error| reported.update(|n| n + usize::from(error.kind() == FAILURE));
        if seed % 2 == 0 {
            let mut reader = cipher().sealing_reader(CONTEXT, &mut source).unwrap();
            check_sealing_reader(seed, rng, &message, |piece| reader.read(piece).inspect_err(count));
        } else {
            let mut reader = cipher().async_sealing_reader(CONTEXT, &mut source).unwrap();
            check_sealing_reader(seed, rng, &message, |piece| {
                impatiently(reader.read(piece)).inspect_err(count)
            });
        }
        assert_eq!(reported, source.failures, "a failure was swallowed with seed {seed}");
    }
}

#[test]
fn a_failure_within_the_header_is_the_writers_first_error() {
    let mut room = [0; 20];
    let mut writer = cipher().writer(CONTEXT, &mut room[..]).unwrap();
    assert_eq!(writer.write(b"x").unwrap_err().kind(), ErrorKind::WriteZero);
    assert_eq!(cause(writer.flush().unwrap_err()), Error::Abandoned);
}

#[cfg(target_os = "linux")]
#[test]
fn the_systems_own_timeout_is_no_stall() {
    const ETIMEDOUT: i32 = 110;
    struct LostServer;

    impl Write for LostServer {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Err(io::Error::from_raw_os_error(ETIMEDOUT))
        }
    }

    let mut writer = cipher().writer(CONTEXT, LostServer).unwrap();
    assert_eq!(writer.flush().unwrap_err().kind(), ErrorKind::TimedOut);
    assert_eq!(cause(writer.write(b"x").unwrap_err()), Error::Abandoned);
}
