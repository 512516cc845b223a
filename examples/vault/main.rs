//! Keeps large files encrypted, and reads them by range: `cargo run --release --example vault -- --help`.
//!
//! `docs/vault.md` is its manual.

mod arguments;
mod format;
mod input;
mod output;
mod progress;
#[cfg(unix)]
mod signals;

use anyhow::{Result, ensure};
use arguments::{Command, Files};
use clap::Parser;
use format::{error::Error, header::SegmentSize, key::Key, opener::Opener, scheme::Scheme, sealer};
use input::Input;
use std::{
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

/// What a shell reports for SIGPIPE. It is not 0, which would claim that all the input was verified.
const BROKEN_PIPE: u8 = 141;

fn keygen(file: &Path) -> Result<()> {
    let text = Key::generate()?.to_text();
    output::write_to(file, |output| Ok(output.write_all(&text).map_err(Error::Write)?))
}

fn seal(files: &Files, scheme: Scheme, segment_size: SegmentSize) -> Result<()> {
    ensure!(!output::is_terminal(&files.output), "a sealed file is not text: give --output, or redirect it");
    let (key, input) = (input::read_key(&files.key)?, Input::open(&files.input)?);
    output::write_to(&files.output, |output| {
        let input = progress::bar(input.len(), &files.output).wrap_read(input.into_reader());
        Ok(sealer::seal(&key, scheme, segment_size, input, output)?)
    })
}

fn open(files: &Files) -> Result<()> {
    let (key, input) = (input::read_key(&files.key)?, Input::open(&files.input)?);
    output::write_to(&files.output, |output| {
        let input = progress::bar(input.len(), &files.output).wrap_read(input.into_reader());
        Ok(Opener::new(&key, input)?.read_through(0, u64::MAX, output)?)
    })
}

fn read(files: &Files, offset: u64, length: Option<u64>) -> Result<()> {
    let (key, input) = (input::read_key(&files.key)?, Input::open(&files.input)?);
    output::write_to(&files.output, |output| {
        let output = progress::bar(length, &files.output).wrap_write(output);
        let length = length.unwrap_or(u64::MAX);
        Ok(match input {
            Input::File { file, .. } => Opener::new(&key, file)?.read_at(offset, length, output),
            Input::Pipe(pipe) => Opener::new(&key, pipe)?.read_through(offset, length, output),
        }?)
    })
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Keygen { file } => keygen(&file),
        Command::Seal { files, scheme, segment_size } => seal(&files, scheme, segment_size),
        Command::Open { files } => open(&files),
        Command::Read { files, offset, length } => read(&files, offset, length),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    if matches!(error.downcast_ref(), Some(Error::Write(cause)) if cause.kind() == io::ErrorKind::BrokenPipe)
    {
        return BROKEN_PIPE.into();
    }
    // If standard error is closed too, the exit status is all that is left to say it with.
    let _ = writeln!(io::stderr(), "vault: {error:#}");
    ExitCode::FAILURE
}
