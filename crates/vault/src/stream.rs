//! Open files, pipes and devices, and whether two of them are the same.

use same_file::Handle;
use std::{fs::File, io, path::Path};

/// The name of standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Standard input or output as a `File`.
///
/// `Stdin` takes a descriptor that cannot be read for an empty one, and `Stdout` discards what cannot be written to
/// one. A `File` reports both.
#[cfg(unix)]
pub fn standard(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

#[cfg(windows)]
pub fn standard(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

/// Whether both are one file or one pipe, under whatever names. What the system cannot identify is taken to differ.
pub fn is_same(first: &File, second: &File) -> bool {
    let identity = |file: &File| file.try_clone().and_then(Handle::from_file).ok();
    identity(first).is_some_and(|first| Some(first) == identity(second))
}

/// Whether `path` is a link to an open stream, as `/dev/stdout` is. It opens nothing, since a FIFO would wait.
#[cfg(unix)]
pub fn is_link_to(path: &Path, stream: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |metadata: std::fs::Metadata| (metadata.dev(), metadata.ino());
    path.is_symlink()
        && matches!((path.metadata().map(identity), stream.metadata().map(identity)), (Ok(a), Ok(b)) if a == b)
}

#[cfg(windows)]
pub fn is_link_to(_path: &Path, _stream: &File) -> bool {
    false
}

/// What a path or a stream leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(windows, allow(dead_code))]
pub enum Kind {
    Directory,
    /// A regular file or a disk: writing replaces what is there.
    Storage,
    /// What is written is what is next read.
    Pipe,
    /// What is read comes from elsewhere.
    Socket,
    /// A terminal, `/dev/null` and the like.
    Device,
}

impl Kind {
    pub fn of(file_type: std::fs::FileType) -> Self {
        #[cfg(unix)]
        {
            use std::os::unix::fs::FileTypeExt;
            if file_type.is_fifo() {
                return Self::Pipe;
            } else if file_type.is_socket() {
                return Self::Socket;
            } else if file_type.is_char_device() {
                return Self::Device;
            }
        }
        if file_type.is_dir() { Self::Directory } else { Self::Storage }
    }

    /// Windows has no metadata for some streams, such as a console.
    pub fn of_stream(stream: &File) -> Self {
        stream.metadata().map_or(Self::Device, |metadata| Self::of(metadata.file_type()))
    }
}
