//! Runs of chunks, with no I/O. The package's Python makes files of these, so no inner file is called from Rust.

use crate::{
    aead::buffer,
    data::{Data, unlocked_if_long},
    errors::raise,
    suite::{of_any_suite, with_suite},
};
use masked_aead::chunked::{self, CHUNK_LEN, Chunked, Error, Suite};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyBytes};

/// Seals one message, from its start to its end.
#[pyclass(module = "masked_aead._native")]
pub struct Sealer(pub of_any_suite!(Sealer));

#[pymethods]
impl Sealer {
    #[getter]
    fn header(&self) -> &[u8] {
        with_suite!(&self.0, |sealer| sealer.header())
    }

    /// Seals `data[start:end]`: whole chunks, or else the short one that ends the message.
    fn seal<'py>(
        &mut self,
        py: Python<'py>,
        data: Data<'_>,
        start: usize,
        end: usize,
    ) -> PyResult<Bound<'py, PyBytes>> {
        if start > end
            || end > data.len()
            || end - start > CHUNK_LEN && !(end - start).is_multiple_of(CHUNK_LEN)
        {
            return Err(PyValueError::new_err("that is no run of chunks"));
        }
        with_suite!(&mut self.0, |sealer| seal(py, sealer, &data, start, end - start))
    }
}

fn seal<'py, S: Suite<Aead: Send>>(
    py: Python<'py>,
    sealer: &mut chunked::Sealer<S>,
    data: &Data<'_>,
    start: usize,
    len: usize,
) -> PyResult<Bound<'py, PyBytes>> {
    let chunk_len = len.min(CHUNK_LEN);
    let sealed_chunk_len = chunk_len + Chunked::<S>::SEALED_CHUNK_LEN - CHUNK_LEN;
    PyBytes::new_with(py, (len / CHUNK_LEN).max(1) * sealed_chunk_len, |output| {
        let mut chunks = Vec::new();
        for (output, start) in output.chunks_mut(sealed_chunk_len).zip((start..).step_by(CHUNK_LEN)) {
            chunks.push((data.fixed_or_copied(py, start..start + chunk_len, output)?, output));
        }
        let seal_all = || {
            chunks.into_iter().try_for_each(|(input, output)| {
                let (output, tag) = output.split_at_mut(chunk_len);
                sealer.seal_chunk(buffer(input, output)).map(|computed| tag.copy_from_slice(&computed))
            })
        };
        unlocked_if_long(py, len, seal_all).map_err(raise)
    })
}

/// Opens any chunks of one message.
#[pyclass(frozen, module = "masked_aead._native")]
pub struct Opener(pub of_any_suite!(Opener));

#[pymethods]
impl Opener {
    #[getter]
    fn sealed_chunk_len(&self) -> usize {
        fn of<S: Suite>(_: &chunked::Opener<S>) -> usize {
            Chunked::<S>::SEALED_CHUNK_LEN
        }
        with_suite!(&self.0, |opener| of(opener))
    }

    /// Verifies and decrypts the chunks from number `first` on, of which there must be one at least.
    fn open<'py>(&self, py: Python<'py>, first: u64, sealed: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
        let stride = self.sealed_chunk_len();
        let tag_len = stride - CHUNK_LEN;
        if sealed.chunks(stride).last().is_none_or(|last| last.len() < tag_len) {
            return Err(raise(Error::Truncated));
        }
        PyBytes::new_with(py, sealed.len() - sealed.len().div_ceil(stride) * tag_len, |mut output| {
            let open_all = || {
                // It stays in the cache, and nothing leaves it unverified.
                let mut room = Vec::new();
                for (count, chunk) in (0..).zip(sealed.chunks(stride)) {
                    chunk.clone_into(&mut room);
                    let index = first.saturating_add(count);
                    let opened = with_suite!(&self.0, |opener| opener.open_chunk(index, &mut room))?;
                    output
                        .split_off_mut(..opened.len())
                        .expect("it has room for all")
                        .copy_from_slice(opened);
                }
                Ok(())
            };
            unlocked_if_long(py, sealed.len(), open_all).map_err(raise)
        })
    }
}
