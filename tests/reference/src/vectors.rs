//! The test vectors. They are read at run time, because `cargo package` builds this crate without them.
//!
//! `tests/vectors/README.md` describes the files.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{Instance, Sealed, pattern};

/// The AEAD and MAC files, by stem.
const FILES: [&str; 6] = ["opp-mro", "gocb", "pae", "dae", "pomd", "lae-spring"];

/// One AEAD or MAC vector: a single input, or a sweep over lengths.
#[derive(Clone, Debug, Deserialize)]
pub struct Row {
    /// The scheme and its key.
    #[serde(flatten)]
    pub instance: Instance,
    /// N. A MAC has none, and an empty one means nonce size 0.
    #[serde(default, deserialize_with = "some_hex")]
    pub nonce: Option<Vec<u8>>,
    /// M is pattern(`msg_len`, 0). Zero in a sweep.
    #[serde(default)]
    pub msg_len: usize,
    /// A is pattern(`aad_len`, 100). Zero in a sweep.
    #[serde(default)]
    pub aad_len: usize,
    /// In the vector form, header i is pattern(`header_lens[i]`, 100 + i).
    pub header_lens: Option<Vec<usize>>,
    /// C's first 16 bytes at most. A sweep has none.
    #[serde(default, deserialize_with = "some_hex")]
    pub ct_head: Option<Vec<u8>>,
    /// The SHA-256 of C. A sweep has none.
    #[serde(default, deserialize_with = "some_hex")]
    pub ct_sha256: Option<Vec<u8>>,
    /// T. A sweep has none.
    #[serde(default, deserialize_with = "some_hex")]
    pub tag: Option<Vec<u8>>,
    /// A sweep's greatest message length.
    pub sweep: Option<usize>,
    /// The SHA-256 of every C ‖ T in a sweep.
    #[serde(default, deserialize_with = "some_hex")]
    pub sweep_sha256: Option<Vec<u8>>,
}

impl Row {
    /// Builds the row's inputs, and asserts that `seal(aad, headers, msg)` gives its outputs.
    ///
    /// `headers` is `Some` in the vector form, and `aad` is then empty.
    #[track_caller]
    pub fn check(&self, seal: impl Fn(&[u8], Option<&[&[u8]]>, &[u8]) -> Sealed) {
        if let Some(longest) = self.sweep {
            let has_aad = self.nonce.is_some() && self.instance.scheme != "dae";
            let mut hash = Sha256::new();
            for n in 0..=longest {
                let aad_len = if has_aad { 37 * n % 601 } else { 0 };
                let Sealed { ct, tag } = seal(&pattern(aad_len, 100), None, &pattern(n, 0));
                hash.update(ct);
                hash.update(tag);
            }
            return self.assert_field("sweep_sha256", &hash.finalize(), &self.sweep_sha256);
        }

        let lens = self.header_lens.iter().flatten();
        let strings: Vec<_> = (100..).zip(lens).map(|(offset, &len)| pattern(len, offset)).collect();
        let strings: Vec<_> = strings.iter().map(Vec::as_slice).collect();
        let headers = self.header_lens.is_some().then_some(&strings[..]);
        let Sealed { ct, tag } = seal(&pattern(self.aad_len, 100), headers, &pattern(self.msg_len, 0));
        self.assert_field("ct_head", &ct[..ct.len().min(16)], &self.ct_head);
        self.assert_field("ct_sha256", &Sha256::digest(&ct), &self.ct_sha256);
        self.assert_field("tag", &tag, &self.tag);
    }

    #[track_caller]
    fn assert_field(&self, name: &str, actual: &[u8], expected: &Option<Vec<u8>>) {
        assert_eq!(
            hex::encode(actual),
            hex::encode(expected.as_ref().expect(name)),
            "{name} of {} with key {}, msg_len {}, aad_len {}",
            self.instance.scheme,
            hex::encode(&self.instance.key),
            self.msg_len,
            self.aad_len,
        );
    }
}

/// The rows of `opp-mro`, `gocb`, `pae`, `dae`, `pomd` or `lae-spring`.
pub fn rows(file_stem: &str) -> Vec<Row> {
    load(file_stem)
}

/// The rows of every AEAD and MAC file.
pub fn all_rows() -> Vec<Row> {
    FILES.into_iter().flat_map(rows).collect()
}

/// One random read.
#[derive(Clone, Debug, Deserialize)]
pub struct Read {
    /// The scheme and its key.
    #[serde(flatten)]
    pub instance: Instance,
    /// N.
    #[serde(with = "hex")]
    pub nonce: Vec<u8>,
    /// The length of the whole message.
    pub message_len: u64,
    /// The byte at which `ct` starts.
    pub offset: u64,
    /// The ciphertext of pattern(|`ct`|, 0) at that place.
    #[serde(with = "hex")]
    pub ct: Vec<u8>,
}

/// Every random read.
pub fn reads() -> Vec<Read> {
    load("reads")
}

/// The building blocks of one kind: `tower`, `lfsr`, `double`, `permutation`, `aes1`, `aes2` or
/// `spring`.
pub fn primitives(kind: &str) -> Vec<Value> {
    let mut rows: Vec<Value> = load("primitives");
    rows.retain(|row| row["kind"] == kind);
    assert!(!rows.is_empty(), "no primitive is called {kind}");
    rows
}

/// A byte string in a row of [`primitives`].
pub fn bytes(row: &Value, field: &str) -> Vec<u8> {
    match row[field].as_str().map(hex::decode) {
        Some(Ok(bytes)) => bytes,
        _ => panic!("no byte string {field} in {row}"),
    }
}

fn load<T: DeserializeOwned>(file_stem: &str) -> Vec<T> {
    // With no `..`, since an emulated machine has only the folder of vectors.
    let tests = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate is in `tests`");
    let path = format!("{}/vectors/{file_stem}.jsonl", tests.display());
    let text = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
    let row = |line| serde_json::from_str(line).unwrap_or_else(|error| panic!("{error} in {line}"));
    text.lines().map(row).collect()
}

/// Decodes an optional field that is present.
pub(crate) fn some_hex<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<u8>>, D::Error> {
    hex::deserialize(input).map(Some)
}
