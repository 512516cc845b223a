//! Linux's files without a name, which vanish however the program ends: `O_TMPFILE` in open(2).

use crate::stream::OWNER_ONLY;
use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
use std::{fs::File, io, os::fd::AsRawFd, path::Path};

/// `None` if the file system cannot. Any other cause will show when a named file is tried.
pub fn create(directory: &Path) -> Option<File> {
    let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
    open(directory, flags, Mode::from_raw_mode(OWNER_ONLY)).ok().map(File::from)
}

/// Fails if the name is taken. Linking the descriptor itself would need a privilege.
pub fn give_name(file: &File, path: &Path) -> io::Result<()> {
    Ok(linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}
