//! Seals version 1 as `docs/vault.md` lays it out, with neither the vault's code nor `aead-stream`.

use aead::{Aead, Generate, KeyInit, Nonce, Payload, consts::U0};
use chunked::{Aes256Ocb3, Mro6, Opp6};
use dae::{Daead, aes::Aes256};
use storage::{Keys, Scheme};

pub fn seal(key: &Keys, scheme: Scheme, segment_size: usize, plaintext: &[u8]) -> Vec<u8> {
    let file_key = <[u8; 32]>::generate();
    let mut file = [&b"MAEVAULT"[..], &[1, scheme as u8], &(segment_size as u32).to_be_bytes()].concat();
    let wrap = Daead::<Aes256, U0>::new(key.bytes().next().unwrap().into());
    file.extend(wrap.encrypt(&[].into(), Payload { msg: &file_key, aad: &file }).unwrap());
    file.extend(crc32fast::hash(&file).to_be_bytes());

    let whole = plaintext.chunks_exact(segment_size);
    let last = whole.remainder();
    for (index, segment) in (0u32..).zip(whole.chain([last])) {
        let position = [&index.to_be_bytes()[..], &[u8::from(segment.len() < segment_size)]].concat();
        file.extend([index, segment.len() as u32].map(u32::to_be_bytes).concat());
        file.extend(match scheme {
            Scheme::Ocb3 => encrypt::<Aes256Ocb3>(&file_key, &position, segment),
            Scheme::Opp6 => encrypt::<Opp6>(&file_key, &position, segment),
            Scheme::Mro6 => encrypt::<Mro6>(&file_key, &position, segment),
            _ => panic!("version 1 never had it"),
        });
    }
    file
}

fn encrypt<A: Aead + KeyInit>(key: &[u8], position: &[u8], segment: &[u8]) -> Vec<u8> {
    let mut nonce = Nonce::<A>::default();
    let zeros = nonce.len() - position.len();
    nonce[zeros..].copy_from_slice(position);
    A::new_from_slice(key).unwrap().encrypt(&nonce, segment).unwrap()
}
