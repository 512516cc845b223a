//! Reading on a second thread, which hides the cipher's time behind the system's.

use super::buffer::{Buffer, Idle};
use std::{
    io::{self, Read},
    iter, mem,
    sync::mpsc::{self, Receiver, Sender},
    thread,
};

/// Besides the one in use. With fewer, the two threads often wait for each other.
const BUFFERS_AHEAD: usize = 4;

pub struct ReadAhead {
    current: Buffer,
    filled: Receiver<Buffer>,
    emptied: Sender<Buffer>,
    has_said_idle: bool,
}

impl ReadAhead {
    /// The thread is never joined, since after a failure it may be waiting on a pipe that stays open.
    pub fn new(mut input: impl Read + Send + 'static) -> io::Result<Self> {
        let (emptied, to_fill) = mpsc::channel();
        let (to_empty, filled) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            for mut buffer in iter::repeat_with(Buffer::new).take(BUFFERS_AHEAD).chain(to_fill) {
                // Whatever has come is passed on, so a slow pipe delays no error.
                buffer.fill(&mut input, 1);
                let is_last = buffer.is_last();
                if to_empty.send(buffer).is_err() || is_last {
                    break;
                }
            }
        })?;
        Ok(Self { current: Buffer::new(), filled, emptied, has_said_idle: false })
    }

    /// The next bytes, up to `most`. There are none only at the end of the input. Before it waits, it gives [`Idle`].
    pub fn next(&mut self, most: usize) -> io::Result<&[u8]> {
        if self.current.needs_filling() {
            let next = match self.filled.try_recv() {
                Ok(next) => next,
                Err(_) if !mem::replace(&mut self.has_said_idle, true) => return Err(Idle.into()),
                Err(_) => self.filled.recv().map_err(io::Error::other)?,
            };
            self.has_said_idle = false;
            // The thread has no use for it if it has reached the end.
            let _ = self.emptied.send(mem::replace(&mut self.current, next));
        }
        self.current.take(most)
    }
}

impl Read for ReadAhead {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        self.next(output.len())?.read(output)
    }
}
