//! Cleaning up before a signal ends the program.

use crate::backend;
use rustix::process::{Resource, Rlimit, setrlimit};
use signal_hook::{
    consts::{
        SIGABRT, SIGALRM, SIGHUP, SIGINT, SIGPROF, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU,
        SIGXFSZ,
    },
    flag, iterator,
    low_level::{self, emulate_default_handler},
};
use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

/// POSIX's signals that end a program, but for SIGKILL, those of a crash, and SIGPIPE, which Rust ignores.
const FATAL: [i32; 12] = [
    SIGABRT, SIGALRM, SIGHUP, SIGINT, SIGPROF, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU,
    SIGXFSZ,
];

/// The core file of SIGQUIT or a crash would hold the key and some plaintext.
pub fn forbid_core_dumps() {
    // Lowering a limit needs no privilege, and a sandbox that refuses it is no reason to stop.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    // A `core_pattern` that is a pipe ignores that limit: core(5).
    #[cfg(any(target_os = "android", target_os = "linux"))]
    let _ = rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable);
}

/// A shell reports a program that a signal has ended as this plus the signal's number.
const KILLED_BY_SIGNAL: i32 = 128;

/// As in a container. The kernel drops every signal to that process which it does not catch, its own too: pid_namespaces(7).
pub fn is_process_one() -> bool {
    std::process::id() == 1
}

pub struct Signals {
    caught: Arc<AtomicBool>,
}

impl Signals {
    /// On a signal, runs `clean_up` and holds what it returns, such as a lock, until the signal has ended the program.
    pub fn watch<Held: 'static>(clean_up: fn() -> Held) -> io::Result<Self> {
        // Catching an ignored signal would undo `nohup`.
        let watched = Vec::from_iter(FATAL.into_iter().filter(|&signal| !backend::is_ignored(signal)));
        let mut signals = iterator::Signals::new(&watched)?;
        let caught = Arc::default();
        for signal in watched {
            flag::register(signal, Arc::clone(&caught))?;
        }
        thread::Builder::new().spawn(move || {
            let signal = signals.forever().next()?;
            let _held = clean_up();
            if is_process_one() {
                low_level::exit(KILLED_BY_SIGNAL + signal);
            }
            emulate_default_handler(signal).ok()
        })?;
        Ok(Self { caught })
    }

    /// Never returns if a signal has come, even if the watching thread has yet to wake.
    pub fn stop_if_caught(&self) {
        while self.caught.load(Ordering::SeqCst) {
            thread::park();
        }
    }
}
