//! Where bytes go: a stream that is already there, or a new file.

use crate::{
    format::error::Error,
    new_file,
    stream::{self, Kind},
};
use anyhow::{Context, Result, bail, ensure};
use std::{
    fs::File,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

pub enum Output {
    /// Standard output, a pipe or a device.
    Stream(File),
    /// A name that is free.
    NewFile(PathBuf),
}

impl Output {
    pub fn standard() -> Result<Self> {
        Ok(Self::Stream(stream::standard(io::stdout()).map_err(Error::Write)?))
    }

    /// Creates nothing yet, but refuses whatever is sure to fail later.
    pub fn open(path: &Path) -> Result<Self> {
        if stream::is_dash(path) {
            return Self::standard();
        }
        match path.symlink_metadata() {
            Ok(_) => Self::open_existing(path),
            Err(error) => {
                new_file::check_name(path, error).with_context(|| new_file::cannot_create(path))?;
                Ok(Self::NewFile(path.into()))
            }
        }
    }

    fn open_existing(path: &Path) -> Result<Self> {
        // `/dev/stdout` is not opened again, which would lose the position in a file and fail for a socket.
        if let Some(standard) = stream::standard(io::stdout()).ok().filter(|it| stream::is_link_to(path, it))
        {
            return Ok(Self::Stream(standard));
        }
        let already_exists = || format!("{} already exists, and is left as it is", path.display());
        match path.metadata().map(|metadata| Kind::of(metadata.file_type())) {
            Ok(Kind::Pipe | Kind::Socket | Kind::Device) => {}
            Ok(Kind::Directory) => bail!("{} already exists, and is a directory", path.display()),
            // The error is that of a link that leads nowhere.
            Ok(Kind::Storage) | Err(_) => bail!(already_exists()),
        }
        let stream = File::options()
            .write(true)
            .open(path)
            .with_context(|| format!("cannot write {}", path.display()))?;
        match Kind::of_stream(&stream) {
            // The name has been given to a file since the check above.
            Kind::Storage => bail!(already_exists()),
            Kind::Device if !stream::stores_nothing(&stream) => {
                bail!("{} is a device that may hold data, and is left as it is", path.display())
            }
            _ => Ok(Self::Stream(stream)),
        }
    }

    /// Takes a regular file that the shell has made from everyone but its owner. A new file is private already.
    pub fn make_private(&self) -> Result<()> {
        #[cfg(unix)]
        if let Self::Stream(stream) = self {
            use std::os::unix::fs::PermissionsExt;
            const GROUP_AND_OTHERS: u32 = 0o077;
            let metadata = stream.metadata().map_err(Error::Write)?;
            if metadata.is_file() && metadata.permissions().mode() & GROUP_AND_OTHERS != 0 {
                let private = PermissionsExt::from_mode(stream::OWNER_ONLY);
                stream.set_permissions(private).context("cannot make the output private")?;
            }
        }
        Ok(())
    }

    /// Whether what is written here may come out on a terminal, at once or through another program.
    pub fn may_be_shown(&self) -> bool {
        let Self::Stream(stream) = self else { return false };
        stream.is_terminal() || matches!(Kind::of_stream(stream), Kind::Pipe | Kind::Socket)
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::Stream(stream) if stream.is_terminal())
    }

    /// Fails if writing here would change what `source` gives.
    pub fn refuse_to_overwrite(&self, source: &File, source_name: &str) -> Result<()> {
        let Self::Stream(stream) = self else { return Ok(()) };
        let feeds_back = matches!(Kind::of_stream(stream), Kind::Storage | Kind::Pipe);
        ensure!(!(feeds_back && stream::is_same(stream, source)), "{source_name} is the output");
        Ok(())
    }

    pub fn write_with(self, write: impl FnOnce(&mut File) -> Result<(), Error>) -> Result<()> {
        match self {
            Self::Stream(mut stream) => {
                #[cfg(target_os = "linux")]
                widen_pipe(&stream);
                write(&mut stream)?;
                Ok(stream::close(stream).map_err(Error::Write)?)
            }
            Self::NewFile(path) => new_file::create(&path, write),
        }
    }
}

/// A pipe holds less than one of our writes by default, so its reader would stand idle while the cipher runs.
#[cfg(target_os = "linux")]
fn widen_pipe(stream: &File) {
    use rustix::pipe::{fcntl_getpipe_size, fcntl_setpipe_size};
    const CAPACITY: usize = 256 << 10;
    if fcntl_getpipe_size(stream).is_ok_and(|capacity| capacity < CAPACITY) {
        // A refusal only costs speed.
        let _ = fcntl_setpipe_size(stream, CAPACITY);
    }
}
