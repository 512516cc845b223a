//! Bytes from Python, and when a call lets other threads run.

use crate::errors::{raise, wrong_length};
use masked_aead::{
    aead::{
        Generate,
        array::{Array, ArraySize},
        consts::U32,
    },
    chunked::Error,
};
use pyo3::{
    buffer::PyBuffer,
    exceptions::{PyMemoryError, PyTypeError},
    intern,
    marker::Ungil,
    prelude::*,
    types::{PyBytes, PyMemoryView, PySlice},
};
use std::{borrow::Cow, ops::Range};
use zeroize::Zeroizing;

/// Any buffer that is contiguous in C's order.
pub enum Data<'a> {
    /// `bytes`, which nothing can change.
    Fixed(&'a [u8]),
    /// Another thread can write to it whenever this one gives up the interpreter's lock, so it is read only by copying.
    Changeable { view: Py<PyAny>, len: usize },
}

impl<'a, 'py> FromPyObject<'a, 'py> for Data<'a> {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<PyBytes>() {
            return Ok(Self::Fixed(object.extract()?));
        }
        Ok(bytes_view(&object)?
            .map_or(Self::EMPTY, |(view, len)| Self::Changeable { view: view.unbind(), len }))
    }
}

/// A flat `memoryview` of a buffer's bytes, and its length, unless it is empty.
pub fn bytes_view<'py>(buffer: &Bound<'py, PyAny>) -> PyResult<Option<(Bound<'py, PyAny>, usize)>> {
    let py = buffer.py();
    let view = PyMemoryView::from(buffer)?;
    if holds_objects(view.getattr(intern!(py, "format"))?.extract()?) {
        return Err(PyTypeError::new_err("this buffer holds pointers to objects: encode them as bytes"));
    }
    let len = view.getattr(intern!(py, "nbytes"))?.extract()?;
    // A cast refuses some shapes that have a zero in them.
    if len == 0 {
        return Ok(None);
    }
    if !view.getattr(intern!(py, "c_contiguous"))?.is_truthy()? {
        return Err(PyTypeError::new_err("the buffer must be contiguous, in C's order"));
    }
    Ok(Some((view.call_method1(intern!(py, "cast"), ("B",))?, len)))
}

/// The `len` bytes of a [`bytes_view`] from `start` on.
pub fn part_of(view: &Bound<'_, PyAny>, start: usize, len: usize) -> PyResult<PyBuffer<u8>> {
    // In PyO3 0.30, `PySlice::new` never frees the integers that it makes.
    let range = view.py().get_type::<PySlice>().call1((start, start.saturating_add(len)))?;
    PyBuffer::get(&view.get_item(range)?)
}

/// In PEP 3118's formats, `O` is an object, and the names of fields stand between colons.
fn holds_objects(format: &str) -> bool {
    format.split(':').step_by(2).any(|codes| codes.contains('O'))
}

impl Data<'_> {
    pub const EMPTY: Self = Self::Fixed(&[]);

    pub fn len(&self) -> usize {
        match self {
            Self::Fixed(bytes) => bytes.len(),
            Self::Changeable { len, .. } => *len,
        }
    }

    /// Fills `output` with the bytes from `start` on.
    pub fn copy_to(&self, py: Python<'_>, start: usize, output: &mut [u8]) -> PyResult<()> {
        match self {
            Self::Fixed(bytes) => output.copy_from_slice(&bytes[start..][..output.len()]),
            Self::Changeable { view, .. } => {
                part_of(view.bind(py), start, output.len())?.copy_to_slice(py, output)?;
            }
        }
        Ok(())
    }

    /// The bytes in `range` if they cannot change. Otherwise they are copied to the start of `output`, to be worked on there.
    pub fn fixed_or_copied(
        &self,
        py: Python<'_>,
        range: Range<usize>,
        output: &mut [u8],
    ) -> PyResult<Option<&[u8]>> {
        if let Self::Fixed(bytes) = self {
            return Ok(Some(&bytes[range]));
        }
        self.copy_to(py, range.start, &mut output[..range.len()]).map(|()| None)
    }

    /// The bytes in `range`, in a form that cannot change. If they can, they are put in `copy`.
    pub fn fixed_range<'a>(
        &'a self,
        py: Python<'_>,
        range: Range<usize>,
        copy: &'a mut Vec<u8>,
    ) -> PyResult<&'a [u8]> {
        if let Self::Fixed(bytes) = self {
            return Ok(&bytes[range]);
        }
        copy.resize(range.len(), 0);
        self.copy_to(py, range.start, copy)?;
        Ok(copy)
    }

    /// All of it, in a form that cannot change.
    pub fn fixed(&self, py: Python<'_>) -> PyResult<Cow<'_, [u8]>> {
        if let Self::Fixed(bytes) = self {
            return Ok(Cow::Borrowed(bytes));
        }
        let mut copy = Vec::new();
        copy.try_reserve_exact(self.len()).map_err(|_| PyMemoryError::new_err(()))?;
        copy.resize(self.len(), 0);
        self.copy_to(py, 0, &mut copy)?;
        Ok(Cow::Owned(copy))
    }

    /// As a key or a nonce, which `name` says.
    pub fn array<Size: ArraySize>(&self, py: Python<'_>, name: &str) -> PyResult<Array<u8, Size>> {
        if self.len() != Size::USIZE {
            return Err(wrong_length(name, Size::USIZE, self.len()));
        }
        let mut array = Array::default();
        self.copy_to(py, 0, &mut array)?;
        Ok(array)
    }

    /// The key of `chunked`'s suites.
    pub fn suite_key(&self, py: Python<'_>) -> PyResult<Zeroizing<[u8; 32]>> {
        Ok(Zeroizing::new(self.array::<U32>(py, "key")?.0))
    }
}

/// Runs `work`, without the interpreter's lock if it is on enough bytes to pay for taking that back.
pub fn unlocked_if_long<T: Ungil>(py: Python<'_>, len: usize, work: impl Ungil + FnOnce() -> T) -> T {
    const LONG: usize = 8 << 10;
    if len >= LONG { py.detach(work) } else { work() }
}

/// Unlike `PyBytes::new`, it does not panic if there is no memory.
pub fn to_bytes<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, bytes.len(), |output| {
        output.copy_from_slice(bytes);
        Ok(())
    })
}

/// A new key.
pub fn random_key<Size: ArraySize>(py: Python<'_>) -> PyResult<Bound<'_, PyBytes>> {
    let key: Result<Array<u8, Size>, _> = Generate::try_generate();
    to_bytes(py, &key.map_err(|_| raise(Error::NoRandomness))?)
}
