//! What each command does.

use crate::{
    arguments::{Arguments, Command, Files},
    format::{self, Layout, Span, error::Error, key::Key, scheme::Scheme},
    input::{Input, KeyFile},
    output::Output,
    progress::Progress,
};
use anyhow::{Result, ensure};
use std::{io::Write, path::Path};

pub fn run(arguments: Arguments) -> Result<()> {
    let progress = if arguments.quiet { Progress::Hidden } else { Progress::Shown };
    match arguments.command {
        Command::Keygen { file } => keygen(&file),
        Command::Seal { files, scheme, segment_size } => {
            let layout = segment_size.map_or(Layout::V2, |segment_size| Layout::V1 { segment_size });
            seal(&files, scheme, layout, progress)
        }
        Command::Open { files } => open(&files, progress),
        Command::Read { files, offset, length } => read(&files, offset, length, progress),
        Command::Info { input } => info(&input),
    }
}

fn keygen(file: &Path) -> Result<()> {
    let text = Key::generate()?.to_text();
    Output::open(file)?.write_with(|output| output.write_all(&text).map_err(Error::Write))
}

fn seal(files: &Files, scheme: Scheme, layout: Layout, progress: Progress) -> Result<()> {
    let (key, input, output) = prepare(files)?;
    ensure!(!output.is_terminal(), "a sealed file is not text: give --output a file, or redirect it");
    let bar = progress.bar(input.len(), &output);
    output.write_with(|output| format::seal(&key, scheme, layout, bar.wrap_read(input), output))
}

fn open(files: &Files, progress: Progress) -> Result<()> {
    let (key, input, output) = prepare(files)?;
    let bar = progress.bar(input.len(), &output);
    output.write_with(|output| format::read_through(&key, bar.wrap_read(input), Span::ALL, output))
}

fn read(files: &Files, offset: u64, length: Option<u64>, progress: Progress) -> Result<()> {
    let (key, input, output) = prepare(files)?;
    let bar = progress.bar(length, &output);
    let span = Span { offset, length: length.unwrap_or(u64::MAX) };
    output.write_with(|output| {
        if input.is_named_file() {
            format::read_at(&key, input, span, bar.wrap_write(output))
        } else {
            format::read_through(&key, input, span, bar.wrap_write(output))
        }
    })
}

fn info(path: &Path) -> Result<()> {
    Input::look_up(path)?;
    let input = Input::open(path)?;
    let output = Output::standard()?;
    output.refuse_to_overwrite(input.stream(), "the input")?;
    let file_len = input.len();
    let info = format::info(input, file_len)?;
    output.write_with(|output| write!(output, "{info}").map_err(Error::Write))
}

/// Makes every check that can be made before the work starts.
fn prepare(files: &Files) -> Result<(Key, Input, Output)> {
    KeyFile::look_up(&files.key)?;
    Input::look_up(&files.input)?;
    // First, as a shell would open it, and while `/dev/fd` holds nothing of ours.
    let output = Output::open(&files.output)?;
    let key_file = KeyFile::open(&files.key)?;
    let input = Input::open(&files.input)?;
    ensure!(
        !key_file.shares_stream_with(&input),
        "the key and the input are one stream: give one of them as a file"
    );
    output.refuse_to_overwrite(input.stream(), "the input")?;
    output.refuse_to_overwrite(key_file.stream(), "the key file")?;
    Ok((key_file.read()?, input, output))
}
