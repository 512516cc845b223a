//! Files that version 1 sealed must open for ever. Never regenerate those in `sealed/`.

use crate::{format::scheme::Scheme, support::*};
use masked_aead::{
    aead::{Aead, KeyInit, Nonce, Payload, consts::U0},
    dae::{Daead, aes::Aes256},
    gocb::Aes256Ocb3,
    opp_mro::{Mro6, Opp6},
};
use std::fs;

const LEN: usize = 2500;

#[test]
fn committed_files_still_open() {
    for scheme in Scheme::ALL {
        let file = fs::read(format!("vault_format/sealed/v1-{}.vault", scheme.name())).unwrap();
        assert_eq!(open(&file).unwrap(), plaintext(LEN));
        assert_eq!(read_at(&file, 2000, 100).unwrap(), &plaintext(LEN)[2000..2100]);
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
fn new_files_have_the_documented_layout() {
    assert_eq!(open_as_documented::<Aes256Ocb3>(&sealed(Scheme::Ocb3, LEN), 1, 16), plaintext(LEN));
    assert_eq!(open_as_documented::<Opp6>(&sealed(Scheme::Opp6, LEN), 2, 32), plaintext(LEN));
    assert_eq!(open_as_documented::<Mro6>(&sealed(Scheme::Mro6, LEN), 3, 32), plaintext(LEN));
}
