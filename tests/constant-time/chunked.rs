//! The `chunked` crate, on secret keys, contexts and messages. The derived nonces and the commitment stay secret too.

use crate::{exercise::assert_tracked, taint::secret};
use masked_aead::{
    aead::KeySizeUser,
    chunked::{
        Aes128Ocb3, Aes256Ocb3, CHUNK_LEN, Chunked, Error, HEADER_LEN, KeyInit, Mro6, Opp6, Payload, Suite,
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
