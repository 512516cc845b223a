//! Fetching stored bytes from a Python file, and choosing how many.

use crate::{data::to_bytes, errors::UnsupportedOperation};
use masked_aead::{chunked::erased::Fetched, storage::START_LEN};
use pyo3::{exceptions::PyBlockingIOError, intern, prelude::*, types::PyBytes};
use std::ops::Range;

/// A fetch from a disk or from memory costs little, and one of this size is still in the cache when it is opened.
const LONGEST_LOCAL_FETCH: u64 = 256 << 10;

const SEEK_END: u8 = 2;

pub struct Source {
    file: Py<PyAny>,
    /// Where the header starts in the file, if that can seek.
    origin: Option<u64>,
    /// For a store, where each fetch is a request, the most to fetch that nobody has asked for yet.
    block_size: Option<u64>,
    /// The latest fetch, and its offset from the header's start.
    window: Py<PyBytes>,
    offset: u64,
    is_last: bool,
    /// Whether the file is just past the window. A read that fails may have lost bytes.
    is_in_step: bool,
}

impl Source {
    /// Fetches as much as any header has. The window then holds that, or the whole file if it is shorter.
    pub fn new(file: &Bound<'_, PyAny>, is_seekable: bool, block_size: Option<u64>) -> PyResult<Self> {
        let origin = is_seekable.then(|| tell(file)).transpose()?;
        let mut start = Vec::new();
        let mut is_last = false;
        while start.len() < START_LEN && !is_last {
            let piece = read(file, (START_LEN - start.len()) as u64)?;
            is_last = piece.as_bytes().is_empty();
            start.extend_from_slice(piece.as_bytes());
        }
        let window = to_bytes(file.py(), &start)?.unbind();
        Ok(Self {
            file: file.clone().unbind(),
            origin,
            block_size,
            window,
            offset: 0,
            is_last,
            is_in_step: true,
        })
    }

    pub fn is_seekable(&self) -> bool {
        self.origin.is_some()
    }

    pub fn fetched(&self, py: Python<'_>) -> Fetched<'_> {
        Fetched { offset: self.offset, bytes: self.window.as_bytes(py), is_last: self.is_last }
    }

    /// Replaces the window with bytes from the start of `wanted` on.
    ///
    /// A lone range fetches no more than itself. While one fetch follows another, each is twice as long, up to a bound.
    pub fn fetch(&mut self, py: Python<'_>, wanted: Range<u64>) -> PyResult<()> {
        let previous_len = self.window.as_bytes(py).len() as u64;
        let is_consecutive = wanted.start == self.offset + previous_len;
        let (wanted_len, ahead_len) =
            (wanted.end - wanted.start, if is_consecutive { 2 * previous_len } else { 0 });
        let len = match self.block_size {
            Some(block_size) => wanted_len.max(ahead_len.min(block_size)),
            None => wanted_len.max(ahead_len).min(LONGEST_LOCAL_FETCH),
        };

        let file = self.file.bind(py);
        if self.is_seekable() || !(is_consecutive && self.is_in_step) {
            let place = self.origin()?.saturating_add(wanted.start);
            // Whoever gave us the file may have moved it.
            if tell(file)? != place {
                file.call_method1(intern!(py, "seek"), (place,))?;
            }
        }
        // The old window goes first, so that its memory can serve again.
        (self.window, self.offset) = (PyBytes::new(py, &[]).unbind(), wanted.start);
        (self.is_last, self.is_in_step) = (false, false);
        let window = read(file, len)?;
        (self.is_last, self.is_in_step) = (window.as_bytes().is_empty(), true);
        self.window = window.unbind();
        Ok(())
    }

    pub fn stored_len(&self, py: Python<'_>) -> PyResult<u64> {
        let (origin, file) = (self.origin()?, self.file.bind(py));
        file.call_method1(intern!(py, "seek"), (0, SEEK_END))?;
        Ok(tell(file)?.saturating_sub(origin))
    }

    /// Drops the window, so that the next try fetches again.
    pub fn forget(&mut self, py: Python<'_>) {
        (self.window, self.is_last) = (PyBytes::new(py, &[]).unbind(), false);
    }

    fn origin(&self) -> PyResult<u64> {
        self.origin.ok_or_else(cannot_seek)
    }
}

pub fn cannot_seek() -> PyErr {
    UnsupportedOperation::new_err("the inner file cannot seek, nor go back to a chunk whose read has failed")
}

fn tell(file: &Bound<'_, PyAny>) -> PyResult<u64> {
    file.call_method0(intern!(file.py(), "tell"))?.extract()
}

fn read<'py>(file: &Bound<'py, PyAny>, len: u64) -> PyResult<Bound<'py, PyBytes>> {
    let piece = file.call_method1(intern!(file.py(), "read"), (len,))?;
    if piece.is_none() {
        return Err(PyBlockingIOError::new_err("the inner file has no bytes yet"));
    }
    // Some files give another kind of buffer.
    piece.cast_into().or_else(|other| {
        let other = other.into_inner();
        to_bytes(file.py(), &other.extract::<crate::data::Data>()?.fixed(file.py())?)
    })
}
