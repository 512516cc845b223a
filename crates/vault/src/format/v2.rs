//! Version 2: the prefix, and then a chunked message under the user's key, whose context is that prefix.

use super::{
    buffer::{BUFFER_LEN, Buffer, Idle, read_up_to},
    error::Error,
    key::Key,
    prefix::{PREFIX_LEN, Prefix, Version},
    read_ahead::ReadAhead,
    scheme::Scheme,
    span::Span,
};
use chunked::{ChunkedAes256Daead, ChunkedAes256Ocb3, ChunkedMro6, ChunkedOpp6, HEADER_LEN, KeyInit};
use std::{
    io::{self, BufRead, BufWriter, Read, Seek, SeekFrom, Write},
    ops::ControlFlow,
};

/// Evaluates `$body` with `$cipher` naming the scheme's type.
macro_rules! with_suite {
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
            Scheme::Daead => {
                type $cipher = ChunkedAes256Daead;
                $body
            }
        }
    };
}

/// Seals all of `input`.
pub fn seal(
    key: &Key,
    scheme: Scheme,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> Result<(), Error> {
    let mut input = ReadAhead::new(input).map_err(Error::Read)?;
    seal_with(key, scheme, output, |writer| {
        while pass_on(input.next(BUFFER_LEN), writer)?.is_continue() {}
        Ok(())
    })
}

/// Seals what `write` writes. The file is finished only if that succeeds.
pub fn seal_with(
    key: &Key,
    scheme: Scheme,
    output: impl Write,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    let context = Prefix::new(Version::V2, scheme).to_bytes();
    let mut output = BufWriter::with_capacity(BUFFER_LEN, output);
    output.write_all(&context).map_err(Error::Write)?;
    with_suite!(scheme, Cipher => {
        let mut writer = Cipher::new(key.bytes().into()).writer(&context, output).map_err(write_error)?;
        write(&mut writer)?;
        writer.try_finish().map_err(write_error)
    })
}

/// A sealed file whose header has been verified.
pub struct Opener<'k> {
    pub scheme: Scheme,
    key: &'k Key,
    context: [u8; PREFIX_LEN],
    header: Vec<u8>,
}

impl<'k> Opener<'k> {
    /// Reads the message's header, and finds the key that it commits to.
    pub fn new(keys: &'k [Key], prefix: Prefix, input: impl Read) -> Result<Self, Error> {
        let scheme = prefix.scheme()?;
        let context = prefix.to_bytes();
        let mut header = Vec::new();
        read_up_to(input, HEADER_LEN, &mut header)?;
        for key in keys {
            match with_suite!(scheme, Cipher => Cipher::new(key.bytes().into()).opener(&context, &header).err())
            {
                None => return Ok(Self { scheme, key, context, header }),
                Some(chunked::Error::WrongKeyOrContext) => {}
                Some(error) => return Err(error.into()),
            }
        }
        Err(chunked::Error::WrongKeyOrContext.into())
    }

    /// See [`format::read_through`](crate::format::read_through).
    pub fn read_through(
        self,
        rest: impl Read + Send + 'static,
        span: Span,
        output: impl Write,
    ) -> Result<(), Error> {
        let message = self.header.chain(ReadAhead::new(rest).map_err(Error::Read)?);
        with_suite!(self.scheme, Cipher => {
            let mut reader = Cipher::new(self.key.bytes().into()).reader(&self.context, message).map_err(read_error)?;
            check_offset(span, skip(&mut reader, span.offset).map_err(read_error)?)?;
            copy(reader.take(span.length), output)
        })
    }

    /// As [`read_through`](Self::read_through), but jumps to the first chunk of the range.
    pub fn read_at(self, mut file: impl Read + Seek, span: Span, output: impl Write) -> Result<(), Error> {
        file.seek(SeekFrom::Start(PREFIX_LEN as u64)).map_err(Error::Read)?;
        with_suite!(self.scheme, Cipher => {
            let mut reader = Cipher::new(self.key.bytes().into()).reader(&self.context, file).map_err(read_error)?;
            reader.seek(SeekFrom::Start(span.offset)).map_err(read_error)?;
            if reader.fill_buf().map_err(read_error)?.is_empty() {
                return check_offset(span, reader.seek(SeekFrom::End(0)).map_err(read_error)?);
            }
            copy(reader.take(span.length), output)
        })
    }
}

/// The plaintext in a chunked message of `sealed_len` bytes. It is unverified.
pub fn plaintext_len(scheme: Scheme, sealed_len: u64) -> Result<u64, Error> {
    Ok(with_suite!(scheme, Cipher => Cipher::message_len(sealed_len))?)
}

fn check_offset(Span { offset, .. }: Span, len: u64) -> Result<(), Error> {
    if offset > len { Err(Error::PastTheEnd { offset, len }) } else { Ok(()) }
}

/// Passes over up to `len` bytes, and returns how many. It verifies the chunk where it stops, as a seek and a read do.
fn skip(mut reader: impl BufRead, len: u64) -> io::Result<u64> {
    let mut skipped = 0;
    loop {
        let available = match reader.fill_buf() {
            Err(error) if Idle::is(&error) => continue,
            available => available?.len() as u64,
        };
        match (len - skipped).min(available) {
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
        if pass_on(buffer.take(BUFFER_LEN), &mut output)?.is_break() {
            return output.flush().map_err(write_error);
        }
    }
}

/// Does with `output` what one read calls for. It breaks at the end of the input.
fn pass_on(read: io::Result<&[u8]>, output: &mut dyn Write) -> Result<ControlFlow<()>, Error> {
    match read {
        Ok([]) => return Ok(ControlFlow::Break(())),
        Ok(bytes) => output.write_all(bytes).map_err(write_error)?,
        Err(error) if Idle::is(&error) => output.flush().map_err(write_error)?,
        Err(error) => return Err(read_error(error)),
    }
    Ok(ControlFlow::Continue(()))
}

fn read_error(error: io::Error) -> Error {
    error.downcast::<chunked::Error>().map_or_else(Error::Read, Error::from)
}

fn write_error(error: io::Error) -> Error {
    error.downcast::<chunked::Error>().map_or_else(Error::Write, Error::from)
}
