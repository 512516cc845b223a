//! A set of keys in memory.

use chunked::erased::RootKey;
use std::{collections::HashSet, fmt, sync::Arc};
use zeroize::{ZeroizeOnDrop, Zeroizing};

/// The bytes in a key.
pub const KEY_LEN: usize = 32;

/// One or more keys, of which the first seals and all open.
///
/// A clone shares them. They are wiped when the last clone is dropped, and are never shown.
#[derive(Clone)]
pub struct Keys(Arc<[Arc<Key>]>);

/// It is filled on the heap and stays there, so that moving it leaves no copy.
pub(crate) type KeyBytes = Box<Zeroizing<[u8; KEY_LEN]>>;

struct Key {
    bytes: KeyBytes,
    root: Box<RootKey>,
}

impl Key {
    fn new(bytes: KeyBytes) -> Arc<Self> {
        Arc::new(Self { root: RootKey::boxed(&bytes[..]), bytes })
    }
}

impl Keys {
    /// One new key, from the system's generator.
    ///
    /// # Errors
    /// [`Error::NoRandomness`](crate::Error::NoRandomness).
    #[cfg(feature = "getrandom")]
    pub fn generate() -> Result<Self, crate::Error> {
        let mut bytes = KeyBytes::default();
        getrandom::fill(&mut bytes[..]).or(Err(crate::Error::NoRandomness))?;
        Ok(Self::from_bytes(vec![bytes]))
    }

    /// How many different keys there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// There is one at least.
    pub(crate) fn from_bytes(keys: Vec<KeyBytes>) -> Self {
        Self::without_repeats(keys.into_iter().map(Key::new))
    }

    fn without_repeats(keys: impl Iterator<Item = Arc<Key>>) -> Self {
        let mut seen = HashSet::new();
        // A fingerprint tells nothing of its key, so it may choose an address.
        Self(keys.filter(|key| seen.insert(key.root.fingerprint().map(cpu::declassify))).collect())
    }
}

#[doc(hidden)]
impl Keys {
    /// The one key with these bytes.
    pub fn single(key: &[u8; KEY_LEN]) -> Self {
        let mut bytes = KeyBytes::default();
        bytes.copy_from_slice(key);
        Self([Key::new(bytes)].into())
    }

    /// These keys, and then those of `others`.
    pub fn followed_by(&self, others: &[Self]) -> Self {
        Self::without_repeats(self.0.iter().chain(others.iter().flat_map(|keys| &*keys.0)).cloned())
    }

    pub fn roots(&self) -> impl Iterator<Item = &RootKey> {
        self.0.iter().map(|key| &*key.root)
    }

    pub fn sealing_root(&self) -> &RootKey {
        &self.0[0].root
    }

    pub fn bytes(&self) -> impl Iterator<Item = &[u8; KEY_LEN]> {
        self.0.iter().map(|key| &**key.bytes)
    }
}

impl fmt::Debug for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keys").field("count", &self.count()).finish_non_exhaustive()
    }
}

impl ZeroizeOnDrop for Keys {}
