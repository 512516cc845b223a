//! `Keyring`.

use crate::{
    chunked::Chunked,
    data::{Data, bytes_from, to_bytes, unlocked_if_long},
    errors::{no_pickle, raise},
    suite::{Choice, of_any_suite, with_suite},
};
use masked_aead::chunked::{self, Aes256Ocb3, Payload};
use pyo3::{prelude::*, types::PyBytes};

type Bytes<'py> = Bound<'py, PyBytes>;

/// Keys by number, of which this first one seals and all open. A record starts with its key's id.
#[pyclass(frozen, module = "masked_aead")]
pub struct Keyring(of_any_suite!(Keyring));

#[pymethods]
impl Keyring {
    #[new]
    #[pyo3(signature = (id, key, suite="ocb3"))]
    fn new(py: Python<'_>, id: u32, key: Data<'_>, suite: &str) -> PyResult<Self> {
        let key = key.suite_key(py)?;
        Ok(Self(with_suite!(Choice::named(suite)?, |(), same| same(chunked::Keyring::new(
            id,
            (&*key).into()
        )))))
    }

    /// A new ring, which has this key too, for opening only.
    fn with_key(&self, py: Python<'_>, id: u32, key: Data<'_>) -> PyResult<Self> {
        let key = key.suite_key(py)?;
        with_suite!(&self.0, |ring, same| ring.clone().with_key(id, (&*key).into()).map(same))
            .map(Self)
            .map_err(raise)
    }

    /// The id that a record or a wrapped key names. It is unverified.
    #[staticmethod]
    fn key_id(py: Python<'_>, data: Data<'_>) -> PyResult<u32> {
        chunked::Keyring::<Aes256Ocb3>::key_id(&data.fixed(py)?).map_err(raise)
    }

    /// Seals a record, which opens only under the same context.
    #[pyo3(signature = (data, context=Data::EMPTY))]
    fn encrypt<'py>(&self, py: Python<'py>, data: Data<'_>, context: Data<'_>) -> PyResult<Bytes<'py>> {
        let (msg, aad) = (&*data.fixed(py)?, &*context.fixed(py)?);
        bytes_from(py, msg.len(), || with_suite!(&self.0, |ring| ring.encrypt(Payload { msg, aad })))
    }

    /// Returns a record's plaintext, or raises a subclass of `InvalidTag`.
    #[pyo3(signature = (data, context=Data::EMPTY))]
    fn decrypt<'py>(&self, py: Python<'py>, data: Data<'_>, context: Data<'_>) -> PyResult<Bytes<'py>> {
        let (msg, aad) = (&*data.fixed(py)?, &*context.fixed(py)?);
        bytes_from(py, msg.len(), || with_suite!(&self.0, |ring| ring.decrypt(Payload { msg, aad })))
    }

    /// Verifies a record, and gives it under the sealing key, or `None` if it is already.
    #[pyo3(signature = (data, context=Data::EMPTY))]
    fn rotate<'py>(
        &self,
        py: Python<'py>,
        data: Data<'_>,
        context: Data<'_>,
    ) -> PyResult<Option<Bytes<'py>>> {
        let (msg, aad) = (&*data.fixed(py)?, &*context.fixed(py)?);
        let rotated = unlocked_if_long(py, msg.len(), || {
            with_suite!(&self.0, |ring| ring.rotate(Payload { msg, aad }))
        });
        rotated.map_err(raise)?.map(|record| to_bytes(py, &record)).transpose()
    }

    /// A key for one large object, and that key wrapped, to store beside the object.
    #[pyo3(signature = (context=Data::EMPTY))]
    fn new_data_key<'py>(&self, py: Python<'py>, context: Data<'_>) -> PyResult<(Chunked, Bytes<'py>)> {
        let context = context.fixed(py)?;
        let made = with_suite!(&self.0, |ring, same| ring
            .new_data_key(&context)
            .map(|(key, wrapped)| (same(key), wrapped)));
        let (key, wrapped) = made.map_err(raise)?;
        Ok((Chunked(key), to_bytes(py, &wrapped)?))
    }

    /// Verifies a wrapped key, and sets it up.
    #[pyo3(signature = (wrapped, context=Data::EMPTY))]
    fn open_data_key(&self, py: Python<'_>, wrapped: Data<'_>, context: Data<'_>) -> PyResult<Chunked> {
        let (msg, aad) = (&*wrapped.fixed(py)?, &*context.fixed(py)?);
        with_suite!(&self.0, |ring, same| ring.open_data_key(Payload { msg, aad }).map(same))
            .map(Chunked)
            .map_err(raise)
    }

    /// `rotate` for a wrapped key. It does not help once the data key has leaked.
    #[pyo3(signature = (wrapped, context=Data::EMPTY))]
    fn rotate_data_key<'py>(
        &self,
        py: Python<'py>,
        wrapped: Data<'_>,
        context: Data<'_>,
    ) -> PyResult<Option<Bytes<'py>>> {
        let (msg, aad) = (&*wrapped.fixed(py)?, &*context.fixed(py)?);
        let rotated = with_suite!(&self.0, |ring| ring.rotate_data_key(Payload { msg, aad }));
        rotated.map_err(raise)?.map(|wrapped| to_bytes(py, &wrapped)).transpose()
    }

    fn __repr__(&self) -> String {
        format!("<Keyring suite='{}'>", self.0.name())
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(no_pickle())
    }
}
