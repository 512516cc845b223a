//! Keys and files for the tests. The files come from typed ciphers, as the specification lays them out.

use chunked::{Aes256Daead, Aes256Ocb3, Chunked, KeyInit, Mro6, Opp6, Payload, Suite};
use std::io;
use storage::{Error, Keys, Scheme};

pub const CONTEXT: &[u8] = b"a context";

pub fn key(number: u16) -> [u8; 32] {
    *number.to_be_bytes().repeat(16).first_chunk().unwrap()
}

pub fn text_of(numbers: impl IntoIterator<Item = u16>) -> String {
    numbers.into_iter().map(|number| hex::encode(key(number)) + "\n").collect()
}

pub fn keys(numbers: impl IntoIterator<Item = u16>) -> Keys {
    Keys::from_text(text_of(numbers)).unwrap()
}

/// The period is prime, so no two nearby chunks are equal.
pub fn pattern(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

/// `pattern(len)` under key `number`: as a message, and as a vault file.
pub fn both_forms(scheme: Scheme, number: u16, len: usize) -> [Vec<u8>; 2] {
    fn seal<S: Suite>(scheme_number: u8, number: u16, len: usize) -> [Vec<u8>; 2] {
        let cipher = Chunked::<S>::new_from_slice(&key(number)).unwrap();
        [&b""[..], &[b"MAEVAULT\x02", &[scheme_number][..]].concat()].map(|prefix| {
            let message = cipher.encrypt(Payload { msg: &pattern(len), aad: &[prefix, CONTEXT].concat() });
            [prefix, &message.unwrap()].concat()
        })
    }
    match scheme.name() {
        "ocb3" => seal::<Aes256Ocb3>(1, number, len),
        "opp6" => seal::<Opp6>(2, number, len),
        "mro6" => seal::<Mro6>(3, number, len),
        _ => seal::<Aes256Daead>(4, number, len),
    }
}

#[track_caller]
pub fn cause(error: io::Error) -> Error {
    error.downcast().unwrap()
}
