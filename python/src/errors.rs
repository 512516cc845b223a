//! The exceptions that the crates' errors become. `masked_aead/errors.py` defines ours.

use masked_aead::chunked::Error;
use pyo3::{
    PyErr,
    exceptions::{PyOSError, PyOverflowError, PyTypeError, PyValueError},
    import_exception,
};

import_exception!(masked_aead.errors, InvalidTag);
import_exception!(masked_aead.errors, WrongKeyOrContext);
import_exception!(masked_aead.errors, Truncated);
import_exception!(masked_aead.errors, Altered);
import_exception!(masked_aead.errors, UnknownKey);

pub fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::WrongKeyOrContext => WrongKeyOrContext::new_err(message),
        Error::Truncated => Truncated::new_err(message),
        Error::Altered { index } => Altered::new_err((message, index)),
        Error::UnknownKey { id } => UnknownKey::new_err((message, id)),
        Error::TooLong => PyOverflowError::new_err(message),
        Error::NoRandomness => PyOSError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

pub fn wrong_length(name: &str, right: usize, given: usize) -> PyErr {
    PyValueError::new_err(format!("the {name} must have {right} bytes, not {given}"))
}

pub fn no_pickle() -> PyErr {
    PyTypeError::new_err("a cipher cannot be pickled, since that would write out its key")
}
