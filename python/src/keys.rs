//! `Keys`.

use crate::{
    data::{Data, unlocked_if_long},
    errors::{no_pickle, raise, raise_in, raise_plainly},
    files,
    records::Bytes,
};
use masked_aead::{
    chunked::erased::{ChunkCipher, open_whole},
    storage::{self, Scheme},
};
use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    types::{PyBytes, PyDict, PyTuple},
};
use std::path::PathBuf;
use zeroize::Zeroizing;

/// One or more keys, of which the first seals and all open.
#[pyclass(frozen, module = "masked_aead")]
pub struct Keys(pub storage::Keys);

pub fn scheme_named(suite: &str) -> PyResult<Scheme> {
    // It is not repeated, since it may be a key in the wrong place.
    suite.parse().map_err(|_| PyValueError::new_err("the suite must be 'ocb3', 'opp6', 'mro6' or 'daead'"))
}

/// The length of the plaintext in a message of so many sealed bytes. It is unverified.
#[pyfunction]
pub fn message_len(suite: &str, sealed_len: u64) -> PyResult<u64> {
    scheme_named(suite)?.layout().message_len(sealed_len).map_err(raise)
}

#[pymethods]
impl Keys {
    /// One new key, from the system's generator.
    #[staticmethod]
    fn generate() -> PyResult<Self> {
        storage::Keys::generate().map(Self).map_err(raise_plainly)
    }

    /// Reads a key file. No error repeats the path, which may be a key in the wrong place.
    #[staticmethod]
    pub fn from_file(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let keys = py.detach(|| storage::Keys::from_file(path));
        keys.map(Self).map_err(|error| error.downcast().map_or_else(PyErr::from, not_a_key_file))
    }

    /// Reads the contents of a key file, which has a key on each line, as 64 hexadecimal digits.
    #[staticmethod]
    fn from_text(text: &Bound<'_, PyAny>) -> PyResult<Self> {
        let keys = match text.cast::<pyo3::types::PyString>() {
            Ok(text) => storage::Keys::from_text(text.to_string_lossy().as_bytes()),
            Err(_) => {
                // A `bytearray` is copied, and its owner cannot wipe that copy.
                let (data, mut copy) = (text.extract::<Data>()?, Zeroizing::new(Vec::new()));
                // One byte past the limit is enough to be refused.
                let len = data.len().min(storage::fronts::LONGEST_TEXT + 1);
                storage::Keys::from_text(data.fixed_range(text.py(), 0..len, &mut copy)?)
            }
        };
        keys.map(Self).map_err(not_a_key_file)
    }

    /// Writes a new key file, which only you can read. It never replaces a file.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        Ok(py.detach(|| self.0.save(path))?)
    }

    /// Opens an encrypted file by its path or its file object, as `gzip.open` does a compressed one.
    #[pyo3(
        signature = (*arguments, **keywords),
        text_signature = "($self, file, mode='rb', *, suite='ocb3', context=b'', encoding=None, errors=None, newline=None)"
    )]
    fn open<'py>(
        &self,
        arguments: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        files::open(&self.0, Scheme::default(), arguments, keywords)
    }

    /// A column whose cells show only the lengths of their values. The context names it.
    fn column<'py>(this: &Bound<'py, Self>, context: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        this.py().import("masked_aead._columns")?.call_method1("Column", (this, context))
    }

    /// A column in which equal values have equal cells, for look-ups. It shows how common each value is.
    fn deterministic_column<'py>(
        this: &Bound<'py, Self>,
        context: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        this.py().import("masked_aead._columns")?.call_method1("DeterministicColumn", (this, context))
    }

    /// Opens a whole file that is in memory.
    fn _open_whole<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        context: &[u8],
        stored: Data<'_>,
    ) -> PyResult<Bytes<'py>> {
        let stored = &*stored.fixed(py)?;
        let key = self.0.file_key(context, stored).map_err(|error| raise_in(name, error))?;
        let len =
            key.layout().message_len(stored.len() as u64).map_err(|error| raise_in(name, error))? as usize;
        PyBytes::new_with(py, len, |output| {
            unlocked_if_long(py, len, || open_whole(&*key, stored, output))
                .map_err(|error| raise_in(name, error))
        })
    }

    fn __len__(&self) -> usize {
        self.0.count()
    }

    fn __repr__(&self) -> String {
        format!("<Keys count={}>", self.0.count())
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(no_pickle())
    }
}

fn not_a_key_file(error: storage::Error) -> PyErr {
    PyValueError::new_err(format!("this is not a key file: {error}"))
}
