//! What `vault` needs of Unix and that no safe wrapper offers.

#![allow(unsafe_code)]

use libc::{SIG_IGN, STDERR_FILENO, STDIN_FILENO, STDOUT_FILENO, c_int, sigaction};
use std::{
    fs::File,
    io, mem,
    os::fd::{AsRawFd, IntoRawFd, RawFd},
    ptr,
};

/// Whether the signal is ignored, as under `nohup` or in a script's background job. Only `sigaction` can tell, and
/// `signal-hook` and `rustix` do not expose that.
pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`. With no new action, the call only writes the current one there.
    unsafe {
        let mut current: sigaction = mem::zeroed();
        sigaction(signal, ptr::null(), &mut current) == 0 && current.sa_sigaction == SIG_IGN
    }
}

/// Dropping a `File` discards the error.
pub fn close(file: File) -> io::Result<()> {
    // SAFETY: the descriptor was the file's alone, and nothing uses it again, whatever the result.
    if unsafe { libc::close(file.into_raw_fd()) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Before `main`, Rust's runtime opens `/dev/null` in place of a closed standard stream. A closed input would then be
/// sealed as an empty one, and a closed output would swallow the result. Only a constructor runs earlier.
// SAFETY: the loader calls each pointer in this section as a C function. This one only opens and closes files, which
// needs nothing of the runtime.
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
#[used]
static BEFORE_THE_RUNTIME: extern "C" fn() = keep_closed_streams_unusable;

/// Puts something in place of each that fails when it is used, as if the stream were still closed.
extern "C" fn keep_closed_streams_unusable() {
    // A new file gets the lowest free descriptor, which is the stream's own only if that is closed.
    let keep_if = |descriptor: RawFd, file: File| {
        if file.as_raw_fd() == descriptor {
            mem::forget(file);
        }
    };
    if let Ok(write_only) = File::options().write(true).open("/dev/null") {
        keep_if(STDIN_FILENO, write_only);
    }
    if let Ok(read_only) = File::open("/dev/null") {
        keep_if(STDOUT_FILENO, read_only);
    }
    // `--output /dev/stderr` opens it again, which `/dev/null` would allow.
    if let Ok(directory) = File::open("/") {
        keep_if(STDERR_FILENO, directory);
    }
}
