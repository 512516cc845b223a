//! A file under a hidden name, which is deleted on every way out that the program lives to see.

use std::{
    fs::{self, File},
    io,
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};
use tempfile::TempPath;

/// The file being written, where a signal can reach it. Dropping the path deletes the file.
static UNFINISHED: Mutex<Option<TempPath>> = Mutex::new(None);

fn unfinished() -> MutexGuard<'static, Option<TempPath>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes the unfinished file. No other can be made or named while the result is held.
pub fn delete() -> impl Sized {
    let mut unfinished = unfinished();
    *unfinished = None;
    unfinished
}

/// The hidden name. Dropping it deletes the file.
pub struct Hidden(());

impl Hidden {
    pub fn create(directory: &Path) -> io::Result<(Self, File)> {
        let mut unfinished = unfinished();
        let (file, path) =
            tempfile::Builder::new().prefix(".vault-").make_in(directory, create_private)?.into_parts();
        *unfinished = Some(path);
        Ok((Self(()), file))
    }

    /// Fails if the name is taken.
    pub fn give_name(&self, path: &Path) -> io::Result<()> {
        // Holding the lock keeps a signal from ending the program half way through.
        let mut unfinished = unfinished();
        let hidden = unfinished.take().expect("only a fatal signal takes the path");
        let Err(failure) = hidden.persist_noclobber(path) else { return Ok(()) };

        // Some mounts have neither an exclusive rename nor hard links, and on Windows only `std` takes a path of 260
        // characters. Creating the name claims it, and a plain rename then replaces only that empty file of ours.
        let mut hidden = failure.path;
        create_private(path)?;
        fs::rename(&hidden, path).inspect_err(|_| drop(fs::remove_file(path)))?;
        hidden.disable_cleanup(true);
        Ok(())
    }
}

impl Drop for Hidden {
    fn drop(&mut self) {
        delete();
    }
}

fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, crate::stream::OWNER_ONLY);
    options.write(true).create_new(true).open(path)
}
