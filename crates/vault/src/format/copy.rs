//! Moving plaintext between a reader and a writer.

use super::{
    buffer::{BUFFER_LEN, Buffer, Idle},
    error::Error,
};
use std::{
    io::{self, BufRead, Read, Write},
    ops::ControlFlow,
};

/// Repeats a call for as long as the input only says that it is idle.
pub fn patiently<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(error) if Idle::is(&error) => {}
            outcome => return outcome,
        }
    }
}

/// Passes over up to `len` bytes, and returns how many. It verifies the chunk where it stops, as a seek and a read do.
pub fn skip(mut reader: impl BufRead, len: u64) -> io::Result<u64> {
    let mut skipped = 0;
    loop {
        let available = patiently(|| reader.fill_buf().map(<[u8]>::len))? as u64;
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
pub fn copy(mut reader: impl Read, mut output: impl Write) -> Result<(), Error> {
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
pub fn pass_on(read: io::Result<&[u8]>, output: &mut dyn Write) -> Result<ControlFlow<()>, Error> {
    match read {
        Ok([]) => return Ok(ControlFlow::Break(())),
        Ok(bytes) => output.write_all(bytes).map_err(write_error)?,
        Err(error) if Idle::is(&error) => output.flush().map_err(write_error)?,
        Err(error) => return Err(read_error(error)),
    }
    Ok(ControlFlow::Continue(()))
}

pub fn read_error(error: io::Error) -> Error {
    error.downcast::<storage::Error>().map_or_else(Error::Read, Error::from)
}

pub fn write_error(error: io::Error) -> Error {
    error.downcast::<storage::Error>().map_or_else(Error::Write, Error::from)
}
