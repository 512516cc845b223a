//! Opening a file of any form and version.

use super::{
    Span, Under,
    buffer::read_up_to,
    copy::{copy, patiently, read_error, skip},
    error::Error,
    read_ahead::ReadAhead,
    sealer::seal_with,
    v1,
};
use chunked::Reader;
use std::io::{BufRead, Cursor, Read, Seek, SeekFrom, Write};
use storage::{
    Keys, START_LEN, Scheme,
    fronts::{AnyScheme, FileKey, Form, header_len},
};

/// Writes the verified bytes of `span`, reading through all that comes before it.
///
/// A span that reaches the end of the file verifies that end, so a cut file cannot pass for a short one.
pub fn read_through(
    under: Under,
    mut input: impl Read + Send + 'static,
    span: Span,
    output: impl Write,
) -> Result<(), Error> {
    Opener::new(under, &mut input)?.read_through(input, span, output)
}

/// As [`read_through`], but jumps to the start of `span`. The sealed file starts at position 0 of `input`.
pub fn read_at(
    under: Under,
    mut input: impl Read + Seek,
    span: Span,
    output: impl Write,
) -> Result<(), Error> {
    let (key, surplus) = match Opener::new(under, &mut input)? {
        Opener::V1(opener) => return opener.read_at(input, span, output),
        Opener::Current { key, surplus } => (key, surplus),
    };
    input.seek_relative(-(surplus.len() as i64)).map_err(Error::Read)?;
    let mut reader = Reader::after_header(key, input);
    reader.seek(SeekFrom::Start(span.offset)).map_err(read_error)?;
    if reader.fill_buf().map_err(read_error)?.is_empty() {
        return check_offset(span, reader.seek(SeekFrom::End(0)).map_err(read_error)?);
    }
    copy_span(reader, span, output)
}

/// Seals a file's contents again, by default with the scheme that it had. Version 1 becomes version 2.
///
/// The output gets its last chunk only after the input's has been verified, so a failure leaves nothing that opens.
pub fn rekey(
    under: Under,
    new_keys: &Keys,
    scheme: Option<Scheme>,
    mut input: impl Read + Send + 'static,
    output: impl Write,
) -> Result<(), Error> {
    let opener = Opener::new(under, &mut input)?;
    let (form, own_scheme) = match &opener {
        Opener::V1(opener) => (Form::Vault, opener.scheme),
        Opener::Current { key, .. } => (key.form, key.scheme),
    };
    let write = |writer: &mut dyn Write| opener.read_through(input, Span::ALL, writer);
    seal_with(Under { keys: new_keys, ..under }, form, scheme.unwrap_or(own_scheme), output, write)
}

/// A file whose header has been read and verified.
pub(super) enum Opener {
    V1(v1::opener::Opener),
    Current {
        key: Box<FileKey>,
        /// What was read beyond the header.
        surplus: Vec<u8>,
    },
}

/// As much as the header of any form or version has.
pub(super) fn read_start(input: impl Read) -> Result<Vec<u8>, Error> {
    const { assert!(v1::header::HEADER_LEN == START_LEN) };
    let mut start = Vec::new();
    read_up_to(input, START_LEN, &mut start)?;
    Ok(start)
}

impl Opener {
    fn new(under: Under, input: impl Read) -> Result<Self, Error> {
        Self::from_start(under, &read_start(input)?)
    }

    pub fn from_start(under: Under, start: &[u8]) -> Result<Self, Error> {
        match under.keys.file_key(under.context, start) {
            Err(storage::Error::Version1) => v1::opener::Opener::new(under, start).map(Self::V1),
            key => Ok(Self::Current { key: key?, surplus: start[header_len(start)..].into() }),
        }
    }

    fn read_through(
        self,
        rest: impl Read + Send + 'static,
        span: Span,
        output: impl Write,
    ) -> Result<(), Error> {
        let (key, surplus) = match self {
            Self::V1(opener) => return opener.read_through(rest, span, output),
            Self::Current { key, surplus } => (key, surplus),
        };
        let chunks = Cursor::new(surplus).chain(ReadAhead::new(rest).map_err(Error::Read)?);
        let mut reader = Reader::after_header(key, chunks);
        check_offset(span, skip(&mut reader, span.offset).map_err(read_error)?)?;
        copy_span(reader, span, output)
    }
}

/// The reader is at the start of `span`.
fn copy_span(mut reader: Reader<AnyScheme, impl Read>, span: Span, output: impl Write) -> Result<(), Error> {
    copy((&mut reader).take(span.length), output)?;
    patiently(|| reader.look_past()).map_err(read_error)
}

fn check_offset(Span { offset, .. }: Span, len: u64) -> Result<(), Error> {
    if offset > len { Err(Error::PastTheEnd { offset, len }) } else { Ok(()) }
}
