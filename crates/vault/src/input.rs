//! Where bytes come from: a key file, and a file or pipe.

use crate::{
    format::key::Key,
    stream::{self, Kind},
};
use anyhow::{Context, Result, ensure};
use std::{
    fs::{File, Metadata},
    io::{self, IsTerminal, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};
use zeroize::Zeroizing;

/// Far more than a key in any encoding, so that naming a huge file by mistake fails at once.
const LONGEST_KEY_FILE: usize = 4096;

fn open(path: &Path) -> io::Result<File> {
    if stream::is_dash(path) {
        return stream::standard(io::stdin());
    }
    // Opening `/dev/stdin` again would turn a closed stream into an empty one, and fail for a socket.
    let is_named = |standard: &File| {
        matches!(Kind::of_stream(standard), Kind::Device | Kind::Socket) && stream::is_link_to(path, standard)
    };
    stream::standard(io::stdin()).ok().filter(is_named).map_or_else(|| File::open(path), Ok)
}

/// `/dev/fd/3` names whatever we open first, unless the caller has passed that descriptor. So every such name is looked
/// up before anything is opened.
fn look_up(path: &Path) -> io::Result<()> {
    if cfg!(unix) && !stream::is_dash(path) { path.metadata().map(drop) } else { Ok(()) }
}

pub struct KeyFile {
    file: File,
    path: PathBuf,
}

impl KeyFile {
    pub fn look_up(path: &Path) -> Result<()> {
        look_up(path).with_context(|| Self::cannot_read(path))
    }

    pub fn open(path: &Path) -> Result<Self> {
        let file = open(path).with_context(|| Self::cannot_read(path))?;
        Ok(Self { file, path: path.into() })
    }

    pub fn stream(&self) -> &File {
        &self.file
    }

    /// Whether reading the key would use up the input, or the key would be taken for the input.
    pub fn shares_stream_with(&self, input: &Input) -> bool {
        if stream::is_dash(&self.path) && input.is_standard {
            return !self.file.is_terminal();
        }
        stream::is_same(&self.file, &input.file)
            && match Kind::of_stream(&self.file) {
                Kind::Pipe | Kind::Socket => true,
                // A file that is opened twice by its own name is two streams.
                Kind::Storage => input.is_standard && self.path.is_symlink(),
                // A terminal gives more after each end of input.
                Kind::Device | Kind::Directory => false,
            }
    }

    pub fn read(self) -> Result<Key> {
        let mut contents = Zeroizing::new(Vec::with_capacity(LONGEST_KEY_FILE));
        self.file
            .take(LONGEST_KEY_FILE as u64)
            .read_to_end(&mut contents)
            .with_context(|| Self::cannot_read(&self.path))?;
        Key::from_text(&contents).with_context(|| format!("{} is not a key", self.path.display()))
    }

    fn cannot_read(path: &Path) -> String {
        format!("cannot read the key file {}", path.display())
    }
}

/// The data. If it is a regular file that is cut while it is being read, reaching its end is an error.
pub struct Input {
    file: File,
    is_standard: bool,
    /// Only for a regular file.
    at_first: Option<Snapshot>,
}

struct Snapshot {
    metadata: Metadata,
    /// Standard input may have been read in part already.
    position: u64,
}

impl Input {
    pub fn look_up(path: &Path) -> Result<()> {
        look_up(path).with_context(|| Self::cannot_read(path))
    }

    pub fn open(path: &Path) -> Result<Self> {
        let mut file = open(path).with_context(|| Self::cannot_read(path))?;
        let kind = Kind::of_stream(&file);
        ensure!(kind != Kind::Directory, "{}: it is a directory", Self::cannot_read(path));
        let at_first = match (file.metadata(), file.stream_position()) {
            (Ok(metadata), Ok(position)) if kind == Kind::Storage && metadata.is_file() => {
                Some(Snapshot { metadata, position })
            }
            _ => None,
        };
        Ok(Self { file, is_standard: stream::is_dash(path), at_first })
    }

    pub fn stream(&self) -> &File {
        &self.file
    }

    /// How much there was to read at first, if that is known.
    pub fn len(&self) -> Option<u64> {
        self.at_first.as_ref().map(|at_first| at_first.metadata.len().saturating_sub(at_first.position))
    }

    pub fn is_named_file(&self) -> bool {
        self.at_first.is_some() && !self.is_standard
    }

    fn cannot_read(path: &Path) -> String {
        format!("cannot read {}", path.display())
    }

    /// Called at the end of the file.
    fn check_nothing_was_cut(&mut self) -> io::Result<()> {
        let Some(Snapshot { metadata: at_first, .. }) = &self.at_first else { return Ok(()) };
        let now = self.file.metadata()?;
        // Files under `/sys` always end before their stated length, so an early end alone proves nothing.
        let has_changed = now.len() != at_first.len() || now.modified().ok() != at_first.modified().ok();
        if has_changed && self.file.stream_position()? < at_first.len() {
            return Err(io::Error::other("the file shrank while it was being read"));
        }
        Ok(())
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.file.read(buffer)?;
        if len == 0 && !buffer.is_empty() {
            self.check_nothing_was_cut()?;
        }
        Ok(len)
    }
}

impl Seek for Input {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.file.seek(target)
    }
}
