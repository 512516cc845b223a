//! Where keys come from.

use crate::{format::key::Key, input::Source, typed_key};
use anyhow::{Context, Result, anyhow};
use std::{
    io::{self, Read},
    path::Path,
};
use zeroize::Zeroizing;

/// Far more than a key in any encoding, so that naming a huge file by mistake fails at once.
const LONGEST_KEY_FILE: usize = 4096;

pub fn look_up(path: &Path) -> Result<()> {
    Source::look_up(path).map_err(|error| cannot_read(path, error))
}

pub fn open(path: &Path) -> Result<Source> {
    Source::open(path).map_err(|error| cannot_read(path, error))
}

pub fn read(source: Source) -> Result<Key> {
    let mut contents = Zeroizing::new(Vec::with_capacity(LONGEST_KEY_FILE));
    let mut start = source.file.take(LONGEST_KEY_FILE as u64);
    start.read_to_end(&mut contents).map_err(|error| cannot_read(&source.path, error))?;
    Key::from_text(&contents).with_context(|| format!("{} is not a key", source.path.display()))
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
