//! Where bytes come from: a file, a pipe or standard input.

use crate::stream::{self, Kind};
use anyhow::{Context, Result, ensure};
use std::{
    fs::File,
    io::{self, IsTerminal, Seek},
    path::{Path, PathBuf},
};

/// A key file or the data, open for reading.
pub struct Source {
    pub file: File,
    pub path: PathBuf,
}

impl Source {
    /// `/dev/fd/3` names whatever we open first, unless the caller has passed that descriptor. So every such name is
    /// looked up before anything is opened.
    pub fn look_up(path: &Path) -> io::Result<()> {
        if cfg!(unix) && !stream::is_dash(path) { path.metadata().map(drop) } else { Ok(()) }
    }

    pub fn open(path: &Path) -> io::Result<Self> {
        // Opening `/dev/stdin` again would turn a closed stream into an empty one, and fail for a socket.
        let is_named = |standard: &File| {
            matches!(Kind::of_stream(standard), Kind::Device | Kind::Socket)
                && stream::is_link_to(path, standard)
        };
        let file = if stream::is_dash(path) {
            stream::standard(io::stdin())?
        } else {
            stream::standard(io::stdin()).ok().filter(is_named).map_or_else(|| File::open(path), Ok)?
        };
        Ok(Self { file, path: path.into() })
    }

    fn is_standard(&self) -> bool {
        stream::is_dash(&self.path)
    }

    /// Whether it is a file that nothing else reads through the same stream.
    pub fn is_ordinary_file(&self) -> bool {
        let leads_to_standard_input =
            || stream::standard(io::stdin()).is_ok_and(|it| stream::is_link_to(&self.path, &it));
        Kind::of_stream(&self.file) == Kind::Storage && !self.is_standard() && !leads_to_standard_input()
    }

    /// Whether reading this would use up `other`, or this would be taken for it.
    pub fn shares_stream_with(&self, other: &Self) -> bool {
        if self.is_standard() && other.is_standard() {
            return !self.file.is_terminal();
        }
        stream::is_same(&self.file, &other.file)
            && match Kind::of_stream(&self.file) {
                Kind::Pipe | Kind::Socket => true,
                // A file that is opened twice by its own name is two streams.
                Kind::Storage => other.is_standard() && self.path.is_symlink(),
                // A terminal gives more after each end of input.
                Kind::Device | Kind::Directory => false,
            }
    }
}

/// The data.
pub struct Input {
    pub source: Source,
    /// How much there was to read at first, if it is a regular file.
    pub len: Option<u64>,
}

impl Input {
    pub fn look_up(path: &Path) -> Result<()> {
        Source::look_up(path).with_context(|| cannot_read(path))
    }

    pub fn open(path: &Path) -> Result<Self> {
        let mut source = Source::open(path).with_context(|| cannot_read(path))?;
        let kind = Kind::of_stream(&source.file);
        ensure!(kind != Kind::Directory, "{}: it is a directory", cannot_read(path));
        let len = match (source.file.metadata(), source.file.stream_position()) {
            // Standard input may have been read in part already.
            (Ok(metadata), Ok(position)) if kind == Kind::Storage && metadata.is_file() => {
                Some(metadata.len().saturating_sub(position))
            }
            _ => None,
        };
        Ok(Self { source, len })
    }

    pub fn is_named_file(&self) -> bool {
        self.len.is_some() && !self.source.is_standard()
    }

    pub fn into_file(self) -> File {
        self.source.file
    }
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
