//! Failures of the system, and not of the file.

use crate::support::*;
use std::io::{self, Cursor, ErrorKind, Read};
use storage::Scheme;
use vault::format::{self, Span, error::Error};

/// Gives one error half way through its bytes, and then goes on.
struct Stumbling {
    halves: [Cursor<Vec<u8>>; 2],
    error: Option<ErrorKind>,
}

impl Stumbling {
    fn new(mut bytes: Vec<u8>, error: ErrorKind) -> Self {
        let second = bytes.split_off(bytes.len() / 2);
        Self { halves: [bytes, second].map(Cursor::new), error: Some(error) }
    }
}

impl Read for Stumbling {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.halves[0].read(buffer)? {
            0 => self.error.take().map_or_else(|| self.halves[1].read(buffer), |kind| Err(kind.into())),
            len => Ok(len),
        }
    }
}

#[test]
fn a_read_is_tried_again_only_if_it_was_interrupted() {
    for (layout, unit) in layouts() {
        let len = 3 * unit;
        let seal_despite = |error| {
            let mut file = Vec::new();
            let input = Stumbling::new(plaintext(len), error);
            format::seal(under(&key()), Scheme::Ocb3, input, &mut file).map(|()| file)
        };
        let open_despite = |error| {
            let mut output = Vec::new();
            let input = Stumbling::new(seal(layout, Scheme::Ocb3, len), error);
            format::read_through(under(&key()), input, Span::ALL, &mut output).map(|()| output)
        };
        assert!(open(&seal_despite(ErrorKind::Interrupted).unwrap()).unwrap() == plaintext(len));
        assert!(open_despite(ErrorKind::Interrupted).unwrap() == plaintext(len));
        for outcome in [seal_despite(ErrorKind::TimedOut), open_despite(ErrorKind::TimedOut)] {
            assert!(matches!(outcome, Err(Error::Read(cause)) if cause.kind() == ErrorKind::TimedOut));
        }
    }
}
