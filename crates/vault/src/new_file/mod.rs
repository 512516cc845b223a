//! A private file that appears whole or not at all, and replaces no other.

mod hidden;
mod sync;
#[cfg(target_os = "linux")]
mod unnamed;

use crate::{format::error::Error, stream};
use anyhow::{Context, Result, ensure};
use hidden::Hidden;
use std::{
    fs::File,
    io::{self, ErrorKind},
    path::Path,
};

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

/// Catches the signals that end a program, and deletes an unfinished file first.
#[cfg(unix)]
pub fn watch_signals() -> io::Result<crate::signals::Signals> {
    crate::signals::Signals::watch(hidden::delete)
}

/// Gives `write` a file, which gets its name only if `write` succeeds and that name is still free.
pub fn create(path: &Path, write: impl FnOnce(&mut File) -> Result<(), Error>) -> Result<()> {
    #[cfg(unix)]
    let signals = watch_signals()?;
    let write = |file: &mut File| {
        let written = write(file).and_then(|()| sync::file(file).map_err(Error::Write));
        // Ctrl-C also stops a pipe's writer, and that must not pass for the end of the input.
        #[cfg(unix)]
        signals.stop_if_caught();
        written
    };
    // Not every system can open a directory, and its owner may allow only writing.
    let directory = File::open(directory_of(path)).ok();

    #[cfg(target_os = "linux")]
    create_unnamed(path, write)?;
    #[cfg(not(target_os = "linux"))]
    create_hidden(path, write)?;

    // The file stays even if this fails, since it may be the only copy of a pipe's data.
    directory.map_or(Ok(()), |directory| sync::directory(&directory)).with_context(|| not_synced(path))
}

fn not_synced(path: &Path) -> String {
    format!("{} is complete, but may not outlast a power cut", path.display())
}

#[cfg(target_os = "linux")]
fn create_unnamed(path: &Path, write: impl FnOnce(&mut File) -> Result<(), Error>) -> Result<()> {
    use std::io::Seek;

    let Some(mut file) = unnamed::create(directory_of(path)) else { return create_hidden(path, write) };
    // Closing any descriptor reports a late failure, and closing the last would delete the file.
    let mut writer = file.try_clone().with_context(|| cannot_create(path))?;
    write(&mut writer)?;
    stream::close(writer).map_err(Error::Write)?;
    match unnamed::give_name(&file, path) {
        // There is no `/proc`, or there are no hard links. The data may have come from a pipe, so it is copied.
        Err(error) if error.kind() != ErrorKind::AlreadyExists => create_hidden(path, |copy| {
            file.rewind()
                .and_then(|()| io::copy(&mut file, copy))
                .and_then(|_| sync::file(copy))
                .map_err(Error::Write)
        }),
        Err(error) => Err(error).with_context(|| cannot_create(path)),
        // btrfs may skip the sync of a file that has no name.
        Ok(()) => sync::file(&file).with_context(|| not_synced(path)),
    }
}

/// In the same directory, because a file cannot be renamed onto another file system.
fn create_hidden(path: &Path, write: impl FnOnce(&mut File) -> Result<(), Error>) -> Result<()> {
    let (hidden, mut file) = Hidden::create(directory_of(path)).with_context(|| cannot_create(path))?;
    write(&mut file)?;
    stream::close(file).map_err(Error::Write)?;
    hidden.give_name(path).with_context(|| cannot_create(path))
}

fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
