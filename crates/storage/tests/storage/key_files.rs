//! Key files, as people really save them.

use crate::support::*;
use std::{fs, io::ErrorKind};
use storage::{Error, Keys, Scheme};

/// Whether these are the keys with those numbers, in that order.
fn are(keys: &Keys, numbers: &[u16]) -> bool {
    let index_of =
        |number| keys.reader(CONTEXT, &both_forms(Scheme::Ocb3, number, 0)[0][..]).unwrap().key_index();
    keys.count() == numbers.len()
        && (0..).zip(numbers).all(|(index, &number)| index_of(number) == Some(index))
}

#[test]
fn the_form_of_the_text_does_not_matter() {
    let [first, second] = [0xabcd, 2].map(|number| hex::encode(key(number)));
    let plain = format!("{first}\n{second}\n");
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{plain}").encode_utf16().flat_map(order).collect();
    let texts = [
        plain.to_uppercase(),
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        format!("\u{feff}{first}\n\u{feff}{second}"),
        format!("# keys\n\n \t{first}\u{a0} # the new one\n{first}\n#{first}0\n{second}#old\n\n"),
    ];
    let latin_1 = [b"# cl\xe9s\n", plain.as_bytes()].concat();
    for text in texts.map(String::into_bytes).into_iter().chain([
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        latin_1,
    ]) {
        assert!(are(&Keys::from_text(text).unwrap(), &[0xabcd, 2]));
    }
}

#[test]
fn an_error_names_the_line() {
    let digits = hex::encode(key(0xabcd));
    for bad in [&digits[1..], &digits[2..], &digits.repeat(2), &format!("{digits} {digits}"), &"g".repeat(64)]
    {
        let text = format!("# keys\r\n\r\n{digits}\r\n{bad}\r\n");
        assert_eq!(Keys::from_text(text).unwrap_err(), Error::NotAKey { line: 4 });
    }
    for text in ["", "\n", &format!("# {digits}")] {
        assert_eq!(Keys::from_text(text).unwrap_err(), Error::NoKeys);
    }
}

#[test]
fn the_limits_are_exact() {
    assert_eq!(Keys::from_text(text_of((0..4096).chain([7]))).unwrap().count(), 4096);
    assert_eq!(Keys::from_text(text_of(0..4097)).unwrap_err(), Error::TooManyKeys);
    let of_len = |len: usize| Keys::from_text(text_of([1]) + &" ".repeat(len - 65)).err();
    assert_eq!([of_len(1 << 20), of_len((1 << 20) + 1)], [None, Some(Error::TooManyKeys)]);
    #[cfg(unix)]
    assert_eq!(cause(Keys::from_file("/dev/zero").unwrap_err()), Error::TooManyKeys);
}

#[test]
fn saving_is_private_and_replaces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my.key");
    keys([3, 1]).save(&path).unwrap();
    assert_eq!(Keys::generate().unwrap().save(&path).unwrap_err().kind(), ErrorKind::AlreadyExists);
    assert_eq!(fs::read_to_string(&path).unwrap(), text_of([3, 1]));
    assert!(are(&Keys::from_file(&path).unwrap(), &[3, 1]));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);
    assert_eq!(format!("{:?}", keys([3, 1])), "Keys { count: 2, .. }");
}
