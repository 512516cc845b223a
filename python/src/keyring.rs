//! `Keyring`: `docs/spec/chunked.md`, "Rings".

use crate::{
    chunked::Chunked,
    data::Data,
    errors::{no_pickle, raise},
    keys::scheme_named,
    records::{self, Bytes},
};
use masked_aead::{
    chunked::{
        self, Aes256Ocb3, Error,
        erased::{Context, RootKey, open_whole},
    },
    storage::{
        Keys, Scheme,
        fronts::{AnyCipher, KEY_LEN},
    },
};
use pyo3::prelude::*;
use rpds::HashTrieMapSync;
use zeroize::Zeroizing;

const ID_LEN: usize = size_of::<u32>();

type DataKey = Zeroizing<[u8; KEY_LEN]>;

/// Keys by number, of which this first one seals and all open. A record starts with its key's id.
#[pyclass(frozen, module = "masked_aead")]
pub struct Keyring {
    sealing_id: u32,
    /// `with_key` leaves the old ring as it was, and this map lets the two share their keys.
    keys: HashTrieMapSync<u32, Box<RootKey>>,
    scheme: Scheme,
}

fn id_of(record: &[u8]) -> PyResult<u32> {
    chunked::Keyring::<Aes256Ocb3>::key_id(record).map_err(raise)
}

impl Keyring {
    fn sealing_key(&self) -> &RootKey {
        &self.keys[&self.sealing_id]
    }

    fn seal<'py>(&self, py: Python<'py>, context: Context, message: &[u8]) -> PyResult<Bytes<'py>> {
        records::seal(py, &self.sealing_id.to_be_bytes(), self.sealing_key(), self.scheme, context, message)
    }

    /// The message in a record, and its key.
    fn find<'a>(&self, context: Context, record: &'a [u8]) -> PyResult<(&'a [u8], AnyCipher)> {
        let (id, sealed) = (id_of(record)?, &record[ID_LEN..]);
        let root = self.keys.get(&id).ok_or_else(|| raise(Error::UnknownKey { id }))?;
        Ok((sealed, self.scheme.open_header(root, sealed, context).map_err(raise)?))
    }

    /// Unlike a record, it never becomes a `bytes`, which could not be wiped.
    fn unwrap(&self, context: &[u8], wrapped: &[u8]) -> PyResult<DataKey> {
        let (sealed, key) = self.find(Context::of_wrapped_key(context), wrapped)?;
        if key.layout().message_len(sealed.len() as u64).map_err(raise)? != KEY_LEN as u64 {
            return Err(raise(Error::Altered { index: 0 }));
        }
        let mut data_key = DataKey::default();
        open_whole(&*key, sealed, &mut *data_key).map_err(raise)?;
        Ok(data_key)
    }
}

#[pymethods]
impl Keyring {
    #[new]
    #[pyo3(signature = (id, key, suite="ocb3"))]
    fn new(py: Python<'_>, id: u32, key: Data<'_>, suite: &str) -> PyResult<Self> {
        let keys = HashTrieMapSync::default().insert(id, RootKey::boxed(&*key.suite_key(py)?));
        Ok(Self { sealing_id: id, keys, scheme: scheme_named(suite)? })
    }

    /// A new ring, which has this key too, for opening only.
    fn with_key(&self, py: Python<'_>, id: u32, key: Data<'_>) -> PyResult<Self> {
        let key = RootKey::boxed(&*key.suite_key(py)?);
        if self.keys.contains_key(&id) {
            return Err(raise(Error::DuplicateKey { id }));
        }
        if key.is_same_as(self.sealing_key()) {
            return Err(raise(Error::DuplicateKey { id: self.sealing_id }));
        }
        Ok(Self { keys: self.keys.insert(id, key), ..*self })
    }

    /// The id that a record or a wrapped key names. It is unverified.
    #[staticmethod]
    fn key_id(py: Python<'_>, data: Data<'_>) -> PyResult<u32> {
        id_of(&data.fixed(py)?)
    }

    /// Seals a record, which opens only under the same context.
    #[pyo3(signature = (data, context=Data::EMPTY))]
    fn encrypt<'py>(&self, py: Python<'py>, data: Data<'_>, context: Data<'_>) -> PyResult<Bytes<'py>> {
        self.seal(py, records::context(&context.fixed(py)?)?, &data.fixed(py)?)
    }

    /// Returns a record's plaintext, or raises a subclass of `InvalidTag`.
    #[pyo3(signature = (data, context=Data::EMPTY))]
    fn decrypt<'py>(&self, py: Python<'py>, data: Data<'_>, context: Data<'_>) -> PyResult<Bytes<'py>> {
        let record = data.fixed(py)?;
        let (sealed, key) = self.find(records::context(&context.fixed(py)?)?, &record)?;
        records::open(py, &key, sealed)
    }

    /// Verifies a record, and gives it under the sealing key, or `None` if it is already.
    #[pyo3(signature = (data, context=Data::EMPTY))]
    fn rotate<'py>(
        &self,
        py: Python<'py>,
        data: Data<'_>,
        context: Data<'_>,
    ) -> PyResult<Option<Bytes<'py>>> {
        let (record, context) = (data.fixed(py)?, context.fixed(py)?);
        let message = self.decrypt(py, Data::Fixed(&record), Data::Fixed(&context))?;
        let is_stale = id_of(&record)? != self.sealing_id;
        is_stale.then(|| self.encrypt(py, Data::Fixed(message.as_bytes()), Data::Fixed(&context))).transpose()
    }

    /// A key for one large object, and that key wrapped, to store beside the object.
    #[pyo3(signature = (context=Data::EMPTY))]
    fn new_data_key<'py>(&self, py: Python<'py>, context: Data<'_>) -> PyResult<(Chunked, Bytes<'py>)> {
        let (context, mut key) = (context.fixed(py)?, DataKey::default());
        self.sealing_key().new_data_key(&context, &mut *key).map_err(raise)?;
        let wrapped = self.seal(py, Context::of_wrapped_key(&context), &*key)?;
        Ok((Chunked { keys: Keys::single(&key), scheme: self.scheme }, wrapped))
    }

    /// Verifies a wrapped key, and sets it up.
    #[pyo3(signature = (wrapped, context=Data::EMPTY))]
    fn open_data_key(&self, py: Python<'_>, wrapped: Data<'_>, context: Data<'_>) -> PyResult<Chunked> {
        let key = self.unwrap(&context.fixed(py)?, &wrapped.fixed(py)?)?;
        Ok(Chunked { keys: Keys::single(&key), scheme: self.scheme })
    }

    /// `rotate` for a wrapped key. It does not help once the data key has leaked.
    #[pyo3(signature = (wrapped, context=Data::EMPTY))]
    fn rotate_data_key<'py>(
        &self,
        py: Python<'py>,
        wrapped: Data<'_>,
        context: Data<'_>,
    ) -> PyResult<Option<Bytes<'py>>> {
        let (wrapped, context) = (wrapped.fixed(py)?, context.fixed(py)?);
        let key = self.unwrap(&context, &wrapped)?;
        let is_stale = id_of(&wrapped)? != self.sealing_id;
        is_stale.then(|| self.seal(py, Context::of_wrapped_key(&context), &*key)).transpose()
    }

    fn __repr__(&self) -> String {
        format!("<Keyring suite='{}'>", self.scheme)
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(no_pickle())
    }
}
