//! A private file that appears whole or not at all, and replaces no other.

use crate::{format::error::Error, stream};
use anyhow::{Context, Result, ensure};
use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};
use tempfile::TempPath;

/// The file being written, where a signal can reach it. Dropping the path deletes the file.
static UNFINISHED: Mutex<Option<TempPath>> = Mutex::new(None);

fn unfinished() -> MutexGuard<'static, Option<TempPath>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes the unfinished file on every way out, a panic included.
struct CleanUp;

impl Drop for CleanUp {
    fn drop(&mut self) {
        *unfinished() = None;
    }
}

pub fn cannot_create(path: &Path) -> String {
    format!("cannot create {}", path.display())
}

/// Refuses a name that the finished file could not take. `lookup` is the error from looking that name up.
pub fn check_name(path: &Path, lookup: io::Error) -> Result<()> {
    // Such as a name that is too long, or a directory that may not be entered.
    ensure!(lookup.kind() == ErrorKind::NotFound, lookup);
    // `file_name` passes over a final `/` or `/.`.
    let ends_with_name = path
        .file_name()
        .is_some_and(|name| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()));
    ensure!(ends_with_name, "that is not the name of a file");
    let directory = directory_of(path);
    ensure!(directory.is_dir(), "there is no directory {}", directory.display());
    Ok(())
}

/// Gives `write` a hidden file, which gets its name only if `write` succeeds and that name is still free.
pub fn create(path: &Path, write: impl FnOnce(&mut File) -> Result<(), Error>) -> Result<()> {
    #[cfg(unix)]
    let signals = crate::signals::Signals::watch(|| {
        let mut unfinished = unfinished();
        *unfinished = None;
        unfinished
    })?;
    let _clean_up = CleanUp;
    // Not every system can open a directory, and its owner may allow only writing.
    let directory = File::open(directory_of(path)).ok();
    let file = create_beside(path).with_context(|| cannot_create(path))?;
    let written = write_and_close(file, write);
    // Ctrl-C also stops a pipe's writer, and that must not pass for the end of the input.
    #[cfg(unix)]
    signals.stop_if_caught();
    written?;

    // Holding the lock keeps a signal from ending the program half way through the renaming.
    let mut unfinished = unfinished();
    let temporary = unfinished.take().expect("only a fatal signal takes the path");
    rename_without_replacing(temporary, path).with_context(|| cannot_create(path))?;
    // The file stays even if this fails, since it may be the only copy of a pipe's data.
    directory
        .map_or(Ok(()), sync_directory)
        .with_context(|| format!("{} is complete, but may not outlast a power cut", path.display()))
}

fn write_and_close(mut file: File, write: impl FnOnce(&mut File) -> Result<(), Error>) -> Result<(), Error> {
    write(&mut file)?;
    sync(&file).and_then(|()| stream::close(file)).map_err(Error::Write)
}

fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// In the same directory, because a file cannot be renamed onto another file system.
fn create_beside(path: &Path) -> io::Result<File> {
    let mut unfinished = unfinished();
    let temporary = tempfile::Builder::new().prefix(".vault-").make_in(directory_of(path), create_private)?;
    let (file, temporary_path) = temporary.into_parts();
    *unfinished = Some(temporary_path);
    Ok(file)
}

fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    {
        const OWNER_ONLY: u32 = 0o600;
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, OWNER_ONLY);
    }
    options.write(true).create_new(true).open(path)
}

/// A file system that has no such call has not lost the data. Any other failure may have.
fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| if is_missing_call(&error) { Ok(()) } else { Err(error) })
}

/// Systems that cannot sync a directory say so in many ways, so only a failure of the storage counts.
fn sync_directory(directory: File) -> io::Result<()> {
    directory.sync_all().or_else(|error| if is_storage_failure(&error) { Err(error) } else { Ok(()) })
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

fn rename_without_replacing(temporary: TempPath, path: &Path) -> io::Result<()> {
    let Err(failure) = temporary.persist_noclobber(path) else { return Ok(()) };
    // Some mounts have neither an exclusive rename nor hard links. Creating the name claims it, or fails if it is
    // taken, and a plain rename then replaces only that empty file of ours.
    create_private(path)?;
    failure.path.persist(path).map_err(|failure| {
        let _ = fs::remove_file(path);
        failure.error
    })
}
