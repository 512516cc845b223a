#![doc = include_str!("../README.md")]

mod arguments;
#[cfg(unix)]
mod backend;
mod commands;
#[doc(hidden)]
pub mod format;
mod input;
mod new_file;
mod output;
mod progress;
#[cfg(unix)]
mod signals;
mod stream;

use arguments::Arguments;
use clap::Parser;
use format::error::Error;
use std::{
    io::{self, Write},
    process::ExitCode,
};

/// What a shell reports for SIGPIPE. It is not 0, which would claim that all the input was verified.
const BROKEN_PIPE: u8 = 141;

#[doc(hidden)]
pub fn main() -> ExitCode {
    #[cfg(unix)]
    signals::forbid_core_dumps();
    let Err(error) = commands::run(Arguments::parse()) else { return ExitCode::SUCCESS };
    if matches!(error.downcast_ref(), Some(Error::Write(cause)) if cause.kind() == io::ErrorKind::BrokenPipe)
    {
        return BROKEN_PIPE.into();
    }
    // If standard error is closed too, the exit status is all that is left to say it with.
    let _ = writeln!(io::stderr(), "vault: {error:#}");
    ExitCode::FAILURE
}
