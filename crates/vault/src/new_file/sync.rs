//! Getting a file and its name onto the storage.

use std::{
    fs::File,
    io::{self, ErrorKind},
};

/// A file system that has no such call has not lost the data. Any other failure may have.
pub fn file(file: &File) -> io::Result<()> {
    sync(file).or_else(|error| if is_missing_call(&error) { Ok(()) } else { Err(error) })
}

/// Systems that cannot sync a directory say so in many ways, so only a failure of the storage counts.
pub fn directory(directory: &File) -> io::Result<()> {
    sync(directory).or_else(|error| if is_storage_failure(&error) { Err(error) } else { Ok(()) })
}

fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // There `sync_all` is `F_FULLFSYNC`, which an SMB share lacks although it has `fsync`.
        #[cfg(target_vendor = "apple")]
        Err(error) if is_missing_call(&error) => Ok(rustix::fs::fsync(file)?),
        outcome => outcome,
    }
}

fn is_storage_failure(error: &io::Error) -> bool {
    #[cfg(unix)]
    if error.raw_os_error() == Some(libc::EIO) {
        return true;
    }
    matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
}

#[cfg(unix)]
fn is_missing_call(error: &io::Error) -> bool {
    use libc::{EINVAL, ENOSYS, ENOTSUP, ENOTTY, EOPNOTSUPP};
    error.raw_os_error().is_some_and(|code| [EINVAL, ENOSYS, ENOTSUP, ENOTTY, EOPNOTSUPP].contains(&code))
}

#[cfg(not(unix))]
fn is_missing_call(error: &io::Error) -> bool {
    error.kind() == ErrorKind::Unsupported
}
