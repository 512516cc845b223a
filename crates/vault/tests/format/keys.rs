//! Key files as editors and shells save them.

use crate::support::key;
use vault::format::{error::Error, key::Key};

fn digits() -> String {
    hex::encode(key().bytes())
}

#[test]
fn case_white_space_and_encoding_do_not_matter() {
    let digits = digits();
    let utf16 = format!("\u{feff}{digits}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [digits.to_uppercase(), format!(" {digits}\r\n\r\n"), format!("\u{feff}{digits}\n"), digits];
    for contents in texts.map(String::into_bytes).into_iter().chain([utf16, key().to_text().to_vec()]) {
        assert_eq!(Key::from_text(&contents).unwrap().bytes(), key().bytes());
    }
}

#[test]
fn anything_but_one_key_is_refused() {
    let digits = digits();
    let (longer, two, not_hex) = (format!("{digits}00"), format!("{digits}\n{digits}"), "g".repeat(64));
    for text in ["", &digits[1..], &digits[2..], &longer, &two, &not_hex] {
        assert!(matches!(Key::from_text(text.as_bytes()), Err(Error::NotAKey)), "{text}");
    }
}
