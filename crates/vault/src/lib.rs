#![doc = include_str!("../README.md")]

mod arguments;
#[cfg(unix)]
mod backend;
mod commands;
#[doc(hidden)]
pub mod format;
mod input;
mod key_file;
mod new_file;
mod output;
mod prepare;
mod progress;
#[cfg(unix)]
mod signals;
mod stream;
mod typed_key;
mod unchanged;

use arguments::Arguments;
use clap::Parser;
use format::error::Error;
use std::{
    io::{self, Write},
    process::ExitCode,
};

/// What clap exits with.
const BAD_ARGUMENTS: u8 = 2;
/// What a shell reports for SIGPIPE. It is not 0, which would claim that all the input was verified.
const BROKEN_PIPE: u8 = 141;

#[doc(hidden)]
pub fn main() -> ExitCode {
    #[cfg(unix)]
    signals::forbid_core_dumps();
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if typed_key::hide(error.to_string()) == error.to_string() => error.exit(),
        Err(error) => return complain(error.to_string(), BAD_ARGUMENTS.into()),
    };
    let Err(error) = commands::run(arguments) else { return ExitCode::SUCCESS };
    if error.is::<commands::NoNewKey>() {
        return complain(format!("vault: {error}\n"), BAD_ARGUMENTS.into());
    }
    if matches!(error.downcast_ref(), Some(Error::Write(cause)) if cause.kind() == io::ErrorKind::BrokenPipe)
    {
        return BROKEN_PIPE.into();
    }
    complain(format!("vault: {error:#}\n"), ExitCode::FAILURE)
}

fn complain(message: String, status: ExitCode) -> ExitCode {
    // If standard error is closed too, the exit status is all that is left to say it with.
    let _ = io::stderr().write_all(typed_key::hide(message).as_bytes());
    status
}
