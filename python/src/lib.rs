//! `masked_aead._native`: the Rust crates, under the rules of `docs/python.md`.

mod aead;
mod arrow;
mod chunked;
mod column;
mod data;
mod errors;
mod files;
mod keyring;
mod keys;
mod records;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("CHUNK_LEN", masked_aead::chunked::CHUNK_LEN)?;
    module.add("HEADER_LEN", masked_aead::chunked::HEADER_LEN)?;
    module.add_class::<chunked::Chunked>()?;
    module.add_class::<chunked::PartSealer>()?;
    module.add_class::<column::Column>()?;
    module.add_class::<files::Reader>()?;
    module.add_class::<files::Writer>()?;
    module.add_class::<keyring::Keyring>()?;
    module.add_class::<keys::Keys>()?;
    module.add_function(wrap_pyfunction!(arrow::mark_nulls, module)?)?;
    module.add_function(wrap_pyfunction!(keys::message_len, module)?)?;
    aead::add_classes(module)
}
