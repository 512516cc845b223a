//! Where bytes go: standard output, or a private file that appears whole or not at all.

use anyhow::{Context, Result, ensure};
use std::{
    fs::File,
    io::{self, IsTerminal, Write},
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};
use tempfile::TempPath;

/// The file being written, where a signal can reach it. Dropping the path deletes the file.
static UNFINISHED: Mutex<Option<TempPath>> = Mutex::new(None);

fn unfinished() -> MutexGuard<'static, Option<TempPath>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn is_terminal(path: &Path) -> bool {
    is_stdout(path) && io::stdout().is_terminal()
}

/// Gives `write` the output. A file gets its name only if `write` succeeds, and only if that name is free.
pub fn write_to(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    if is_stdout(path) {
        return write(&mut io::stdout().lock());
    }
    // This only saves the wait. It is `persist_noclobber` that cannot be raced.
    ensure!(path.symlink_metadata().is_err(), "{} already exists, and is left as it is", path.display());

    let cannot_create = || format!("cannot create {}", path.display());
    #[cfg(unix)]
    let signals = crate::signals::Signals::watch(|| {
        let mut unfinished = unfinished();
        *unfinished = None;
        unfinished
    })?;
    let mut file = create_beside(path).with_context(cannot_create)?;
    let written = write(&mut file).and_then(|()| file.sync_all().with_context(cannot_create));
    drop(file);
    // Ctrl-C also stops a pipe's writer, and that must not pass for the end of the input.
    #[cfg(unix)]
    signals.stop_if_caught();

    let mut unfinished = unfinished();
    let temporary = unfinished.take().expect("only a fatal signal takes the path");
    written?;
    temporary.persist_noclobber(path).map_err(io::Error::from).with_context(cannot_create)?;
    // The name must outlast a power cut too. Not every system can sync a directory, and the file is complete anyway.
    let _ =
        File::open(Path::new(".").join(path).with_file_name(".")).and_then(|directory| directory.sync_all());
    Ok(())
}

/// In the same directory, because a file cannot be renamed onto another file system.
fn create_beside(path: &Path) -> io::Result<File> {
    let mut unfinished = unfinished();
    let directory = path.parent().unwrap_or(Path::new("."));
    // The error's text would name the temporary file, which means nothing to the user.
    let temporary =
        tempfile::Builder::new().prefix(".vault-").tempfile_in(directory).map_err(|error| error.kind())?;
    let (file, temporary_path) = temporary.into_parts();
    *unfinished = Some(temporary_path);
    Ok(file)
}
