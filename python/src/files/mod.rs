//! The binary files, on `chunked`'s two machines. `masked_aead/_files.py` adds `io`'s manners to them.
//!
//! Python code can be interrupted, and can lose the interpreter's lock, between any two steps. These methods cannot, which
//! keeps holes out of files and lets threads share one.

mod reader;
mod source;
mod state;
mod writer;

pub use reader::Reader;
pub use writer::Writer;

use crate::keys::Keys;
use masked_aead::storage::{self, Scheme};
use pyo3::{
    prelude::*,
    types::{PyDict, PyTuple},
};

/// Calls `masked_aead._files.open_file`, with `scheme` as the suite unless the caller names one.
pub fn open<'py>(
    keys: &storage::Keys,
    scheme: Scheme,
    arguments: &Bound<'py, PyTuple>,
    keywords: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = arguments.py();
    let open_file = py.import("masked_aead._files")?.getattr("open_file")?;
    let defaults = PyDict::new(py);
    defaults.set_item("suite", scheme.name())?;
    let partial = py.import("functools")?.getattr("partial")?;
    partial.call((open_file, Keys(keys.clone())), Some(&defaults))?.call(arguments, keywords)
}
