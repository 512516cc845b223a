//! Rings of keys, their records and their wrapped keys.

use crate::support::*;
use chunked::{
    Aes128Ocb3, Aes256Daead, Aes256Ocb3, Chunked, Error, HEADER_LEN, KeyInit, Keyring, Mro6, Opp6, Payload,
    Suite,
};

type Ring = Keyring<Aes128Ocb3>;

const WRAPPED: &[u8] = b"masked-aead wrapped key\0";

/// The first id seals. Each key is its id, repeated.
fn ring(ids: &[u8]) -> Ring {
    let first = Ring::new(ids[0].into(), &[ids[0]; 16].into());
    ids[1..].iter().fold(first, |ring, &id| ring.with_key(id.into(), &[id; 16].into()).unwrap())
}

#[test]
fn a_record_is_an_id_and_a_message() {
    let cipher = Cipher::new(&[7; 16].into());
    for message in EDGES.map(pattern) {
        let record = ring(&[7, 1]).encrypt(in_context(&message)).unwrap();
        assert_eq!(Ring::key_id(&record), Ok(7));
        assert!(cipher.decrypt(in_context(record.strip_prefix(&[0, 0, 0, 7]).unwrap())).unwrap() == message);
        let joined = [vec![0, 0, 0, 7], cipher.encrypt(in_context(&message)).unwrap()].concat();
        assert!(ring(&[1, 7]).decrypt(in_context(&joined)).unwrap() == message);
    }
}

#[test]
fn a_fleet_rotates_in_three_steps() {
    let old = ring(&[1, 2]).encrypt(in_context(b"a secret")).unwrap();
    assert_eq!(ring(&[1, 2]).rotate(in_context(&old)), Ok(None));
    let new = ring(&[2, 1]).clone().rotate(in_context(&old)).unwrap().unwrap();
    for ids in [&[1, 2][..], &[2, 1], &[2]] {
        assert_eq!(ring(ids).decrypt(in_context(&new)).unwrap(), b"a secret");
    }
    assert_eq!(ring(&[2]).decrypt(in_context(&old)), Err(Error::UnknownKey { id: 1 }));
}

#[test]
fn bad_input_gets_its_error() {
    for id in [1, 2] {
        assert_eq!(ring(&[1, 2]).with_key(id, &[9; 16].into()).unwrap_err(), Error::DuplicateKey { id });
    }
    let ring = ring(&[1, 2]);
    assert_eq!(format!("{ring:?}"), "Keyring { sealing_id: 1, ids: [1, 2] }");
    let record = ring.encrypt(in_context(b"a secret")).unwrap();
    let flipped = |place: usize, mask: u8| {
        let mut record = record.clone();
        record[place] ^= mask;
        record
    };
    for (bad, error) in [
        (vec![], Error::Truncated),
        (record[..3].to_vec(), Error::Truncated),
        (record[..4 + HEADER_LEN].to_vec(), Error::Truncated),
        (flipped(0, 0x80), Error::UnknownKey { id: 0x8000_0001 }),
        (flipped(3, 1 ^ 2), Error::WrongKeyOrContext),
        (flipped(4 + HEADER_LEN, 1), Error::Altered { index: 0 }),
    ] {
        assert_eq!(ring.decrypt(in_context(&bad)), Err(error));
        // Also where it is under the sealing key already.
        assert_eq!(ring.rotate(in_context(&bad)), Err(error));
    }
    assert_eq!(Ring::key_id(&[0; 3]), Err(Error::Truncated));
}

#[test]
fn an_object_rotates_by_its_wrapped_key() {
    let (data_key, wrapped) = ring(&[1]).new_data_key(CONTEXT).unwrap();
    let object = data_key.encrypt(&b"large"[..]).unwrap();
    assert_eq!(ring(&[1]).rotate_data_key(in_context(&wrapped)), Ok(None));
    let rotated = ring(&[2, 1]).rotate_data_key(in_context(&wrapped)).unwrap().unwrap();
    assert_eq!(
        ring(&[2]).open_data_key(in_context(&rotated)).unwrap().decrypt(&object[..]).unwrap(),
        b"large"
    );
    assert_eq!(ring(&[2]).open_data_key(&rotated[..]).unwrap_err(), Error::WrongKeyOrContext);

    let (another, _) = ring(&[1]).new_data_key(CONTEXT).unwrap();
    assert_eq!(another.decrypt(&object[..]), Err(Error::WrongKeyOrContext));
}

#[test]
fn no_record_passes_for_a_key_nor_a_key_for_a_record() {
    let ring = ring(&[1]);
    let (_, wrapped) = ring.new_data_key(CONTEXT).unwrap();
    let aad = &[WRAPPED, CONTEXT].concat();
    assert_eq!(ring.encrypt(Payload { msg: &[0; 16], aad }), Err(Error::ReservedContext));
    assert_eq!(ring.decrypt(Payload { msg: &wrapped, aad }), Err(Error::ReservedContext));
    assert_eq!(ring.rotate(Payload { msg: &wrapped, aad }), Err(Error::ReservedContext));
    assert_eq!(ring.decrypt(in_context(&wrapped)), Err(Error::WrongKeyOrContext));

    let record = ring.encrypt(in_context(&[0; 16])).unwrap();
    assert_eq!(ring.open_data_key(in_context(&record)).unwrap_err(), Error::WrongKeyOrContext);
    assert_eq!(ring.rotate_data_key(in_context(&record)), Err(Error::WrongKeyOrContext));
    assert!(ring.encrypt(Payload { msg: b"", aad: &WRAPPED[..WRAPPED.len() - 1] }).is_ok());
}

#[derive(serde::Deserialize)]
struct Vector {
    suite: String,
    id: u32,
    #[serde(with = "hex")]
    key: Vec<u8>,
    #[serde(with = "hex")]
    context: Vec<u8>,
    msg_len: usize,
    #[serde(with = "hex")]
    record: Vec<u8>,
    #[serde(with = "hex")]
    data_key: Vec<u8>,
    #[serde(with = "hex")]
    wrapped: Vec<u8>,
}

fn check_vector<S: Suite>(vector: &Vector) {
    let ring = Keyring::<S>::new(vector.id, vector.key[..].try_into().unwrap());
    let aad = &vector.context;
    assert_eq!(ring.decrypt(Payload { msg: &vector.record, aad }), Ok(pattern(vector.msg_len)));
    let object = Chunked::<S>::new_from_slice(&vector.data_key).unwrap().encrypt(&b"large"[..]).unwrap();
    let data_key = ring.open_data_key(Payload { msg: &vector.wrapped, aad }).unwrap();
    assert_eq!(data_key.decrypt(&object[..]).unwrap(), b"large");
}

#[test]
fn vectors() {
    let lines = include_str!("../../../../tests/vectors/keyring.jsonl").lines();
    assert_eq!(lines.clone().count(), 15);
    for vector in lines.map(|line| serde_json::from_str::<Vector>(line).unwrap()) {
        match &*vector.suite {
            Aes128Ocb3::NAME => check_vector::<Aes128Ocb3>(&vector),
            Aes256Ocb3::NAME => check_vector::<Aes256Ocb3>(&vector),
            Aes256Daead::NAME => check_vector::<Aes256Daead>(&vector),
            Opp6::NAME => check_vector::<Opp6>(&vector),
            Mro6::NAME => check_vector::<Mro6>(&vector),
            other => panic!("no suite is named {other}"),
        }
    }
}

#[test]
fn the_sealing_key_cannot_be_added_under_another_id() {
    let key = [7; 32].into();
    let refusal = Keyring::<chunked::Aes256Ocb3>::new(2, &key).with_key(1, &key).unwrap_err();
    assert_eq!(refusal, Error::DuplicateKey { id: 2 });
}
