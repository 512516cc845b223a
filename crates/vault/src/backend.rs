//! The two things that `vault` needs of Unix and that no safe wrapper offers.

#![allow(unsafe_code)]

use libc::{SIG_IGN, STDIN_FILENO, STDOUT_FILENO, c_int, sigaction};
use std::{
    fs::File,
    mem,
    os::fd::{AsRawFd, RawFd},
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

/// Before `main`, Rust's runtime opens `/dev/null` in place of a closed standard stream. A closed input would then be
/// sealed as an empty one, and a closed output would swallow the result. Only a constructor runs earlier.
// SAFETY: the loader calls each pointer in this section as a C function. This one only opens and closes files, which
// needs nothing of the runtime.
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
#[used]
static BEFORE_THE_RUNTIME: extern "C" fn() = keep_closed_streams_unusable;

/// Opens `/dev/null` the wrong way round in place of each, so that using it fails as if it were still closed.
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
}
