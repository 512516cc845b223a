//! A file that seals what is written to it. Either a call raises, or the message is whole.

use super::state::State;
use crate::{
    data::{Data, to_bytes, unlocked_if_long},
    errors::raise_in,
    keys::{Keys, scheme_named},
    records::Bytes,
};
use masked_aead::{
    chunked::{CHUNK_LEN, Error, erased::Writing},
    storage::fronts::{FileKey, Form},
};
use pyo3::{
    exceptions::{PyBlockingIOError, PyOSError},
    intern,
    prelude::*,
    types::PyBytes,
};
use std::process;

/// A long write is sealed this much at a time, which stays in the cache.
const RUN_LEN: usize = 16 * CHUNK_LEN;

/// Only `_close` ends the message. Until then it opens as truncated, and so it stays if anything has gone wrong.
#[pyclass(frozen, subclass, module = "masked_aead._native")]
pub struct Writer {
    state: State<Open>,
    /// The process that opened it. A child that went on would repeat its nonces.
    process: u32,
    name: String,
}

struct Open {
    writing: Writing<FileKey>,
    file: Py<PyAny>,
    has_failed: bool,
}

impl Open {
    /// If `work` raises, nobody can know how much the inner file has, so every later call does too.
    fn all_or_fail(&mut self, name: &str, work: impl FnOnce(&mut Self) -> PyResult<()>) -> PyResult<()> {
        if self.has_failed {
            return Err(raise_in(name, Error::Abandoned));
        }
        self.has_failed = true;
        work(self)?;
        self.has_failed = false;
        Ok(())
    }

    fn write(&mut self, py: Python<'_>, name: &str, run: &[u8]) -> PyResult<()> {
        let len = self.writing.yield_of(run.len());
        let mut seal = |output: &mut [u8]| {
            unlocked_if_long(py, len, || self.writing.accept_all(run, output))
                .map_err(|error| raise_in(name, error))
        };
        if len == 0 {
            return seal(&mut []);
        }
        let sealed = PyBytes::new_with(py, len, seal)?;
        self.send(sealed)
    }

    fn send_unsent(&mut self, py: Python<'_>) -> PyResult<()> {
        let unsent = to_bytes(py, self.writing.take(usize::MAX))?;
        self.send(unsent)
    }

    fn send(&self, mut sealed: Bytes<'_>) -> PyResult<()> {
        let py = sealed.py();
        let file = self.file.bind(py);
        loop {
            let taken =
                match file.call_method1(intern!(py, "write"), (&sealed,))?.extract::<Option<usize>>()? {
                    // Only a raw file may take part of it. Many others do not say how much they took.
                    None if !file.is_instance(&py.import("io")?.getattr("RawIOBase")?)? => return Ok(()),
                    None | Some(0) => return Err(PyBlockingIOError::new_err("the inner file took no bytes")),
                    Some(taken) => taken,
                };
            match sealed.as_bytes().get(taken..) {
                Some(rest @ [_, ..]) => sealed = to_bytes(py, rest)?,
                _ => return Ok(()),
            }
        }
    }

    fn flush(&self, py: Python<'_>) -> PyResult<()> {
        let flush = self.file.bind(py).getattr_opt(intern!(py, "flush"))?;
        flush.map_or(Ok(()), |flush| flush.call0().map(drop))
    }
}

impl Writer {
    /// It comes before the lock, which a thread that the child lacks may hold.
    fn check_process(&self) -> PyResult<()> {
        if self._is_inherited() {
            return Err(PyOSError::new_err(format!(
                "{}: only the process that opened an encrypted file can write it",
                self.name
            )));
        }
        Ok(())
    }

    fn with<R>(&self, py: Python<'_>, work: impl FnOnce(&mut Open) -> PyResult<R>) -> PyResult<R> {
        self.check_process()?;
        self.state.with(py, work)
    }
}

#[pymethods]
impl Writer {
    #[new]
    fn new(
        keys: &Keys,
        suite: &str,
        context: Data<'_>,
        is_vault_file: bool,
        file: Bound<'_, PyAny>,
        name: String,
    ) -> PyResult<Self> {
        let py = file.py();
        let form = if is_vault_file { Form::Vault } else { Form::Message };
        let writing = keys.0.writing(form, scheme_named(suite)?, &context.fixed(py)?);
        let mut open = Open {
            writing: writing.map_err(|error| raise_in(&name, error))?,
            file: file.unbind(),
            has_failed: false,
        };
        open.send_unsent(py)?;
        Ok(Self { state: State::new(open), process: process::id(), name })
    }

    #[pyo3(signature = (data, /))]
    fn write(&self, py: Python<'_>, data: Data<'_>) -> PyResult<usize> {
        self.with(py, |open| {
            open.writing.check(data.len()).map_err(|error| raise_in(&self.name, error))?;
            let mut copy = Vec::new();
            open.all_or_fail(&self.name, |open| {
                (0..data.len()).step_by(RUN_LEN).try_for_each(|start| {
                    let run = data.fixed_range(py, start..data.len().min(start + RUN_LEN), &mut copy)?;
                    open.write(py, &self.name, run)
                })
            })
        })?;
        Ok(data.len())
    }

    /// Flushes whole chunks only, since a short one would end the message.
    fn flush(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |open| open.all_or_fail(&self.name, |open| open.flush(py)))
    }

    fn tell(&self, py: Python<'_>) -> PyResult<u64> {
        self.with(py, |open| Ok(open.writing.accepted()))
    }

    #[getter]
    fn closed(&self) -> bool {
        self.state.is_closed()
    }

    /// Whether this process got it through a `fork`.
    fn _is_inherited(&self) -> bool {
        process::id() != self.process
    }

    /// Closes it, and ends the message if it `finishes`. Returns whether this call closed it.
    fn _close(&self, py: Python<'_>, finishes: bool) -> PyResult<bool> {
        self.check_process()?;
        let Some(mut open) = self.state.close(py)? else { return Ok(false) };
        if finishes {
            open.all_or_fail(&self.name, |open| {
                open.writing.finish().map_err(|error| raise_in(&self.name, error))?;
                open.send_unsent(py)?;
                open.flush(py)
            })?;
        }
        Ok(true)
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        // Collecting the inner file would flush it, and s3fs would commit it.
        if self._is_inherited() {
            self.state.leak();
        }
    }
}
