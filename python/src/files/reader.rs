//! A file that verifies what is read from it.

use super::{
    source::{Source, cannot_seek},
    state::State,
};
use crate::{
    data::{Data, bytes_view, part_of, to_bytes, unlocked_if_long},
    errors::raise_in,
    keys::Keys,
    records::Bytes,
};
use masked_aead::{
    chunked::{
        CHUNK_LEN, Error,
        erased::{ChunkCipher, Need, Reading},
    },
    storage::fronts::{FileKey, Form},
};
use pyo3::{
    exceptions::{PyOverflowError, PyTypeError, PyValueError},
    intern,
    prelude::*,
    types::PyBytes,
};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A read of up to this much sets all its memory aside at once. A longer one may be far longer than the file.
const LONGEST_PIECE: u64 = 16 << 20;

/// The furthest position, as in any file.
const FURTHEST: u64 = i64::MAX as u64;

/// The message runs from the inner file's position to its end. That end counts once the last chunk is verified.
#[pyclass(frozen, subclass, module = "masked_aead._native")]
pub struct Reader {
    /// It is outside the lock, so that `seek` never waits.
    position: AtomicU64,
    is_seekable: bool,
    state: State<Open>,
}

struct Open {
    reading: Reading<Box<FileKey>>,
    source: Source,
    name: String,
}

impl Open {
    /// Asks the machine `question` until it needs nothing. `end` is where the caller means to stop, which sizes the fetches.
    fn drive(
        &mut self,
        py: Python<'_>,
        position: u64,
        end: u64,
        mut question: impl FnMut(&mut Reading<Box<FileKey>>, &Source) -> Result<Option<Need>, Error>,
    ) -> PyResult<()> {
        loop {
            match question(&mut self.reading, &self.source) {
                Ok(None) => return Ok(()),
                Ok(Some(need)) if self.reading.receive_from(&need, self.source.fetched(py)) => {}
                Ok(Some(Need::StoredLen)) => self.reading.set_stored_len(self.source.stored_len(py)?),
                Ok(Some(Need::Bytes(needed))) => {
                    let whole = self.reading.key().layout().sealed_range(position..end).unwrap_or(0..0);
                    // A need from before the range is for the last chunk, since the range lies past the end.
                    let wanted_end =
                        if needed.start < whole.start { needed.end } else { needed.end.max(whole.end) };
                    self.source.fetch(py, needed.start..wanted_end)?;
                }
                Err(error) => {
                    if self.source.is_seekable() {
                        self.reading.forget_refusal();
                        self.source.forget(py);
                    }
                    return Err(raise_in(&self.name, error));
                }
            }
        }
    }

    /// The verified bytes from `position` to the end of its chunk. There are none only at the verified end.
    #[inline]
    fn available(&mut self, py: Python<'_>, position: u64, end: u64) -> PyResult<&[u8]> {
        if self.reading.available(position).is_empty() {
            self.drive(py, position, end, |reading, _| reading.turn_to(position))?;
        }
        Ok(self.reading.available(position))
    }

    /// Fills `output`, or as much of it as the message has, and returns how much.
    fn fill(&mut self, py: Python<'_>, start: u64, end: u64, mut output: &mut [u8]) -> PyResult<usize> {
        let mut position = start;
        self.drive(py, start, end, |reading, source| {
            let (fetched, len) = (source.fetched(py), output.len());
            unlocked_if_long(py, len, || reading.read(&mut position, fetched, &mut output))
        })?;
        Ok((position - start) as usize)
    }

    fn read<'py>(&mut self, py: Python<'py>, start: u64, end: u64) -> PyResult<Bytes<'py>> {
        let mut pieces = Vec::new();
        let mut position = start;
        while position < end {
            let most = if end - start <= LONGEST_PIECE {
                LONGEST_PIECE
            } else {
                (position - start).clamp(4 * CHUNK_LEN as u64, LONGEST_PIECE)
            };
            let stop = end.min(position + most);
            // The first chunk may be the last, which saves setting aside more than there is.
            self.available(py, position, stop)?;
            let len = stop.min(self.reading.message_len().unwrap_or(stop)).saturating_sub(position) as usize;
            let mut filled = 0;
            let piece = PyBytes::new_with(py, len, |output| {
                self.fill(py, position, stop, output).map(|len| filled = len)
            })?;
            pieces.push(if filled == len { piece } else { to_bytes(py, &piece.as_bytes()[..filled])? });
            position += filled as u64;
            if position < stop {
                break;
            }
        }
        joined(py, pieces)
    }

    #[inline]
    fn read_line<'py>(&mut self, py: Python<'py>, start: u64, end: u64) -> PyResult<Bytes<'py>> {
        let mut pieces = Vec::new();
        let mut position = start;
        while position < end {
            let available = self.available(py, position, position + 1)?;
            let allowed = &available[..(end - position).min(available.len() as u64) as usize];
            let line_len = memchr::memchr(b'\n', allowed).map(|at| at + 1);
            let piece = PyBytes::new(py, &allowed[..line_len.unwrap_or(allowed.len())]);
            if line_len.is_some() && pieces.is_empty() {
                return Ok(piece);
            }
            position += piece.as_bytes().len() as u64;
            pieces.push(piece);
            if line_len.is_some() || allowed.is_empty() {
                break;
            }
        }
        joined(py, pieces)
    }

    /// For a read that has stopped at `position`. A pipe would have to wait for its next chunk, so its end is left to the
    /// next read.
    #[inline]
    fn look_past(&mut self, py: Python<'_>, position: u64) -> PyResult<()> {
        if !position.is_multiple_of(CHUNK_LEN as u64) || !self.source.is_seekable() {
            return Ok(());
        }
        self.drive(py, position, position, |reading, _| reading.look_past(position))
    }

    fn message_len(&mut self, py: Python<'_>) -> PyResult<u64> {
        self.drive(py, u64::MAX, u64::MAX, |reading, _| reading.turn_to(u64::MAX))?;
        Ok(self.reading.message_len().expect("the end has been verified"))
    }
}

fn joined<'py>(py: Python<'py>, mut pieces: Vec<Bytes<'py>>) -> PyResult<Bytes<'py>> {
    if pieces.len() == 1 {
        return Ok(pieces.remove(0));
    }
    Ok(PyBytes::new(py, &[]).call_method1(intern!(py, "join"), (pieces,))?.cast_into()?)
}

/// Where a read of `size` bytes from `start` ends. None, or a negative size, is all the rest.
fn end_of(start: u64, size: Option<i64>) -> u64 {
    size.and_then(|size| u64::try_from(size).ok()).map_or(FURTHEST, |size| FURTHEST.min(start + size))
}

impl Reader {
    /// Takes and advances the position before anything can release the interpreter's lock, since another thread may seek
    /// as soon as it does. Afterwards it gives back what `read` did not use, unless the position has moved since.
    fn take<R>(
        &self,
        py: Python<'_>,
        size: Option<i64>,
        read: impl FnOnce(&mut Open, u64, u64) -> PyResult<(R, usize)>,
    ) -> PyResult<R> {
        let advance = |start| Some(end_of(start, size));
        let start = self.position.fetch_update(Relaxed, Relaxed, advance).expect("it always advances");
        let end = end_of(start, size);
        let outcome = self.state.with(py, |open| read(open, start, end));
        let reached = start + outcome.as_ref().map_or(0, |(_, len)| *len as u64);
        let _ = self.position.compare_exchange(end, reached, Relaxed, Relaxed);
        outcome.map(|(result, _)| result)
    }

    /// For reads whose length only the bytes decide. Their position is taken under the lock.
    #[inline]
    fn take_some<'py>(
        &self,
        py: Python<'py>,
        size: Option<i64>,
        read: impl FnOnce(&mut Open, u64, u64) -> PyResult<Bytes<'py>>,
    ) -> PyResult<Bytes<'py>> {
        self.state.with(py, |open| {
            let start = self.position.load(Relaxed);
            let bytes = read(open, start, end_of(start, size))?;
            let reached = start + bytes.as_bytes().len() as u64;
            if reached > start {
                open.look_past(py, reached)?;
            }
            let _ = self.position.compare_exchange(start, reached, Relaxed, Relaxed);
            Ok(bytes)
        })
    }
}

#[pymethods]
impl Reader {
    #[new]
    fn new(
        keys: &Keys,
        context: Data<'_>,
        file: &Bound<'_, PyAny>,
        name: String,
        is_seekable: bool,
        block_size: Option<u64>,
    ) -> PyResult<Self> {
        let py = file.py();
        let source = Source::new(file, is_seekable, block_size)?;
        let key = keys.0.file_key(&context.fixed(py)?, source.fetched(py).bytes);
        let reading = Reading::new(key.map_err(|error| raise_in(&name, error))?);
        Ok(Self { position: 0.into(), is_seekable, state: State::new(Open { reading, source, name }) })
    }

    #[pyo3(signature = (size=-1, /))]
    fn read<'py>(&self, py: Python<'py>, size: Option<i64>) -> PyResult<Bytes<'py>> {
        self.take(py, size, |open, start, end| {
            let bytes = open.read(py, start, end)?;
            let len = bytes.as_bytes().len();
            Ok((bytes, len))
        })
    }

    #[pyo3(signature = (buffer, /))]
    fn readinto(&self, buffer: &Bound<'_, PyAny>) -> PyResult<usize> {
        /// Another thread can see the caller's buffer, so plaintext gets there only by a copy, once it is verified.
        const RUN_LEN: usize = 4 * CHUNK_LEN;

        let py = buffer.py();
        let Some((view, len)) = bytes_view(buffer)? else { return self.state.check_open().map(|()| 0) };
        if view.getattr(intern!(py, "readonly"))?.is_truthy()? {
            return Err(PyTypeError::new_err("readinto needs a buffer that can be written"));
        }
        self.take(py, Some(len as i64), |open, start, end| {
            let mut run = vec![0; len.min(RUN_LEN)];
            let mut done = 0;
            loop {
                let filled = open.fill(py, start + done as u64, end, &mut run[..RUN_LEN.min(len - done)])?;
                part_of(&view, done, filled)?.copy_from_slice(py, &run[..filled])?;
                done += filled;
                if done == len || filled < RUN_LEN {
                    return Ok((done, done));
                }
            }
        })
    }

    #[pyo3(signature = (size=-1, /))]
    fn read1<'py>(&self, py: Python<'py>, size: Option<i64>) -> PyResult<Bytes<'py>> {
        self.take_some(py, size, |open, start, end| {
            let available = if start < end { open.available(py, start, start + 1)? } else { &[] };
            to_bytes(py, &available[..(end - start).min(available.len() as u64) as usize])
        })
    }

    #[pyo3(signature = (size=-1, /))]
    fn readline<'py>(&self, py: Python<'py>, size: Option<i64>) -> PyResult<Bytes<'py>> {
        self.take_some(py, size, |open, start, end| open.read_line(py, start, end))
    }

    fn __iter__(this: Bound<'_, Self>) -> PyResult<Bound<'_, Self>> {
        this.get().state.check_open().map(|()| this)
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bytes<'py>>> {
        Ok(Some(self.readline(py, None)?).filter(|line| !line.as_bytes().is_empty()))
    }

    /// Some of the next bytes, and none only at the end.
    #[pyo3(signature = (size=0, /))]
    fn peek<'py>(&self, py: Python<'py>, size: i64) -> PyResult<Bytes<'py>> {
        /// Callers peek often, and each peek copies.
        const USUAL_LEN: i64 = 1024;
        let position = self.position.load(Relaxed);
        self.state.with(py, |open| {
            let available = open.available(py, position, position + 1)?;
            to_bytes(py, &available[..size.max(USUAL_LEN).min(available.len() as i64) as usize])
        })
    }

    #[pyo3(signature = (offset, whence=0, /))]
    fn seek(&self, py: Python<'_>, offset: i64, whence: i64) -> PyResult<u64> {
        if !self.seekable()? {
            return Err(cannot_seek());
        }
        let origin = match whence {
            0 => 0,
            1 => self.position.load(Relaxed),
            2 => self.size(py)?,
            _ => return Err(PyValueError::new_err("whence must be 0, 1 or 2")),
        };
        let position = (origin as i64)
            .checked_add(offset)
            .ok_or_else(|| PyOverflowError::new_err("the position is too large"))?;
        let position =
            u64::try_from(position).map_err(|_| PyValueError::new_err("a position cannot be negative"))?;
        self.position.store(position, Relaxed);
        Ok(position)
    }

    fn tell(&self) -> PyResult<u64> {
        self.state.check_open().map(|()| self.position.load(Relaxed))
    }

    fn seekable(&self) -> PyResult<bool> {
        self.state.check_open().map(|()| self.is_seekable)
    }

    /// The plaintext's length, verified. The inner file must be able to seek.
    #[getter]
    fn size(&self, py: Python<'_>) -> PyResult<u64> {
        self.state.with(py, |open| open.message_len(py))
    }

    /// The suite that sealed the file.
    #[getter]
    fn suite(&self, py: Python<'_>) -> PyResult<&'static str> {
        self.state.with(py, |open| Ok(open.reading.key().scheme.name()))
    }

    /// Which of the keys the file is under, counting from 0, which is the sealing key.
    #[getter]
    fn key_index(&self, py: Python<'_>) -> PyResult<usize> {
        self.state.with(py, |open| Ok(open.reading.key().key_index))
    }

    #[getter]
    fn closed(&self) -> bool {
        self.state.is_closed()
    }

    fn _is_vault_file(&self, py: Python<'_>) -> PyResult<bool> {
        self.state.with(py, |open| Ok(open.reading.key().form == Form::Vault))
    }

    /// The plaintext's length, if so many bytes are stored. It is unverified.
    fn _claimed_size(&self, py: Python<'_>, stored_len: u64) -> PyResult<u64> {
        self.state.with(py, |open| {
            open.reading.key().layout().message_len(stored_len).map_err(|error| raise_in(&open.name, error))
        })
    }

    /// Returns whether this call closed it.
    fn _close(&self, py: Python<'_>) -> PyResult<bool> {
        Ok(self.state.close(py)?.is_some())
    }
}
