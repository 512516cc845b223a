//! `Chunked`: records, files and parts.

use crate::{
    data::{Data, random_key, to_bytes},
    errors::{no_pickle, raise, wrong_length},
    files,
    keys::{Keys, message_len, scheme_named},
    records::{self, Bytes},
};
use masked_aead::{
    aead::consts::U32,
    chunked::{
        Error, HEADER_LEN,
        erased::{End, new_salt},
    },
    storage::{self, Scheme, fronts::AnyCipher},
};
use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    types::{PyDict, PyTuple},
};
use std::path::PathBuf;

/// A key of 32 bytes that seals any number of records and files, with no nonces.
#[pyclass(frozen, module = "masked_aead")]
pub struct Chunked {
    pub keys: storage::Keys,
    pub scheme: Scheme,
}

impl Chunked {
    fn open_header(&self, context: &[u8], sealed: &[u8]) -> PyResult<AnyCipher> {
        let context = records::context(context)?;
        let outcomes = self.keys.roots().map(|root| self.scheme.open_header(root, sealed, context));
        let mut telling = outcomes.filter(|outcome| !matches!(outcome, Err(Error::WrongKeyOrContext)));
        telling.next().unwrap_or(Err(Error::WrongKeyOrContext)).map_err(raise)
    }

    fn check_parts(&self) -> PyResult<()> {
        const REFUSAL: &str =
            "only the suites 'daead' and 'mro6' survive a task that runs twice, and can seal in parts";
        if self.scheme.survives_a_repeated_nonce() { Ok(()) } else { Err(PyValueError::new_err(REFUSAL)) }
    }
}

#[pymethods]
impl Chunked {
    #[new]
    #[pyo3(signature = (key, suite="ocb3"))]
    fn new(py: Python<'_>, key: Data<'_>, suite: &str) -> PyResult<Self> {
        Ok(Self { keys: storage::Keys::single(&*key.suite_key(py)?), scheme: scheme_named(suite)? })
    }

    /// A new key, from the system's generator.
    #[staticmethod]
    fn generate_key(py: Python<'_>) -> PyResult<Bytes<'_>> {
        random_key::<U32>(py)
    }

    /// Under the keys of a key file, of which the first seals and all open.
    #[staticmethod]
    #[pyo3(signature = (path, suite="ocb3"))]
    fn from_key_file(py: Python<'_>, path: PathBuf, suite: &str) -> PyResult<Self> {
        Ok(Self { keys: Keys::from_file(py, path)?.0, scheme: scheme_named(suite)? })
    }

    #[getter]
    fn suite(&self) -> &'static str {
        self.scheme.name()
    }

    /// Seals a record, which opens only under the same context.
    #[pyo3(signature = (data, context=Data::EMPTY))]
    fn encrypt<'py>(&self, py: Python<'py>, data: Data<'_>, context: Data<'_>) -> PyResult<Bytes<'py>> {
        let (message, context) = (data.fixed(py)?, context.fixed(py)?);
        records::seal(py, &[], self.keys.sealing_root(), self.scheme, records::context(&context)?, &message)
    }

    /// Returns a record's plaintext, or raises a subclass of `InvalidTag`.
    #[pyo3(signature = (data, context=Data::EMPTY))]
    fn decrypt<'py>(&self, py: Python<'py>, data: Data<'_>, context: Data<'_>) -> PyResult<Bytes<'py>> {
        let sealed = data.fixed(py)?;
        records::open(py, &self.open_header(&context.fixed(py)?, &sealed)?, &sealed)
    }

    /// Opens an encrypted file by its path or its file object, as `gzip.open` does a compressed one.
    #[pyo3(
        signature = (*arguments, **keywords),
        text_signature = "($self, file, mode='rb', *, context=b'', encoding=None, errors=None, newline=None)"
    )]
    fn open<'py>(
        &self,
        arguments: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        files::open(&self.keys, self.scheme, arguments, keywords)
    }

    /// The length of the plaintext in so many sealed bytes. It is unverified.
    fn message_len(&self, sealed_len: u64) -> PyResult<u64> {
        message_len(self.suite(), sealed_len)
    }

    /// The header of a new message that is to be sealed in parts. It serves one version of one object.
    #[pyo3(signature = (context=Data::EMPTY))]
    fn begin_parts<'py>(&self, py: Python<'py>, context: Data<'_>) -> PyResult<Bytes<'py>> {
        self.check_parts()?;
        let (salt, context) = (new_salt().map_err(raise)?, context.fixed(py)?);
        let (_, header) =
            self.scheme.start_message(self.keys.sealing_root(), &salt, records::context(&context)?);
        to_bytes(py, &header)
    }

    /// Checks the key and the context against a header from `begin_parts`.
    fn part_sealer(&self, py: Python<'_>, context: Data<'_>, header: Data<'_>) -> PyResult<PartSealer> {
        self.check_parts()?;
        if header.len() != HEADER_LEN {
            return Err(wrong_length("header", HEADER_LEN, header.len()));
        }
        self.open_header(&context.fixed(py)?, &header.fixed(py)?).map(PartSealer)
    }

    fn __repr__(&self) -> String {
        format!("<Chunked suite='{}'>", self.suite())
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(no_pickle())
    }
}

/// Seals any ranges of one message, which is its header and then the parts in order.
#[pyclass(frozen, module = "masked_aead")]
pub struct PartSealer(AnyCipher);

#[pymethods]
impl PartSealer {
    /// Seals the whole chunks that start `offset` bytes into the plaintext.
    fn seal_part<'py>(&self, py: Python<'py>, offset: u64, part: Data<'_>) -> PyResult<Bytes<'py>> {
        records::seal_part(py, &[], &self.0, offset, &part.fixed(py)?, End::OfChunk)
    }

    /// Seals the plaintext from `offset` to its end. Every message needs this part, even if it is empty.
    fn seal_last_part<'py>(&self, py: Python<'py>, offset: u64, part: Data<'_>) -> PyResult<Bytes<'py>> {
        records::seal_part(py, &[], &self.0, offset, &part.fixed(py)?, End::OfMessage)
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(no_pickle())
    }
}
