//! Opening a file of either version, with whichever of several keys is its own.

use super::{
    error::Error,
    key::Key,
    prefix::{Prefix, Version},
    scheme::Scheme,
    span::Span,
    v1, v2,
};
use std::io::{Read, Seek, Write};

/// Writes the verified bytes of `span`, reading through all that comes before it.
///
/// It writes fewer only if it has verified the end of the file, so a cut file cannot pass for a short one.
pub fn read_through(
    keys: &[Key],
    mut input: impl Read + Send + 'static,
    span: Span,
    output: impl Write,
) -> Result<(), Error> {
    Opener::new(keys, &mut input)?.read_through(input, span, output)
}

/// As [`read_through`], but jumps to the start of `span`. The sealed file starts at position 0 of `input`.
pub fn read_at(
    keys: &[Key],
    mut input: impl Read + Seek,
    span: Span,
    output: impl Write,
) -> Result<(), Error> {
    match Opener::new(keys, &mut input)? {
        Opener::V1(opener) => opener.read_at(input, span, output),
        Opener::V2(opener) => opener.read_at(input, span, output),
    }
}

/// Seals a file's contents again, in version 2 and by default with the scheme that it had.
///
/// The output gets its last chunk only after the input's has been verified, so a failure leaves nothing that opens.
pub fn rekey(
    keys: &[Key],
    new_key: &Key,
    scheme: Option<Scheme>,
    mut input: impl Read + Send + 'static,
    output: impl Write,
) -> Result<(), Error> {
    let opener = Opener::new(keys, &mut input)?;
    let scheme = scheme.unwrap_or(opener.scheme());
    v2::seal_with(new_key, scheme, output, |writer| opener.read_through(input, Span::ALL, writer))
}

/// A file whose header has been read and verified.
enum Opener<'k> {
    V1(v1::opener::Opener),
    V2(v2::Opener<'k>),
}

impl<'k> Opener<'k> {
    fn new(keys: &'k [Key], mut input: impl Read) -> Result<Self, Error> {
        let prefix = Prefix::read(&mut input)?;
        match prefix.version {
            Version::V1 => v1::opener::Opener::new(keys, prefix, input).map(Self::V1),
            Version::V2 => v2::Opener::new(keys, prefix, input).map(Self::V2),
        }
    }

    fn scheme(&self) -> Scheme {
        match self {
            Self::V1(opener) => opener.scheme,
            Self::V2(opener) => opener.scheme,
        }
    }

    fn read_through(
        self,
        rest: impl Read + Send + 'static,
        span: Span,
        output: impl Write,
    ) -> Result<(), Error> {
        match self {
            Self::V1(opener) => opener.read_through(rest, span, output),
            Self::V2(opener) => opener.read_through(rest, span, output),
        }
    }
}
