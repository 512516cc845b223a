//! `Chunked`: records, files and parts.

use crate::{
    chunks::{Opener, Sealer},
    data::{Data, bytes_from, random_key, to_bytes},
    errors::{no_pickle, raise, wrong_length},
    suite::{BySuite, Choice, of_any_suite, with_suite},
};
use masked_aead::{
    aead::consts::U32,
    chunked::{self, Aes256Daead, KeyInit, Mro6, Payload},
};
use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    types::{PyBytes, PyDict, PyTuple},
};
use std::{fs::File, io::Read, path::PathBuf};
use zeroize::Zeroizing;

/// A key of 32 bytes that seals any number of records and files, with no nonces.
#[pyclass(frozen, module = "masked_aead")]
pub struct Chunked(pub of_any_suite!(Chunked));

impl Chunked {
    fn with_key(key: &[u8; 32], suite: &str) -> PyResult<Self> {
        Ok(Self(with_suite!(Choice::named(suite)?, |(), same| same(chunked::Chunked::new(key.into())))))
    }
}

fn no_parts() -> PyErr {
    PyValueError::new_err(
        "only the suites 'daead' and 'mro6' survive a task that runs twice, and can seal in parts",
    )
}

#[pymethods]
impl Chunked {
    #[new]
    #[pyo3(signature = (key, suite="ocb3"))]
    fn new(py: Python<'_>, key: Data<'_>, suite: &str) -> PyResult<Self> {
        Self::with_key(&*key.suite_key(py)?, suite)
    }

    /// A new key, from the system's generator.
    #[staticmethod]
    fn generate_key(py: Python<'_>) -> PyResult<Bound<'_, PyBytes>> {
        random_key::<U32>(py)
    }

    /// Under the key in a file that `vault keygen` made: 64 hexadecimal digits.
    #[staticmethod]
    #[pyo3(signature = (path, suite="ocb3"))]
    fn from_key_file(py: Python<'_>, path: PathBuf, suite: &str) -> PyResult<Self> {
        /// Far more than a key with white space around it, in UTF-16.
        const LONGEST_FILE: usize = 64 << 10;

        // Unlike Python's, these errors do not repeat the path, which may be a key in the wrong place.
        let mut contents = Zeroizing::new(Vec::with_capacity(LONGEST_FILE));
        py.detach(|| File::open(path)?.take(LONGEST_FILE as u64).read_to_end(&mut contents))?;
        let text = Zeroizing::new(encoding_rs::UTF_8.decode(&contents).0.into_owned());
        let mut key = Zeroizing::new([0; 32]);
        match base16ct::mixed::decode(text.trim(), &mut *key).map(<[u8]>::len) {
            Ok(32) => Self::with_key(&key, suite),
            _ => Err(PyValueError::new_err("a key file must hold 64 hexadecimal digits")),
        }
    }

    #[getter]
    fn suite(&self) -> &'static str {
        self.0.name()
    }

    /// Seals a record, which opens only under the same context.
    #[pyo3(signature = (data, context=Data::EMPTY))]
    fn encrypt<'py>(
        &self,
        py: Python<'py>,
        data: Data<'_>,
        context: Data<'_>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let (msg, aad) = (&*data.fixed(py)?, &*context.fixed(py)?);
        bytes_from(py, msg.len(), || with_suite!(&self.0, |cipher| cipher.encrypt(Payload { msg, aad })))
    }

    /// Returns a record's plaintext, or raises a subclass of `InvalidTag`.
    #[pyo3(signature = (data, context=Data::EMPTY))]
    fn decrypt<'py>(
        &self,
        py: Python<'py>,
        data: Data<'_>,
        context: Data<'_>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let (msg, aad) = (&*data.fixed(py)?, &*context.fixed(py)?);
        bytes_from(py, msg.len(), || with_suite!(&self.0, |cipher| cipher.decrypt(Payload { msg, aad })))
    }

    /// Opens an encrypted file by its path or its file object, as `gzip.open` does a compressed one.
    #[pyo3(
        signature = (*arguments, **keywords),
        text_signature = "($self, file, mode='rb', *, context=b'', encoding=None, errors=None, newline=None)"
    )]
    fn open<'py>(
        this: &Bound<'py, Self>,
        arguments: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let open_file = this.py().import("masked_aead._files")?.getattr("open_file")?;
        open_file.call_method1("__get__", (this,))?.call(arguments, keywords)
    }

    /// The length of the plaintext in so many sealed bytes. It is unverified.
    fn message_len(&self, sealed_len: u64) -> PyResult<u64> {
        fn of<S: chunked::Suite>(_: &chunked::Chunked<S>, sealed_len: u64) -> Result<u64, chunked::Error> {
            chunked::Chunked::<S>::message_len(sealed_len)
        }
        with_suite!(&self.0, |cipher| of(cipher, sealed_len)).map_err(raise)
    }

    /// The header of a new message that is to be sealed in parts. It serves one version of one object.
    #[pyo3(signature = (context=Data::EMPTY))]
    fn begin_parts<'py>(&self, py: Python<'py>, context: Data<'_>) -> PyResult<Bound<'py, PyBytes>> {
        let header = match &self.0 {
            BySuite::Mro6(cipher) => cipher.begin_parts(&context.fixed(py)?),
            BySuite::Daead(cipher) => cipher.begin_parts(&context.fixed(py)?),
            _ => return Err(no_parts()),
        };
        to_bytes(py, &header.map_err(raise)?)
    }

    /// Checks the key and the context against a header from `begin_parts`.
    fn part_sealer(&self, py: Python<'_>, context: Data<'_>, header: Data<'_>) -> PyResult<PartSealer> {
        let (context, header) = (&*context.fixed(py)?, &*header.fixed(py)?);
        if header.len() != chunked::HEADER_LEN {
            return Err(wrong_length("header", chunked::HEADER_LEN, header.len()));
        }
        let sealer = match &self.0 {
            BySuite::Mro6(cipher) => cipher.part_sealer(context, header).map(|it| Parts::Mro6(it.into())),
            BySuite::Daead(cipher) => cipher.part_sealer(context, header).map(|it| Parts::Daead(it.into())),
            _ => return Err(no_parts()),
        };
        sealer.map(PartSealer).map_err(raise)
    }

    fn _sealer(&self, py: Python<'_>, context: Data<'_>) -> PyResult<Sealer> {
        let context = context.fixed(py)?;
        with_suite!(&self.0, |cipher, same| cipher.sealer(&context).map(same)).map(Sealer).map_err(raise)
    }

    fn _opener(&self, py: Python<'_>, context: Data<'_>, header: &[u8]) -> PyResult<Opener> {
        let context = context.fixed(py)?;
        with_suite!(&self.0, |cipher, same| cipher.opener(&context, header).map(same))
            .map(Opener)
            .map_err(raise)
    }

    fn __repr__(&self) -> String {
        format!("<Chunked suite='{}'>", self.suite())
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(no_pickle())
    }
}

enum Parts {
    Mro6(Box<chunked::PartSealer<Mro6>>),
    Daead(Box<chunked::PartSealer<Aes256Daead>>),
}

/// Seals any ranges of one message, which is its header and then the parts in order.
#[pyclass(frozen, module = "masked_aead")]
pub struct PartSealer(Parts);

#[pymethods]
impl PartSealer {
    /// Seals the whole chunks that start `offset` bytes into the plaintext.
    fn seal_part<'py>(&self, py: Python<'py>, offset: u64, part: Data<'_>) -> PyResult<Bound<'py, PyBytes>> {
        let part = &*part.fixed(py)?;
        bytes_from(py, part.len(), || match &self.0 {
            Parts::Mro6(sealer) => sealer.seal_part(offset, part),
            Parts::Daead(sealer) => sealer.seal_part(offset, part),
        })
    }

    /// Seals the plaintext from `offset` to its end. Every message needs this part, even if it is empty.
    fn seal_last_part<'py>(
        &self,
        py: Python<'py>,
        offset: u64,
        part: Data<'_>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let part = &*part.fixed(py)?;
        bytes_from(py, part.len(), || match &self.0 {
            Parts::Mro6(sealer) => sealer.seal_last_part(offset, part),
            Parts::Daead(sealer) => sealer.seal_last_part(offset, part),
        })
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(no_pickle())
    }
}
