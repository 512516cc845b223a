//! Cleaning up before Ctrl-C or `kill` ends the program.

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag, iterator,
    low_level::emulate_default_handler,
};
use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

/// SIGHUP is not among them, since catching it would undo `nohup`.
const WATCHED: [i32; 2] = [SIGINT, SIGTERM];

pub struct Signals {
    caught: Arc<AtomicBool>,
}

impl Signals {
    /// On a signal, runs `clean_up` and holds what it returns, such as a lock, until the signal has ended the program.
    pub fn watch<Held: 'static>(clean_up: fn() -> Held) -> io::Result<Self> {
        let (mut signals, caught) = (iterator::Signals::new(WATCHED)?, Arc::default());
        for signal in WATCHED {
            flag::register(signal, Arc::clone(&caught))?;
        }
        thread::Builder::new().spawn(move || {
            let signal = signals.forever().next()?;
            let _held = clean_up();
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
