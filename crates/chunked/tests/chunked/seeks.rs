//! Seeking, against a plain `Cursor` over the message.

use crate::{support::*, unreliable::*};
use chunked::{CHUNK_LEN, Error, HEADER_LEN};
use fastrand::Rng;
use std::{
    cell::Cell,
    io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom},
};

pub fn some_target(rng: &mut Rng) -> SeekFrom {
    let distance = match rng.u8(..10) {
        0 => i64::MAX,
        1..=3 => rng.i64(0..4) * CHUNK_LEN as i64,
        _ => some_len(rng) as i64,
    };
    let offset = if rng.bool() { distance } else { -distance };
    [SeekFrom::Start(distance as u64), SeekFrom::Current(offset), SeekFrom::End(offset)][rng.usize(..3)]
}

/// A stream that is at the start of a message of `len` bytes, which is not its own start.
pub fn after_a_preamble(len: usize, seed: u64) -> Unreliable {
    let preamble = vec![0; seed as usize * 1000];
    let mut inner = Unreliable::new([&preamble[..], &sealed(len)].concat(), seed);
    inner.stored.set_position(preamble.len() as u64);
    inner
}

#[test]
fn seeks_and_reads_match_a_cursor() {
    for (seed, len) in (0..40).zip(EDGES.into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let mut model = Cursor::new(pattern(len));
        let mut reader = cipher().reader(CONTEXT, after_a_preamble(len, seed)).unwrap();
        reader.get_ref().may_stall.set(true);
        for _ in 0..60 {
            if rng.bool() {
                let target = some_target(rng);
                let position = retry(|| match reader.seek(target) {
                    Err(error) if error.kind() == ErrorKind::InvalidInput => Ok(None),
                    outcome => outcome.map(Some),
                });
                assert_eq!(position, model.seek(target).ok(), "seed {seed}: {target:?}");
            } else {
                let mut piece = vec![0; 1 + some_len(rng)];
                let len = retry(|| reader.read(&mut piece));
                let mut expected = vec![0; len.max(1)];
                assert_eq!(model.read(&mut expected).unwrap(), len, "seed {seed}");
                assert!(piece[..len] == expected[..len], "seed {seed}");
            }
            assert_eq!(reader.stream_position().unwrap(), model.position());
        }
    }
}

#[test]
fn a_read_after_a_failed_seek_gives_the_old_position_or_an_error() {
    let message = pattern(3 * CHUNK_LEN);
    let mut refusals = 0;
    for seed in 0..100 {
        let mut reader = cipher().reader(CONTEXT, Unreliable::new(sealed(message.len()), seed)).unwrap();
        reader.read_exact(&mut [0; 7]).unwrap();
        reader.get_ref().may_stall.set(true);
        if reader.seek(SeekFrom::End(-20_000)).is_err() {
            reader.get_ref().may_stall.set(false);
            let mut rest = Vec::new();
            match reader.read_to_end(&mut rest) {
                Ok(_) => assert!(rest == message[7..]),
                Err(_) => refusals += 1,
            }
            assert!(message[7..].starts_with(&rest));
        }
    }
    assert!(refusals > 0);
}

#[test]
fn damage_spares_the_other_chunks() {
    let message = pattern(3 * CHUNK_LEN);
    let mut sealed = sealed(message.len());
    sealed[HEADER_LEN + STRIDE] ^= 1;
    sealed.truncate(HEADER_LEN + 3 * STRIDE);
    let mut reader = cipher().reader(CONTEXT, Cursor::new(sealed)).unwrap();
    let mut chunk = [0; CHUNK_LEN];

    assert_eq!(cause(reader.seek(SeekFrom::End(0)).unwrap_err()), Error::Truncated);
    reader.read_exact(&mut chunk).unwrap();
    assert!(chunk == message[..CHUNK_LEN]);
    assert_eq!(cause(reader.read(&mut chunk).unwrap_err()), Error::Altered { index: 1 });
    reader.seek(SeekFrom::Current(CHUNK_LEN as i64)).unwrap();
    reader.read_exact(&mut chunk).unwrap();
    assert!(chunk == message[2 * CHUNK_LEN..]);
    assert_eq!(cause(reader.read(&mut chunk).unwrap_err()), Error::Truncated);
}

/// A source that refuses every seek.
struct Pipe<'a>(&'a [u8]);

impl Read for Pipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Pipe<'_> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(ErrorKind::NotSeekable.into())
    }
}

#[test]
fn a_seek_within_this_chunk_or_to_the_next_does_not_move_the_source() {
    let message = pattern(4 * CHUNK_LEN);
    let sealed = sealed(message.len());
    let mut reader = cipher().reader(CONTEXT, Pipe(&sealed)).unwrap();
    for position in [100, 5, CHUNK_LEN + 5, CHUNK_LEN] {
        reader.seek(SeekFrom::Start(position as u64)).unwrap();
        let mut piece = [0; 10];
        reader.read_exact(&mut piece).unwrap();
        assert_eq!(piece, message[position..][..10]);
    }
    let further = reader.seek(SeekFrom::Start(3 * CHUNK_LEN as u64));
    assert_eq!(further.unwrap_err().kind(), ErrorKind::NotSeekable);
}

/// A file of which only the start has been written so far.
struct Growing<'a> {
    whole: Cursor<Vec<u8>>,
    len: &'a Cell<u64>,
}

impl Read for Growing<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let rest = self.len.get().saturating_sub(self.whole.position());
        (&mut self.whole).take(rest).read(buffer)
    }
}

impl Seek for Growing<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.whole.seek(match target {
            SeekFrom::End(offset) => SeekFrom::Start(self.len.get().saturating_add_signed(offset)),
            _ => target,
        })
    }
}

#[test]
fn an_end_that_was_refused_is_found_once_it_has_arrived() {
    let message = pattern(3 * CHUNK_LEN + 100);
    let whole = sealed(message.len());
    for at_first in [HEADER_LEN, HEADER_LEN + STRIDE, HEADER_LEN + STRIDE + 100] {
        let len = &Cell::new(at_first as u64);
        let mut reader =
            cipher().reader(CONTEXT, Growing { whole: Cursor::new(whole.clone()), len }).unwrap();
        reader.seek(SeekFrom::End(0)).unwrap_err();

        len.set(whole.len() as u64);
        let position = reader.seek(SeekFrom::End(-200)).unwrap();
        let mut rest = Vec::new();
        reader.read_to_end(&mut rest).unwrap();
        assert!(rest.len() == 200 && rest == message[position as usize..]);
    }
}
