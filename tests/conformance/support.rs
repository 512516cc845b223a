//! Walking the catalog, and seeded inputs.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed, TestRunner},
};
use std::{env, ops::Deref};
use testkit::catalog::{Cipher, Entry, Tier, Way};
use testkit::reference::{Sealed, pattern};

pub type Aead = Entry<dyn Cipher>;

pub fn is_emulated() -> bool {
    env::var_os("MASKED_AEAD_QUICK").is_some()
}

/// Whether to try fewer cases.
pub fn is_quick() -> bool {
    is_emulated() || !cfg!(feature = "thorough")
}

/// One AEAD on one back end, under a fixed key and nonce.
pub struct Subject<'a> {
    pub entry: &'a Aead,
    pub tier: Tier,
    pub key: Vec<u8>,
    pub nonce: Vec<u8>,
    pub cipher: Box<dyn Cipher>,
}

impl Deref for Subject<'_> {
    type Target = dyn Cipher;

    fn deref(&self) -> &Self::Target {
        &*self.cipher
    }
}

impl<'a> Subject<'a> {
    /// Prints the subject's name, which a failing test then shows last.
    pub fn all_of(entry: &'a Aead) -> impl Iterator<Item = Self> {
        entry.backends().into_iter().map(move |(tier, backend)| {
            println!("{} on {backend}", entry.name);
            Self::new(entry, tier)
        })
    }

    pub fn new(entry: &'a Aead, tier: Tier) -> Self {
        let key = pattern(entry.instance.key.len(), 17);
        let cipher = entry.keyed(tier, &key, None);
        Self { entry, tier, key, nonce: pattern(entry.nonce_len, 201), cipher }
    }

    /// Associated data of `len` bytes, or none if the scheme takes none.
    pub fn header(&self, len: usize) -> Vec<u8> {
        pattern(if self.entry.max_header == 0 { 0 } else { len }, 100)
    }

    pub fn sealed(&self, way: Way<'_>, message: &[u8]) -> Sealed {
        sealed(self.entry, &**self, &self.nonce, way, message)
    }

    /// Calls `check` with each way that the scheme offers for this header.
    pub fn each_way(&self, header: &[u8], mut check: impl FnMut(Way<'_>)) {
        let pieces = [&header[..header.len() / 3], &header[header.len() / 3..]];
        for way in [
            Way::OneCall(header),
            Way::Pieces(&pieces),
            Way::Gathered(&pieces),
            Way::Threads(header),
            Way::Headers(&pieces),
        ] {
            if self.offers(way) {
                check(way);
            }
        }
    }
}

pub fn each_subject(mut check: impl FnMut(&Subject<'_>)) {
    testkit::catalog::aeads().iter().flat_map(Subject::all_of).for_each(|subject| check(&subject));
}

/// Seals in place, and checks that the result opens again.
pub fn sealed(entry: &Aead, cipher: &dyn Cipher, nonce: &[u8], way: Way<'_>, message: &[u8]) -> Sealed {
    let (mut ct, mut tag) = (message.to_vec(), vec![0; entry.instance.tag_len]);
    cipher.seal(nonce, way, ct.as_mut_slice().into(), &mut tag).unwrap();
    let mut opened = ct.clone();
    cipher.open(nonce, way, opened.as_mut_slice().into(), &tag).unwrap();
    assert!(opened == message, "{} bytes do not open to themselves", message.len());
    Sealed { ct, tag }
}

/// Runs a property on seeded cases.
pub fn for_cases<S: Strategy>(cases: u32, strategy: S, check: impl Fn(S::Value)) {
    let cases = if is_quick() { cases.div_ceil(8) } else { cases };
    let config =
        Config { cases, rng_seed: RngSeed::Fixed(7253), failure_persistence: None, ..Config::default() };
    let property = |case| {
        check(case);
        Ok(())
    };
    TestRunner::new(config).run(&strategy, property).unwrap();
}

/// Random strings, as often short as long.
pub fn bytes_up_to(max: usize) -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![0..=40usize, 0..=300usize, 0..=max]
        .prop_flat_map(|len| prop::collection::vec(any::<u8>(), len))
}
