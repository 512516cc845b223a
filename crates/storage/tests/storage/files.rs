//! Streams, under any key, scheme and form.

use crate::support::*;
use chunked::{ChunkedAes256Daead, KeyInit, Payload};
use std::io::{Cursor, Read, Seek, SeekFrom, Write};
use storage::{Error, Scheme};

#[test]
fn a_reader_finds_the_key_the_scheme_and_the_form() {
    for (&scheme, number) in Scheme::ALL.iter().zip(0..) {
        for file in both_forms(scheme, number, 40_000) {
            let mut reader = keys(0..4).reader(CONTEXT, Cursor::new(file)).unwrap();
            assert_eq!((reader.scheme(), reader.key_index()), (Some(scheme), Some(number.into())));
            assert_eq!(reader.seek(SeekFrom::End(-30_000)).unwrap(), 10_000);
            let mut rest = Vec::new();
            reader.read_to_end(&mut rest).unwrap();
            assert!(rest == pattern(40_000)[10_000..]);
        }
    }
}

#[test]
fn what_is_written_is_a_message_under_the_first_key() {
    let (keys, message) = (keys([7, 8]), pattern(40_000));
    let mut writer = keys.writer(Scheme::Daead, CONTEXT, Vec::new()).unwrap();
    writer.write_all(&message).unwrap();
    let mut pulled = Vec::new();
    keys.sealing_reader(Scheme::Daead, CONTEXT, &message[..]).unwrap().read_to_end(&mut pulled).unwrap();
    for file in [writer.finish().unwrap(), pulled] {
        assert_eq!(Scheme::Daead.sealed_len(40_000), Ok(file.len() as u64));
        assert!(
            ChunkedAes256Daead::new(&key(7).into()).decrypt(Payload { msg: &file, aad: CONTEXT }).unwrap()
                == message
        );
    }
}

#[test]
fn each_bad_header_is_refused_under_its_own_name() {
    let refusal = |context: &[u8], file: &[u8]| cause(keys([1, 2]).reader(context, file).unwrap_err());
    let [message, vault] = both_forms(Scheme::Ocb3, 2, 100);
    for file in [&message, &vault] {
        assert_eq!(refusal(b"another", file), Error::WrongKeyOrContext);
        assert_eq!(refusal(CONTEXT, &file[..file.len() - 117]), Error::TruncatedHeader);
        assert_eq!(refusal(b"masked-aead wrapped key\0", file), Error::ReservedContext);
    }
    assert_eq!(refusal(CONTEXT, &both_forms(Scheme::Ocb3, 3, 100)[0]), Error::WrongKeyOrContext);
    assert_eq!(refusal(CONTEXT, &pattern(100)), Error::WrongKeyOrContext);
    assert_eq!(refusal(CONTEXT, &vault[10..]), Error::WrongKeyOrContext);

    let with = |version, scheme| refusal(CONTEXT, &[&vault[..8], &[version, scheme], &vault[10..]].concat());
    assert_eq!([with(1, 1), with(3, 1)], [Error::Version1, Error::UnknownVersion(3)]);
    assert_eq!([with(2, 5), with(2, 4)], [Error::UnknownScheme(5), Error::WrongKeyOrContext]);
}

#[test]
fn schemes_have_names() {
    assert_eq!(Vec::from_iter(Scheme::ALL.iter().map(Scheme::to_string)), ["ocb3", "opp6", "mro6", "daead"]);
    assert_eq!(
        ["OCB3", "mro6", "gcm"].map(str::parse),
        [Ok(Scheme::default()), Ok(Scheme::Mro6), Err(Error::NotAScheme)]
    );
}
