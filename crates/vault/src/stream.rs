//! Open files, pipes and devices, and whether two of them are the same.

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

/// Closes an output. NFS and FUSE may report only now that an earlier write has failed.
pub fn close(output: File) -> io::Result<()> {
    #[cfg(unix)]
    return crate::backend::close(output);
    #[cfg(not(unix))]
    {
        drop(output);
        Ok(())
    }
}

/// A device and a file on it, or a pipe. No two that are open at once have the same.
#[derive(PartialEq, Eq)]
struct Identity {
    device: u64,
    number: u64,
}

#[cfg(unix)]
impl Identity {
    fn of_metadata(metadata: std::fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self { device: metadata.dev(), number: metadata.ino() }
    }

    fn of_stream(stream: &File) -> Option<Self> {
        stream.metadata().ok().map(Self::of_metadata)
    }

    /// It opens nothing, since a FIFO would wait.
    fn of_link(path: &Path) -> Option<Self> {
        path.metadata().ok().filter(|_| path.is_symlink()).map(Self::of_metadata)
    }
}

/// Windows numbers only the files on disks, and has no links to streams.
#[cfg(windows)]
impl Identity {
    fn of_stream(stream: &File) -> Option<Self> {
        let file = winapi_util::file::information(stream)
            .ok()
            .filter(|_| Kind::of_stream(stream) == Kind::Storage)?;
        Some(Self { device: file.volume_serial_number(), number: file.file_index() })
    }

    fn of_link(_path: &Path) -> Option<Self> {
        None
    }
}

/// Whether both are one file or one pipe, under whatever names. What the system cannot identify is taken to differ.
pub fn is_same(first: &File, second: &File) -> bool {
    Identity::of_stream(first).is_some_and(|first| Some(first) == Identity::of_stream(second))
}

/// Whether `path` is a link to an open stream, as `/dev/stdout` is.
pub fn is_link_to(path: &Path, stream: &File) -> bool {
    Identity::of_link(path).is_some_and(|target| Some(target) == Identity::of_stream(stream))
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

    pub fn of_stream(stream: &File) -> Self {
        // There, metadata does not tell a pipe or a console from a file.
        #[cfg(windows)]
        if !winapi_util::file::typ(stream).is_ok_and(|file_type| file_type.is_disk()) {
            return Self::Device;
        }
        stream.metadata().map_or(Self::Device, |metadata| Self::of(metadata.file_type()))
    }
}
