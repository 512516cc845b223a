//! Version 2: the prefix, and then a chunked message under the user's key, whose context is that prefix.

use super::{
    Span,
    buffer::{BUFFER_LEN, Buffer},
    error::Error,
    key::Key,
    prefix::{Prefix, Version},
    read_ahead::ReadAhead,
    scheme::Scheme,
};
use chunked::{ChunkedAes256Ocb3, ChunkedMro6, ChunkedOpp6, KeyInit};
use std::io::{self, BufRead, BufWriter, Read, Seek, SeekFrom, Write};

/// Evaluates `$body` with `$cipher` naming the scheme's type.
macro_rules! with_cipher {
    ($scheme:expr, $cipher:ident => $body:expr) => {
        match $scheme {
            Scheme::Ocb3 => {
                type $cipher = ChunkedAes256Ocb3;
                $body
            }
            Scheme::Opp6 => {
                type $cipher = ChunkedOpp6;
                $body
            }
            Scheme::Mro6 => {
                type $cipher = ChunkedMro6;
                $body
            }
        }
    };
}

pub fn seal(
    key: &Key,
    scheme: Scheme,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> Result<(), Error> {
    let mut input = ReadAhead::new(input).map_err(Error::Read)?;
    let context = Prefix::new(Version::V2, scheme).to_bytes();
    let mut output = BufWriter::with_capacity(BUFFER_LEN, output);
    output.write_all(&context).map_err(Error::Write)?;
    with_cipher!(scheme, Cipher => {
        let mut writer = Cipher::new(key.bytes().into()).writer(&context, output).map_err(write_error)?;
        while let bytes @ [_, ..] = input.next(BUFFER_LEN).map_err(Error::Read)? {
            writer.write_all(bytes).map_err(write_error)?;
        }
        writer.finish().map_err(write_error)?;
    });
    Ok(())
}

pub fn read_through(
    key: &Key,
    prefix: Prefix,
    input: impl Read + Send + 'static,
    span: Span,
    output: impl Write,
) -> Result<(), Error> {
    let input = ReadAhead::new(input).map_err(Error::Read)?;
    with_cipher!(prefix.scheme()?, Cipher => {
        let mut reader = Cipher::new(key.bytes().into()).reader(&prefix.to_bytes(), input).map_err(read_error)?;
        check_offset(span, skip(&mut reader, span.offset).map_err(read_error)?)?;
        copy(reader.take(span.length), output)
    })
}

pub fn read_at(
    key: &Key,
    prefix: Prefix,
    input: impl Read + Seek,
    span: Span,
    output: impl Write,
) -> Result<(), Error> {
    with_cipher!(prefix.scheme()?, Cipher => {
        let mut reader = Cipher::new(key.bytes().into()).reader(&prefix.to_bytes(), input).map_err(read_error)?;
        reader.seek(SeekFrom::Start(span.offset)).map_err(read_error)?;
        if reader.fill_buf().map_err(read_error)?.is_empty() {
            return check_offset(span, reader.seek(SeekFrom::End(0)).map_err(read_error)?);
        }
        copy(reader.take(span.length), output)
    })
}

/// The plaintext in a chunked message of `sealed_len` bytes. It is unverified.
pub fn plaintext_len(scheme: Scheme, sealed_len: u64) -> Result<u64, Error> {
    Ok(with_cipher!(scheme, Cipher => Cipher::message_len(sealed_len))?)
}

fn check_offset(Span { offset, .. }: Span, len: u64) -> Result<(), Error> {
    if offset > len { Err(Error::PastTheEnd { offset, len }) } else { Ok(()) }
}

/// Passes over up to `len` bytes, and returns how many. It verifies the chunk where it stops, as a seek and a read do.
fn skip(mut reader: impl BufRead, len: u64) -> io::Result<u64> {
    let mut skipped = 0;
    loop {
        match (len - skipped).min(reader.fill_buf()?.len() as u64) {
            0 => return Ok(skipped),
            step => {
                reader.consume(step as usize);
                skipped += step;
            }
        }
    }
}

/// Unlike `io::copy`, it says which side failed, and wipes the plaintext that passed through it.
fn copy(mut reader: impl Read, mut output: impl Write) -> Result<(), Error> {
    let mut buffer = Buffer::new();
    loop {
        if buffer.needs_filling() {
            buffer.fill(&mut reader, BUFFER_LEN);
        }
        match buffer.take(BUFFER_LEN).map_err(read_error)? {
            [] => return output.flush().map_err(Error::Write),
            bytes => output.write_all(bytes).map_err(Error::Write)?,
        }
    }
}

fn read_error(error: io::Error) -> Error {
    error.downcast::<chunked::Error>().map_or_else(Error::Read, Error::from)
}

fn write_error(error: io::Error) -> Error {
    error.downcast::<chunked::Error>().map_or_else(Error::Write, Error::from)
}
