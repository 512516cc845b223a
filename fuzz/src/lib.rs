//! What the fuzz targets share: a choice from the catalog, and inputs of any length.

pub mod decrypt;

use arbitrary::{Arbitrary, Unstructured};
use std::sync::LazyLock;
use testkit::catalog::{Authenticator, Cipher, Entry, Tier, Way};
use testkit::reference::Sealed;

pub static AEADS: LazyLock<Vec<Entry<dyn Cipher>>> = LazyLock::new(testkit::catalog::aeads);
pub static MACS: LazyLock<Vec<Entry<dyn Authenticator>>> = LazyLock::new(testkit::catalog::macs);

/// Up to 32 bytes of the fuzzer's, stretched to any length.
#[derive(Debug)]
pub struct Seed(Vec<u8>);

impl<'a> Arbitrary<'a> for Seed {
    fn arbitrary(input: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        let len = input.int_in_range(0..=32)?.min(input.len());
        Ok(Self(input.bytes(len)?.to_vec()))
    }
}

impl Seed {
    /// Repeats differ, since equal blocks would cancel in a checksum and hide a fault. The allocation is exact, so
    /// that AddressSanitizer sees a step past its end.
    pub fn stretch(&self, len: usize) -> Vec<u8> {
        let mut bytes = testkit::reference::pattern(len, 0);
        bytes.iter_mut().zip(&self.0).for_each(|(byte, chosen)| *byte = *chosen);
        bytes
    }
}

/// A length, up to one that wraps OPP's buffer of masks. The fuzzer would take long to grow an input that far.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Length {
    Short(u8),
    Any(u16),
    Blocks(u8),
    /// LAE's blocks have 127 bytes, or 127 bits.
    OddBlocks(u8),
    Long(u16),
}

impl Length {
    pub fn get(self) -> usize {
        match self {
            Self::Short(len) => len.into(),
            Self::Any(len) => usize::from(len) % 5200,
            Self::Long(len) => usize::from(len) % 20_000,
            Self::Blocks(count) => 16 * usize::from(count),
            Self::OddBlocks(count) => 127 * usize::from(count % 40),
        }
    }
}

/// A message, a ciphertext or a header.
#[derive(Arbitrary, Debug)]
pub struct Data(Length, Seed);

impl Data {
    pub fn bytes(&self) -> Vec<u8> {
        self.1.stretch(self.0.get())
    }
}

/// Cuts off pieces of these lengths, and ends with the rest.
pub fn cut<'a>(mut bytes: &'a [u8], lengths: &[Length]) -> Vec<&'a [u8]> {
    let mut pieces: Vec<_> =
        lengths.iter().map(|len| bytes.split_off(..len.get().min(bytes.len())).unwrap()).collect();
    pieces.push(bytes);
    pieces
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
        let (tier, backend) = backends[usize::from(self.backend) % backends.len()];
        let key = self.key.stretch(entry.instance.key.len());
        Subject::new(entry, (tier, backend), key, self.nonce.stretch(entry.nonce_len))
    }
}

/// What a [`Choice`] chose.
pub struct Subject<T: ?Sized + 'static> {
    pub entry: &'static Entry<T>,
    /// The type and the back end, for a failure's message.
    pub label: String,
    pub keyed: Box<T>,
    pub key: Vec<u8>,
    pub nonce: Vec<u8>,
}

impl<T: ?Sized> Subject<T> {
    fn new(entry: &'static Entry<T>, (tier, backend): (Tier, &str), key: Vec<u8>, nonce: Vec<u8>) -> Self {
        let label = format!("{} on {backend}", entry.name);
        Self { entry, label, keyed: entry.keyed(tier, &key, None), key, nonce }
    }

    /// The same type, key and nonce on each back end.
    pub fn on_every_backend(&self) -> impl Iterator<Item = Self> {
        let backends = self.entry.backends().into_iter();
        backends.map(|backend| Self::new(self.entry, backend, self.key.clone(), self.nonce.clone()))
    }

    pub fn reference(&self) -> testkit::reference::Keyed {
        self.entry.reference(&self.key)
    }
}

impl Subject<dyn Cipher> {
    /// The header, or none if the scheme takes none.
    pub fn header(&self, header: &Data) -> Vec<u8> {
        if self.entry.max_header == 0 { Vec::new() } else { header.bytes() }
    }

    pub fn seal(&self, way: Way<'_>, message: &[u8]) -> Sealed {
        let (mut ct, mut tag) = (message.to_vec(), vec![0; self.entry.instance.tag_len]);
        self.keyed.seal(&self.nonce, way, ct.as_mut_slice().into(), &mut tag).expect(&self.label);
        Sealed { ct, tag }
    }
}
