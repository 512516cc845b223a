//! Where keys come from.

use crate::{input::Source, typed_key};
use anyhow::{Result, anyhow};
use std::{io, path::Path};
use storage::Keys;

pub fn look_up(path: &Path) -> Result<()> {
    Source::look_up(path).map_err(|error| cannot_read(path, error))
}

pub fn open(path: &Path) -> Result<Source> {
    Source::open(path).map_err(|error| cannot_read(path, error))
}

pub fn read(source: &Source) -> Result<Keys> {
    Keys::from_open_file(&source.file).map_err(|error| match error.downcast::<storage::Error>() {
        Ok(refusal) => {
            anyhow!("{} is not a key file: {refusal}; `vault keygen` makes one", source.path.display())
        }
        Err(error) => cannot_read(&source.path, error),
    })
}

fn cannot_read(path: &Path, error: io::Error) -> anyhow::Error {
    if typed_key::is_in(path.as_os_str()) {
        return anyhow!(
            "that looks like a key, and not the name of a key file; other users can see a command line, so give \
             the file, or `-` for standard input"
        );
    }
    anyhow!(error).context(format!("cannot read the key file {}", path.display()))
}
