//! The text that the search attacks gives the committed vectors (`tests/vectors/README.md`).

use forger::{Field, Mode, Pae, Real, Rounds, Scheme};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::fs;

/// The schemes that have no text here. Neither have the vector forms, whose rows have `header_lens`.
const NOT_MODELLED: [&str; 5] = ["mrs", "mrs-mac", "mro-mac", "daead", "lae2"];

/// Where the patterns of M and of A start.
const MESSAGE_OFFSET: usize = 0;
const AAD_OFFSET: usize = 100;

#[test]
fn each_modelled_row_holds() {
    for stem in ["opp-mro", "opp-short-tags", "gocb", "pae", "dae", "pomd", "lae-spring"] {
        let path = format!("{}/../tests/vectors/{stem}.jsonl", env!("CARGO_MANIFEST_DIR"));
        let file = fs::read_to_string(path).unwrap();
        let mut rows: Vec<_> = file.lines().map(|line| Row(serde_json::from_str(line).unwrap())).collect();
        rows.retain(|row| !NOT_MODELLED.contains(&row.name()) && row.0.get("header_lens").is_none());
        assert!(!rows.is_empty(), "{stem} has no rows");
        rows.iter().for_each(Row::check);
    }
}

struct Row(Value);

impl Row {
    fn check(&self) {
        let mode = self.mode();
        let scheme = Scheme { tag_len: self.number("tag_len").unwrap(), ..Scheme::new(mode) };
        let mut real = Real::new(scheme, &self.bytes("key").unwrap());
        let nonce = self.bytes("nonce").unwrap_or_default();
        let inputs = |aad_len, message_len| {
            let message = pattern(message_len, MESSAGE_OFFSET);
            if mode.is_mac() { (message, vec![]) } else { (pattern(aad_len, AAD_OFFSET), message) }
        };

        if let Some(longest) = self.number("sweep") {
            let mut hash = Sha256::new();
            for len in 0..=longest {
                let (aad, message) = inputs(if self.name() == "dae" { 0 } else { 37 * len % 601 }, len);
                let (ciphertext, tag) = real.seal(&nonce, &aad, &message);
                hash.update([ciphertext, tag].concat());
            }
            return self.assert_is("sweep_sha256", &hash.finalize());
        }

        let (aad, message) = inputs(self.number("aad_len").unwrap(), self.number("msg_len").unwrap());
        let (ciphertext, mut tag) = real.seal(&nonce, &aad, &message);
        self.assert_is("ct_sha256", &Sha256::digest(&ciphertext));
        self.assert_is("tag", &tag);
        assert!(real.open(&nonce, &aad, &ciphertext, &tag) == Some(message), "not opened: {}", self.0);
        tag[0] ^= 1;
        assert!(real.open(&nonce, &aad, &ciphertext, &tag).is_none(), "a wrong tag opened: {}", self.0);
    }

    fn mode(&self) -> Mode {
        let rounds = if self.number("rounds") == Some(6) { Rounds::Six } else { Rounds::Four };
        let pae = || {
            let (_, field) = Field::NAMED.into_iter().find(|(name, _)| self.0["field"] == *name).unwrap();
            Pae { field, fstr: self.bytes("fstr").map_or([0; 16], |fstr| fstr.try_into().unwrap()) }
        };
        match self.name() {
            "opp" => Mode::Opp(rounds),
            "mro" => Mode::Mro(rounds),
            "mrso" => Mode::Mrso(rounds),
            "ocb3" => Mode::Ocb3,
            "gocb1" => Mode::Gocb1,
            "gocb2" => Mode::Gocb2,
            "pauth" => Mode::Pauth(pae()),
            "paead1" => Mode::Paead1(pae()),
            "paead2" => Mode::Paead2(pae()),
            "dae" => Mode::Dae(pae()),
            "pomd-sha256" => Mode::PomdSha256,
            "pomd-sha512" => Mode::PomdSha512,
            "lae1" => Mode::Lae1,
            "lae1-mac" => Mode::Lae1Mac,
            "lae3" => Mode::Lae3,
            name => panic!("{name} is neither modelled nor listed as left out"),
        }
    }

    fn assert_is(&self, field: &str, actual: &[u8]) {
        assert_eq!(self.0[field], hex::encode(actual), "{field} of {}", self.0);
    }

    fn name(&self) -> &str {
        self.0["scheme"].as_str().unwrap()
    }

    fn number(&self, field: &str) -> Option<usize> {
        self.0[field].as_u64().map(|number| number as usize)
    }

    fn bytes(&self, field: &str) -> Option<Vec<u8>> {
        self.0[field].as_str().map(|digits| hex::decode(digits).unwrap())
    }
}

fn pattern(len: usize, offset: usize) -> Vec<u8> {
    (offset..offset + len).map(|index| (index % 251) as u8).collect()
}
