//! Sealing a file.

use super::{
    Under,
    buffer::BUFFER_LEN,
    copy::{pass_on, write_error},
    error::Error,
    read_ahead::ReadAhead,
};
use std::io::{BufWriter, Read, Write};
use storage::{Scheme, Writer, fronts::Form};

/// Seals all of `input` as a vault file.
pub fn seal(
    under: Under,
    scheme: Scheme,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> Result<(), Error> {
    let mut input = ReadAhead::new(input).map_err(Error::Read)?;
    seal_with(under, Form::Vault, scheme, output, |writer| {
        while pass_on(input.next(BUFFER_LEN), writer)?.is_continue() {}
        Ok(())
    })
}

/// Seals what `write` writes. The file is finished only if that succeeds.
pub fn seal_with(
    under: Under,
    form: Form,
    scheme: Scheme,
    output: impl Write,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    let writing = under.keys.writing(form, scheme, under.context)?;
    let mut writer =
        Writer::new(writing, BufWriter::with_capacity(BUFFER_LEN, output)).map_err(write_error)?;
    write(&mut writer)?;
    writer.try_finish().map_err(write_error)
}
