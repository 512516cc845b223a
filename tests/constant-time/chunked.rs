//! The `chunked` crate, on secret keys, contexts and messages. The derived nonces and the commitment stay secret too.

use crate::{exercise::assert_tracked, taint::secret};
use masked_aead::{
    aead::KeySizeUser,
    chunked::{
        Aes128Ocb3, Aes256Daead, Aes256Ocb3, CHUNK_LEN, Chunked, Error, HEADER_LEN, KeyInit, Keyring,
        MisuseResistant, Mro6, Opp6, Payload, Suite,
    },
};
use std::io::{Cursor, Read, Seek, SeekFrom, Write};

const SALT_LEN: usize = 24;
const LEN: usize = CHUNK_LEN + 100;

pub fn run() {
    exercise::<Aes128Ocb3>();
    exercise::<Aes256Ocb3>();
    exercise::<Opp6>();
    exercise::<Mro6>();
    exercise::<Aes256Daead>();
    exercise_ring_and_parts::<Mro6>();
    exercise_ring_and_parts::<Aes256Daead>();
}

fn exercise_ring_and_parts<S: MisuseResistant>() {
    let keys = secret(2 * Chunked::<S>::key_size());
    let [old_key, new_key] = <[_; 2]>::from(keys.split_at(keys.len() / 2)).map(|key| key.try_into().unwrap());
    let old = Keyring::<S>::new(1, old_key);
    let new = Keyring::<S>::new(2, new_key).with_key(1, old_key).unwrap();
    let record = new.rotate(&old.encrypt(&secret(100)[..]).unwrap()[..]).unwrap().unwrap();
    assert_tracked(&new.decrypt(&record[..]).unwrap());

    let (_, wrapped) = old.new_data_key(b"").unwrap();
    let wrapped = new.rotate_data_key(&wrapped[..]).unwrap().unwrap();
    let cipher = new.open_data_key(&wrapped[..]).unwrap();
    let sealer = cipher.part_sealer(b"", &cipher.begin_parts(b"").unwrap()).unwrap();
    assert_tracked(&sealer.seal_part(0, &[0; CHUNK_LEN]).unwrap());
    assert_tracked(&sealer.seal_last_part(CHUNK_LEN as u64, &secret(100)).unwrap());

    let mut sealed = Vec::new();
    cipher.sealing_reader(b"", &secret(LEN)[..]).unwrap().read_to_end(&mut sealed).unwrap();
    assert_tracked(&sealed[SALT_LEN..]);
}

fn exercise<S: Suite>() {
    let cipher = Chunked::<S>::new_from_slice(&secret(Chunked::<S>::key_size())).unwrap();
    let context = secret(20);
    let message = secret(LEN);
    let decrypt = |sealed: &[u8]| cipher.decrypt(Payload { msg: sealed, aad: &context });

    // With a public message and context, only the key can make the outputs secret.
    assert_tracked(&cipher.encrypt(&[0; 100][..]).unwrap()[SALT_LEN..]);

    let mut writer = cipher.writer(&context, Vec::new()).unwrap();
    message.chunks(1000).for_each(|piece| writer.write_all(piece).unwrap());
    let mut sealed = writer.finish().unwrap();
    assert_tracked(&decrypt(&sealed).unwrap());

    let mut reader = cipher.reader(&context, Cursor::new(&sealed)).unwrap();
    let mut opened = vec![0; LEN];
    reader.seek(SeekFrom::End(-(LEN as i64))).unwrap();
    reader.read_exact(&mut opened).unwrap();
    assert_tracked(&opened);

    sealed[HEADER_LEN] ^= 1;
    assert_eq!(decrypt(&sealed).unwrap_err(), Error::Altered { index: 0 });
    sealed[SALT_LEN] ^= 1;
    assert_eq!(decrypt(&sealed).unwrap_err(), Error::WrongKeyOrContext);
}
