//! `masked_aead._native`: the Rust crates, under the rules of `docs/python.md`.

mod aead;
mod chunked;
mod chunks;
mod data;
mod errors;
mod keyring;
mod suite;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("CHUNK_LEN", masked_aead::chunked::CHUNK_LEN)?;
    module.add("HEADER_LEN", masked_aead::chunked::HEADER_LEN)?;
    module.add_class::<chunked::Chunked>()?;
    module.add_class::<chunked::PartSealer>()?;
    module.add_class::<chunks::Opener>()?;
    module.add_class::<chunks::Sealer>()?;
    module.add_class::<keyring::Keyring>()?;
    aead::add_classes(module)
}
