//! A `chunked` message opens only if it is unchanged, and a reader gives what a `Cursor` over the message gives, or
//! an error that the damage accounts for.

#![no_main]

use arbitrary::Arbitrary;
use masked_aead::chunked::{Aes128Ocb3, CHUNK_LEN, Chunked, HEADER_LEN, KeyInit, Mro6, Payload, Suite};
use std::io::{Cursor, Read, Seek, SeekFrom, Write};

#[derive(Arbitrary, Debug)]
struct Case<'a> {
    has_long_tags: bool,
    len: Place,
    split: Place,
    damage: Option<Damage<'a>>,
    steps: Vec<Step>,
    context: &'a [u8],
}

/// A position, as a distance from the edge of a chunk, since the edges are where the cases differ.
#[derive(Arbitrary, Clone, Copy, Debug)]
struct Place {
    chunk: u8,
    distance: i16,
}

impl Place {
    fn at(self, chunk_len: usize) -> usize {
        (usize::from(self.chunk % 3) * chunk_len).saturating_add_signed(self.distance.into())
    }
}

#[derive(Arbitrary, Debug)]
enum Damage<'a> {
    Cut(Place),
    Flip(Place, u8),
    Extend(&'a [u8]),
    DropFirstChunk,
}

#[derive(Arbitrary, Debug)]
enum Step {
    Read(u16),
    FromStart(u64),
    FromHere(i32),
    FromEnd(i32),
}

fn damaged<S: Suite>(mut sealed: Vec<u8>, damage: &Damage) -> Vec<u8> {
    let stride = Chunked::<S>::SEALED_CHUNK_LEN;
    let len = sealed.len();
    match *damage {
        Damage::Cut(place) => sealed.truncate(place.at(stride)),
        Damage::Flip(place, mask) => sealed[place.at(stride) % len] ^= mask,
        Damage::Extend(extra) => sealed.extend_from_slice(extra),
        Damage::DropFirstChunk => drop(sealed.drain(HEADER_LEN..len.min(HEADER_LEN + stride))),
    }
    sealed
}

fn run<S: Suite>(case: Case) {
    let cipher = Chunked::<S>::new(&Default::default());
    let message = testkit::reference::pattern(case.len.at(CHUNK_LEN), 0);
    let (head, tail) = message.split_at(case.split.at(CHUNK_LEN).min(message.len()));
    let mut writer = cipher.writer(case.context, Vec::new()).unwrap();
    writer.write_all(head).and_then(|()| writer.write_all(tail)).unwrap();
    let original = writer.finish().unwrap();

    let sealed = case.damage.iter().fold(original.clone(), damaged::<S>);
    let is_intact = sealed == original;
    let opened = cipher.decrypt(Payload { msg: &sealed, aad: case.context });
    assert_eq!(opened.ok().as_ref(), is_intact.then_some(&message));

    let Ok(mut reader) = cipher.reader(case.context, Cursor::new(&sealed)) else {
        return assert!(!sealed.starts_with(&original[..HEADER_LEN]));
    };
    let mut model = Cursor::new(&message);
    for step in case.steps.iter().take(16) {
        let target = match *step {
            Step::FromStart(position) => SeekFrom::Start(position),
            Step::FromHere(offset) => SeekFrom::Current(offset.into()),
            Step::FromEnd(offset) => SeekFrom::End(offset.into()),
            Step::Read(len) => {
                let mut piece = vec![0; usize::from(len) + 1];
                let Ok(len) = reader.read(&mut piece).inspect_err(|_| assert!(!is_intact)) else { continue };
                let mut expected = vec![0; len.max(1)];
                assert_eq!(model.read(&mut expected).unwrap(), len);
                assert_eq!(piece[..len], expected[..len]);
                continue;
            }
        };
        match reader.seek(target) {
            Ok(position) => assert_eq!(position, model.seek(target).unwrap()),
            Err(_) => assert!(!is_intact || model.clone().seek(target).is_err()),
        }
    }
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    if case.has_long_tags { run::<Mro6>(case) } else { run::<Aes128Ocb3>(case) }
});
