//! The exceptions that the crates' errors become. `masked_aead/errors.py` defines ours.

use masked_aead::{
    chunked,
    storage::{CellError, Error},
};
use pyo3::{
    exceptions::{PyOSError, PyOverflowError, PyTypeError, PyValueError},
    import_exception,
    prelude::*,
};

import_exception!(masked_aead.errors, InvalidTag);
import_exception!(masked_aead.errors, WrongKeyOrContext);
import_exception!(masked_aead.errors, Truncated);
import_exception!(masked_aead.errors, Altered);
import_exception!(masked_aead.errors, UnknownKey);
import_exception!(io, UnsupportedOperation);

/// For a record, a ring or a part.
pub fn raise(error: chunked::Error) -> PyErr {
    let message = error.to_string();
    match error {
        chunked::Error::UnknownKey { id } => UnknownKey::new_err((message, id)),
        chunked::Error::DuplicateKey { .. } | chunked::Error::Misaligned => PyValueError::new_err(message),
        _ => raise_saying(error.into(), message),
    }
}

/// For a file, by its name.
pub fn raise_in(name: &str, error: impl Into<Error>) -> PyErr {
    let error = error.into();
    raise_saying(error, format!("{name}: {error}"))
}

/// For keys and columns.
pub fn raise_plainly(error: Error) -> PyErr {
    raise_saying(error, error.to_string())
}

/// For one of many cells.
pub fn raise_in_cell(py: Python<'_>, error: CellError) -> PyErr {
    let raised = raise_saying(error.cause, error.to_string());
    raised.value(py).setattr("index", error.index).err().unwrap_or(raised)
}

fn raise_saying(error: Error, message: String) -> PyErr {
    match error {
        Error::WrongKeyOrContext => WrongKeyOrContext::new_err(message),
        Error::Truncated | Error::TruncatedHeader => Truncated::new_err(message),
        Error::Altered { index } => Altered::new_err((message, index)),
        Error::AlteredCell => Altered::new_err((message, 0)),
        Error::Version1 | Error::UnknownVersion(_) | Error::UnknownScheme(_) | Error::ReEncoded(_) => {
            InvalidTag::new_err(message)
        }
        Error::TooLong => PyOverflowError::new_err(message),
        Error::NoRandomness | Error::Abandoned => PyOSError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

pub fn wrong_length(name: &str, right: usize, given: usize) -> PyErr {
    PyValueError::new_err(format!("the {name} must have {right} bytes, not {given}"))
}

pub fn no_pickle() -> PyErr {
    PyTypeError::new_err("this cannot be pickled, since that would write out a key")
}
