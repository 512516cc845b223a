//! Where bytes come from: a key file, and a file or pipe.

use crate::format::key::Key;
use anyhow::{Context, Result, ensure};
use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};
use zeroize::Zeroizing;

/// Far more than a key in any encoding, so that naming a huge file by mistake fails at once.
const LONGEST_KEY_FILE: usize = 4096;

pub fn read_key(path: &Path) -> Result<Key> {
    let mut contents = Zeroizing::new(Vec::with_capacity(LONGEST_KEY_FILE));
    File::open(path)
        .and_then(|file| file.take(LONGEST_KEY_FILE as u64).read_to_end(&mut contents))
        .with_context(|| format!("cannot read the key file {}", path.display()))?;
    Key::from_text(&contents).with_context(|| format!("{} is not a key", path.display()))
}

pub enum Input {
    File {
        file: File,
        len: u64,
    },
    /// Whatever cannot seek, or has no known length.
    Pipe(Box<dyn Read>),
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Pipe(Box::new(io::stdin().lock())));
        }
        let (metadata, file) = File::open(path)
            .and_then(|file| Ok((file.metadata()?, file)))
            .with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(!metadata.is_dir(), "cannot read {}: it is a directory", path.display());
        Ok(if metadata.is_file() {
            Self::File { file, len: metadata.len() }
        } else {
            Self::Pipe(Box::new(file))
        })
    }

    pub fn len(&self) -> Option<u64> {
        match self {
            Self::File { len, .. } => Some(*len),
            Self::Pipe(_) => None,
        }
    }

    pub fn into_reader(self) -> Box<dyn Read> {
        match self {
            Self::File { file, .. } => Box::new(file),
            Self::Pipe(pipe) => pipe,
        }
    }
}
