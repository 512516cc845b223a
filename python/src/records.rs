//! Sealing and opening in memory, straight into the `bytes` that Python gets.

use crate::{data::unlocked_if_long, errors::raise};
use masked_aead::{
    chunked::erased::{Context, End, Part, RootKey, new_salt, open_whole},
    storage::{Scheme, fronts::AnyCipher},
};
use pyo3::{prelude::*, types::PyBytes};

pub type Bytes<'py> = Bound<'py, PyBytes>;

pub fn context(bytes: &[u8]) -> PyResult<Context<'_>> {
    Context::new(bytes).map_err(raise)
}

/// `prefix`, and then a new message.
pub fn seal<'py>(
    py: Python<'py>,
    prefix: &[u8],
    root: &RootKey,
    scheme: Scheme,
    context: Context,
    message: &[u8],
) -> PyResult<Bytes<'py>> {
    let (key, header) = scheme.start_message(root, &new_salt().map_err(raise)?, context);
    seal_part(py, &[prefix, &header].concat(), &key, 0, message, End::OfMessage)
}

/// `before`, and then the sealed chunks of a message's `bytes` from `offset` on.
pub fn seal_part<'py>(
    py: Python<'py>,
    before: &[u8],
    key: &AnyCipher,
    offset: u64,
    bytes: &[u8],
    end: End,
) -> PyResult<Bytes<'py>> {
    let part = Part::new(&**key, offset, bytes, end).map_err(raise)?;
    PyBytes::new_with(py, before.len() + part.sealed_len(), |output| {
        let (start, sealed) = output.split_at_mut(before.len());
        start.copy_from_slice(before);
        unlocked_if_long(py, bytes.len(), || part.seal_into(sealed)).map_err(raise)
    })
}

/// All of a message whose header has given `key`.
pub fn open<'py>(py: Python<'py>, key: &AnyCipher, sealed: &[u8]) -> PyResult<Bytes<'py>> {
    let len = key.layout().message_len(sealed.len() as u64).map_err(raise)? as usize;
    PyBytes::new_with(py, len, |output| {
        unlocked_if_long(py, len, || open_whole(&**key, sealed, output)).map_err(raise)
    })
}
