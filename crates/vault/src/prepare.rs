//! Opening a command's keys, input and output, with every check that can be made before the work starts.

use crate::{
    input::{Input, Source},
    key_file,
    output::Output,
};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use storage::Keys;

/// Gives the keys of each key file, in order.
pub fn prepare(key_files: &[PathBuf], input: &Path, output: &Path) -> Result<(Vec<Keys>, Input, Output)> {
    look_up(key_files, input)?;
    // First, as a shell would open it, and while `/dev/fd` holds nothing of ours.
    let output = Output::open(output)?;
    let (keys, input) = open_inputs(key_files, input, Some(&output))?;
    Ok((keys, input, output))
}

/// The same for a command that writes nothing.
pub fn prepare_inputs(key_files: &[PathBuf], input: &Path) -> Result<(Vec<Keys>, Input)> {
    look_up(key_files, input)?;
    open_inputs(key_files, input, None)
}

fn look_up(key_files: &[PathBuf], input: &Path) -> Result<()> {
    key_files.iter().try_for_each(|path| key_file::look_up(path))?;
    Input::look_up(input)
}

fn open_inputs(key_files: &[PathBuf], input: &Path, output: Option<&Output>) -> Result<(Vec<Keys>, Input)> {
    let refuse_to_overwrite =
        |source: &Source, name| output.map_or(Ok(()), |it| it.refuse_to_overwrite(&source.file, name));

    // Ordinary files are read and closed at once, so there may be thousands. A stream waits until it is known to be no other.
    let mut keys = Vec::new();
    let mut streams: Vec<(usize, Source)> = Vec::new();
    for (index, path) in key_files.iter().enumerate() {
        let source = key_file::open(path)?;
        refuse_to_overwrite(&source, "the key file")?;
        if source.is_ordinary_file() {
            keys.push(Some(key_file::read(&source)?));
            continue;
        }
        let is_shared = streams
            .iter()
            .any(|(_, earlier)| source.shares_stream_with(earlier) || earlier.shares_stream_with(&source));
        ensure!(!is_shared, "two keys are one stream: give one of them as a file");
        keys.push(None);
        streams.push((index, source));
    }

    let input = Input::open(input)?;
    let is_shared = streams.iter().any(|(_, source)| source.shares_stream_with(&input.source));
    ensure!(!is_shared, "the key and the input are one stream: give one of them as a file");
    refuse_to_overwrite(&input.source, "the input")?;
    for (index, source) in streams {
        keys[index] = Some(key_file::read(&source)?);
    }
    Ok((keys.into_iter().flatten().collect(), input))
}
