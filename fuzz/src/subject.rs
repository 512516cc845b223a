//! A choice from the catalog, with its key set up.
//!
//! Setting up an LAE key takes far longer than using it. So LAE has one key for the whole run, and its keyed objects and
//! its reference are kept. The other schemes take the fuzzer's key.

use crate::{Data, Length, Seed};
use arbitrary::Arbitrary;
use std::{
    any::Any,
    cell::{Ref, RefCell},
    collections::BTreeMap,
    rc::Rc,
    sync::LazyLock,
};
use testkit::{
    catalog::{Authenticator, Cipher, Entry, Tier, Way},
    reference::{self, Sealed, pattern},
};

pub static AEADS: LazyLock<Vec<Entry<dyn Cipher>>> = LazyLock::new(testkit::catalog::aeads);
pub static MACS: LazyLock<Vec<Entry<dyn Authenticator>>> = LazyLock::new(testkit::catalog::macs);

/// LAE's inputs stay under this, which is two of its slabs and part of a third.
const LAE_BOUND: usize = 7 * 127;
/// One block of the keystream and part of a second.
const SHORT_LAE_BOUND: usize = 127 + 17;

thread_local! {
    static KEPT: RefCell<BTreeMap<String, Rc<dyn Any>>> = const { RefCell::new(BTreeMap::new()) };
}

fn is_lae<T: ?Sized>(entry: &Entry<T>) -> bool {
    entry.instance.scheme.starts_with("lae")
}

/// What `build` makes: anew, or for LAE only the first time that `label` is asked for.
fn kept<T: ?Sized, V: 'static>(entry: &Entry<T>, label: &str, build: impl FnOnce() -> V) -> Rc<V> {
    if !is_lae(entry) {
        return Rc::new(build());
    }
    let value =
        KEPT.with_borrow_mut(|all| all.entry(label.to_owned()).or_insert_with(|| Rc::new(build())).clone());
    value.downcast().expect("a label names one type")
}

/// A type, a back end, a key and a nonce.
#[derive(Arbitrary, Debug)]
pub struct Choice {
    entry: u8,
    backend: u8,
    key: Seed,
    nonce: Seed,
}

impl Choice {
    /// Chooses among the entries that are `wanted`.
    pub fn among<T: ?Sized>(
        &self,
        entries: &'static [Entry<T>],
        wanted: impl Fn(&Entry<T>) -> bool,
    ) -> Subject<T> {
        let entries: Vec<_> = entries.iter().filter(|entry| wanted(entry)).collect();
        assert!(!entries.is_empty(), "the catalog has no type for this target");
        let entry = entries[usize::from(self.entry) % entries.len()];
        let backends = entry.backends();
        let backend = backends[usize::from(self.backend) % backends.len()];
        let key_len = entry.instance.key.len();
        let key = if is_lae(entry) { pattern(key_len, 17) } else { self.key.stretch(key_len) };
        Subject::new(entry, backend, key, self.nonce.stretch(entry.nonce_len))
    }
}

/// What a [`Choice`] chose.
pub struct Subject<T: ?Sized + 'static> {
    pub entry: &'static Entry<T>,
    /// The type and the back end, for a failure's message.
    pub label: String,
    backend: &'static str,
    lae_bound: usize,
    keyed: Rc<RefCell<Box<T>>>,
    key: Vec<u8>,
    pub nonce: Vec<u8>,
}

impl<T: ?Sized> Subject<T> {
    fn new(
        entry: &'static Entry<T>,
        (tier, backend): (Tier, &'static str),
        key: Vec<u8>,
        nonce: Vec<u8>,
    ) -> Self {
        let label = format!("{} on {backend}", entry.name);
        let keyed = kept(entry, &label, || RefCell::new(entry.keyed(tier, &key, None)));
        Self { entry, label, backend, lae_bound: LAE_BOUND, keyed, key, nonce }
    }

    /// Instrumented, portable LAE is far slower than the other back ends. They share its modes, and `differential`
    /// compares them with it on long inputs.
    pub fn with_portable_lae_kept_short(mut self) -> Self {
        if self.backend == "portable" {
            self.lae_bound = SHORT_LAE_BOUND;
        }
        self
    }

    /// The same type, key and nonce on each back end.
    pub fn on_every_backend(&self) -> impl Iterator<Item = Self> {
        let backends = self.entry.backends().into_iter();
        backends.map(|backend| Self::new(self.entry, backend, self.key.clone(), self.nonce.clone()))
    }

    pub fn reference(&self) -> Rc<reference::Keyed> {
        kept(self.entry, self.entry.name, || self.entry.reference(&self.key))
    }

    pub fn is_lae(&self) -> bool {
        is_lae(self.entry)
    }

    /// A length that suits the scheme's speed.
    pub fn len(&self, len: Length) -> usize {
        if self.is_lae() { len.get() % self.lae_bound } else { len.get() }
    }

    /// A message or a header of such a length.
    pub fn bytes(&self, Data(len, seed): &Data) -> Vec<u8> {
        seed.stretch(self.len(*len))
    }
}

impl Subject<dyn Cipher> {
    pub fn cipher(&self) -> Ref<'_, dyn Cipher> {
        Ref::map(self.keyed.borrow(), |cipher| &**cipher)
    }

    /// The header, or none if the scheme takes none.
    pub fn header(&self, header: &Data) -> Vec<u8> {
        if self.entry.max_header == 0 { Vec::new() } else { self.bytes(header) }
    }

    pub fn seal(&self, way: Way<'_>, message: &[u8]) -> Sealed {
        let mut ct = message.to_vec();
        let mut tag = vec![0; self.entry.instance.tag_len];
        self.cipher().seal(&self.nonce, way, ct.as_mut_slice().into(), &mut tag).expect(&self.label);
        Sealed { ct, tag }
    }
}

impl Subject<dyn Authenticator> {
    /// The tag of these pieces. The MAC is left reset.
    pub fn tag(&self, pieces: &[&[u8]]) -> Vec<u8> {
        let mut mac = self.keyed.borrow_mut();
        pieces.iter().for_each(|piece| mac.update(piece));
        let mut tag = vec![0; self.entry.instance.tag_len];
        mac.finish(&mut tag);
        tag
    }
}
