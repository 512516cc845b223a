//! Files that were once sealed must open for ever. Never regenerate those in `tests/sealed`.

use crate::support::*;
use aead::{Aead, KeyInit, Nonce, Payload, consts::U0};
use chunked::{Aes256Ocb3, Chunked, Mro6, Opp6, Suite};
use dae::{Daead, aes::Aes256};
use std::fs;
use vault::format::{Layout, scheme::Scheme};

const V1_LEN: usize = 2500;
const V2_LEN: usize = 17_000;

#[test]
fn committed_files_still_open() {
    for (version, len) in [(1, V1_LEN), (2, V2_LEN)] {
        for scheme in Scheme::ALL {
            let file = fs::read(format!("tests/sealed/v{version}-{}.vault", scheme.name())).unwrap();
            assert_eq!(file[8..10], [version, scheme as u8]);
            assert_eq!(open(&file).unwrap(), plaintext(len));
            assert_eq!(read_at(&file, 2000, 100).unwrap(), &plaintext(len)[2000..2100]);
        }
    }
}

/// Follows `docs/vault.md`, with neither the vault's code nor `aead-stream`.
fn open_as_documented<A: Aead + KeyInit>(file: &[u8], scheme_number: u8, tag_len: usize) -> Vec<u8> {
    assert_eq!(file[..14], [&b"MAEVAULT"[..], &[1, scheme_number], &1024u32.to_be_bytes()].concat());
    assert_eq!(file[62..66], crc32fast::hash(&file[..62]).to_be_bytes());
    let wrapped = Payload { msg: &file[14..62], aad: &file[..14] };
    let file_key = Daead::<Aes256, U0>::new(key().bytes().into()).decrypt(&[].into(), wrapped).unwrap();
    let cipher = A::new_from_slice(&file_key).unwrap();

    let segments = file[66..].chunks(8 + 1024 + tag_len).zip(0u32..);
    let plaintexts = segments.flat_map(|(segment, index)| {
        let len = (segment.len() - 8 - tag_len) as u32;
        assert_eq!(segment[..8], [index.to_be_bytes(), len.to_be_bytes()].concat());
        let mut nonce = Nonce::<A>::default();
        let prefix_len = nonce.len() - 5;
        nonce[prefix_len..].copy_from_slice(&[&index.to_be_bytes()[..], &[u8::from(len < 1024)]].concat());
        cipher.decrypt(&nonce, &segment[8..]).unwrap()
    });
    plaintexts.collect()
}

#[test]
fn version_1_has_the_documented_layout() {
    let sealed = |scheme| seal(v1(), scheme, V1_LEN);
    assert_eq!(open_as_documented::<Aes256Ocb3>(&sealed(Scheme::Ocb3), 1, 16), plaintext(V1_LEN));
    assert_eq!(open_as_documented::<Opp6>(&sealed(Scheme::Opp6), 2, 32), plaintext(V1_LEN));
    assert_eq!(open_as_documented::<Mro6>(&sealed(Scheme::Mro6), 3, 32), plaintext(V1_LEN));
}

#[test]
fn version_2_has_the_documented_layout() {
    fn check<S: Suite>(scheme: Scheme, prefix: &[u8]) {
        let file = seal(Layout::V2, scheme, V2_LEN);
        let message = Payload { msg: file.strip_prefix(prefix).unwrap(), aad: prefix };
        let cipher = Chunked::<S>::new_from_slice(key().bytes()).unwrap();
        assert_eq!(cipher.decrypt(message).unwrap(), plaintext(V2_LEN));
    }
    check::<Aes256Ocb3>(Scheme::Ocb3, b"MAEVAULT\x02\x01");
    check::<Opp6>(Scheme::Opp6, b"MAEVAULT\x02\x02");
    check::<Mro6>(Scheme::Mro6, b"MAEVAULT\x02\x03");
}
