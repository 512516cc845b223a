//! Open files, pipes and devices, and whether two of them are the same.

use std::{fs::File, io, path::Path};

/// The mode of a private file.
#[cfg(unix)]
pub const OWNER_ONLY: u32 = 0o600;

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

/// Whether a device is one that is known to store nothing.
pub fn stores_nothing(device: &File) -> bool {
    #[cfg(unix)]
    {
        use std::{fs, io::IsTerminal, os::unix::fs::MetadataExt};
        let number_of = |metadata: io::Result<fs::Metadata>| metadata.ok().map(|metadata| metadata.rdev());
        let sinks = ["/dev/null", "/dev/zero", "/dev/full"].map(|sink| number_of(fs::metadata(sink)));
        device.is_terminal()
            || number_of(device.metadata()).is_some_and(|number| sinks.contains(&Some(number)))
    }
    // There, a disk is `Kind::Storage`.
    #[cfg(not(unix))]
    {
        Kind::of_stream(device) == Kind::Device
    }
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
    /// A terminal or `/dev/null`, but also a tape, and on macOS and the BSDs a disk.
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
        match winapi_util::file::typ(stream) {
            Ok(file_type) if file_type.is_disk() => {}
            Ok(file_type) if file_type.is_pipe() => return Self::Pipe,
            _ => return Self::Device,
        }
        stream.metadata().map_or(Self::Device, |metadata| Self::of(metadata.file_type()))
    }
}
