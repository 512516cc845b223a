//! Moving a file to a new key, and opening it with one of several.

use crate::support::*;
use std::io::Cursor;
use storage::{Keys, Scheme};
use vault::format::{self, Info, Layout, Span};

#[test]
fn the_result_is_version_2_and_opens_under_the_new_key_alone() {
    for (layout, unit) in layouts() {
        for (len, asked) in [(0, None), (unit, None), (40 * unit + 1, Some(Scheme::Mro6))] {
            let new_key = Keys::generate().unwrap();
            let file = rekey(&seal(layout, Scheme::Opp6, len), &new_key, asked).unwrap();
            let scheme = asked.unwrap_or(Scheme::Opp6);
            let expected = Info { layout: Layout::V2, scheme, plaintext_len: len as u64, key_index: None };
            assert_eq!(format::info(None, &file[..], None).unwrap(), expected);

            open(&file).unwrap_err();
            let mut opened = Vec::new();
            format::read_through(under(&new_key), Cursor::new(file), Span::ALL, &mut opened).unwrap();
            assert!(opened == plaintext(len));
        }
    }
}

/// [`rekey`] asserts that what a failure leaves does not open.
#[test]
fn a_cut_or_altered_file_gives_nothing_that_opens() {
    for (layout, unit) in layouts() {
        let file = seal(layout, Scheme::Ocb3, 20 * unit);
        for at in (0..file.len()).step_by(file.len() / 30).chain([HEADER, file.len() - 16]) {
            rekey(&file[..at], &key(), None).unwrap_err();
            let mut altered = file.clone();
            altered[at] ^= 1;
            rekey(&altered, &key(), None).unwrap_err();
        }
    }
}

#[test]
fn the_right_key_may_stand_anywhere_among_others() {
    for (layout, unit) in layouts() {
        let file = seal(layout, Scheme::Ocb3, 2 * unit);
        for place in 0..3 {
            let mut keys = [(); 3].map(|()| Keys::generate().unwrap());
            let refusal = format::read_at(
                under(&keys[0].followed_by(&keys[1..])),
                Cursor::new(&file),
                Span::ALL,
                Vec::new(),
            )
            .unwrap_err();
            assert!(refusal.to_string().starts_with("wrong key"), "{refusal}");

            keys[place] = key();
            let (mut through, mut at) = (Vec::new(), Vec::new());
            format::read_through(
                under(&keys[0].followed_by(&keys[1..])),
                Cursor::new(file.clone()),
                Span::ALL,
                &mut through,
            )
            .unwrap();
            format::read_at(under(&keys[0].followed_by(&keys[1..])), Cursor::new(&file), Span::ALL, &mut at)
                .unwrap();
            assert!([through, at] == [plaintext(2 * unit), plaintext(2 * unit)]);
        }
    }
}
