//! The committed vectors, checked with no system and no allocator.

#![no_std]
#![forbid(unsafe_code)]

mod chunked;
mod schemes;

use core::fmt;
use masked_aead::{
    aead::consts::*,
    dae::{Dae, Daead},
    gocb::{
        Gocb1, Gocb2, Ocb3,
        aes::{Aes128, Aes192, Aes256},
    },
    lae_spring::{Lae1Mac, Lae1With, Lae2With, Lae3With},
    opp_mro::{Mro4, Mro4Mac, Mro6, Mro6Mac, Mrs4, Mrs4Mac, Mrs6, Mrs6Mac, Mrso4, Mrso6, Opp},
    pae::{Paead1, Paead2, Pauth, Type0, Type1, Type2, Type3, Type4},
    pomd::{
        Pomd,
        sha2::{Sha256, Sha512},
    },
};

/// Written by build.rs.
pub static FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The scratch space that a check needs, for each byte that a vector may have. A batch takes the most.
pub const SCRATCH_PER_BYTE: usize = schemes::PACKETS;

/// The vectors from one file.
pub struct File {
    name: &'static str,
    lines: usize,
    vectors: &'static [Vector],
}

struct Vector {
    line: usize,
    case: Case,
}

/// What a vector says, and the code for the type that it is about.
enum Case {
    Message(fn(&schemes::Known, &mut [u8]) -> Verdict, schemes::Known),
    Sweep(schemes::WithKey, schemes::Sweep),
    Chunked(fn(&chunked::Known, &mut [u8]) -> Verdict, chunked::Known),
}

/// The error says what went wrong.
type Verdict = Result<(), &'static str>;

fn ensure(holds: bool, otherwise: &'static str) -> Verdict {
    holds.then_some(()).ok_or(otherwise)
}

impl File {
    /// Checks each vector whose inputs come to at most `most_bytes`, and returns a line for the log.
    ///
    /// # Panics
    /// A vector fails, or none is short enough.
    pub fn check(&self, most_bytes: usize, scratch: &mut [u8]) -> impl fmt::Display + use<> {
        let mut passed = 0;
        for vector in self.vectors.iter().filter(|vector| vector.case.input_bytes() <= most_bytes) {
            if let Err(fault) = vector.case.check(scratch) {
                panic!("{}.jsonl, line {}: {fault}", self.name, vector.line);
            }
            passed += 1;
        }
        assert!(passed > 0, "{}.jsonl: no vector was checked", self.name);
        Report { name: self.name, passed, skipped: self.lines - passed }
    }
}

impl Case {
    fn input_bytes(&self) -> usize {
        match self {
            Self::Message(_, known) => known.associated_len + known.message_len,
            Self::Sweep(_, sweep) => sweep.lengths().map(|(associated, message)| associated + message).sum(),
            Self::Chunked(_, known) => known.message_len,
        }
    }

    fn check(&self, scratch: &mut [u8]) -> Verdict {
        match self {
            Self::Message(check, known) => check(known, scratch),
            Self::Sweep(with_key, sweep) => with_key(sweep.key, &mut |cipher| sweep.check(cipher, scratch)),
            Self::Chunked(check, known) => check(known, scratch),
        }
    }
}

struct Report {
    name: &'static str,
    passed: usize,
    skipped: usize,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.jsonl: {} passed, {} skipped", self.name, self.passed, self.skipped)
    }
}

/// Where in the pattern each input starts.
const MESSAGE_START: usize = 0;
const ASSOCIATED_START: usize = 100;

/// The bytes from which every vector's inputs are cut.
fn pattern(start: usize) -> impl Iterator<Item = u8> {
    const PERIOD: u8 = 251;
    (0..PERIOD).cycle().skip(start)
}

/// Takes `len` bytes from the front of `scratch`, and fills them with the pattern.
fn take_pattern<'a>(scratch: &mut &'a mut [u8], len: usize, start: usize) -> &'a mut [u8] {
    let bytes = scratch.split_off_mut(..len).expect("the scratch space is too small");
    bytes.iter_mut().zip(pattern(start)).for_each(|(byte, value)| *byte = value);
    bytes
}

fn is_pattern(bytes: &[u8], start: usize) -> bool {
    bytes.iter().copied().eq(pattern(start).take(bytes.len()))
}
