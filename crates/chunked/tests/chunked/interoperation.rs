//! The same bytes as other implementations.

use crate::support::*;
use chunked::{Aes128Ocb3, Aes256Daead, Aes256Ocb3, Chunked, KeyInit, Mro6, Opp6, Payload, Suite};
use cobblestone::CobblestoneKey;
use sha2::{Digest, Sha256};
use std::io::{Read, Write};

#[derive(serde::Deserialize)]
struct Vector {
    suite: String,
    #[serde(with = "hex")]
    key: Vec<u8>,
    #[serde(with = "hex")]
    salt: Vec<u8>,
    #[serde(with = "hex")]
    context: Vec<u8>,
    msg_len: usize,
    #[serde(with = "hex")]
    commitment: Vec<u8>,
    sealed_sha256: String,
}

fn check_vector<S: Suite>(vector: &Vector) {
    let cipher = Chunked::<S>::new_from_slice(&vector.key).unwrap();
    let message = pattern(vector.msg_len);
    let payload = Payload { msg: &message, aad: &vector.context };
    let sealed = cipher.encrypt_with_rng(payload, &mut Salt(&vector.salt)).unwrap();
    assert_eq!(sealed[24..56], vector.commitment);
    assert_eq!(hex::encode(Sha256::digest(&sealed)), vector.sealed_sha256);
    assert!(cipher.decrypt(Payload { msg: &sealed, aad: &vector.context }).unwrap() == message);

    let mut writer = cipher.writer_with_rng(&vector.context, Vec::new(), &mut Salt(&vector.salt)).unwrap();
    writer.write_all(&message).unwrap();
    assert!(writer.finish().unwrap() == sealed);
    let mut pulled = Vec::new();
    let reader = cipher.sealing_reader_with_rng(&vector.context, &message[..], &mut Salt(&vector.salt));
    reader.unwrap().read_to_end(&mut pulled).unwrap();
    assert!(pulled == sealed);
    let mut opened = Vec::new();
    cipher.reader(&vector.context, &sealed[..]).unwrap().read_to_end(&mut opened).unwrap();
    assert!(opened == message);
}

#[test]
fn vectors() {
    let files = [
        include_str!("../../../../tests/vectors/chunked.jsonl"),
        include_str!("../../../../tests/vectors/chunked-daead.jsonl"),
    ];
    let lines = files.into_iter().flat_map(str::lines);
    assert_eq!(lines.clone().count(), 36 + 6);
    for vector in lines.map(|line| serde_json::from_str::<Vector>(line).unwrap()) {
        match &*vector.suite {
            Aes128Ocb3::NAME => check_vector::<Aes128Ocb3>(&vector),
            Aes256Ocb3::NAME => check_vector::<Aes256Ocb3>(&vector),
            Aes256Daead::NAME => check_vector::<Aes256Daead>(&vector),
            Opp6::NAME => check_vector::<Opp6>(&vector),
            Mro6::NAME => check_vector::<Mro6>(&vector),
            Aes128Gcm::NAME => check_vector::<Aes128Gcm>(&vector),
            Aes256Gcm::NAME => check_vector::<Aes256Gcm>(&vector),
            other => panic!("no suite is named {other}"),
        }
    }
}

fn check_against_cobblestone<S: Suite>(ours: Chunked<S>, theirs: impl CobblestoneKey) {
    for message in EDGES.map(pattern) {
        let sealed = ours.encrypt(in_context(&message)).unwrap();
        assert!(cobblestone::decrypt(&theirs, CONTEXT, &sealed).unwrap() == message);
        let sealed = cobblestone::encrypt(&theirs, CONTEXT, &message).unwrap();
        assert!(ours.decrypt(in_context(&sealed)).unwrap() == message);
    }
}

#[test]
fn both_directions_against_cobblestone() {
    check_against_cobblestone(
        Chunked::<Aes128Gcm>::new(&[7; 16].into()),
        cobblestone::Key::from_bytes(&[7; 16]),
    );
    check_against_cobblestone(
        Chunked::<Aes256Gcm>::new(&[7; 32].into()),
        cobblestone::Key256::from_bytes(&[7; 32]),
    );
}

#[test]
fn lengths_agree_with_cobblestone() {
    type Ours = Chunked<Aes128Gcm>;
    let near = |edge: u64| edge.saturating_sub(100)..=edge.saturating_add(100);
    let longest = Ours::MAX_MESSAGE_LEN;
    for len in
        [0, STRIDE as u64, longest, Ours::sealed_len(longest).unwrap(), u64::MAX].into_iter().flat_map(near)
    {
        assert_eq!(Ours::sealed_len(len).ok(), cobblestone::ciphertext_size(len), "{len}");
        assert_eq!(Ours::message_len(len).ok(), cobblestone::plaintext_size(len).ok(), "{len}");
    }
}
