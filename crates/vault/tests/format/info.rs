//! What a file says about itself.

use crate::support::*;
use storage::Scheme;
use vault::format::{Info, info};

#[test]
fn it_is_what_was_sealed_whether_or_not_the_size_is_known() {
    for (layout, unit) in layouts() {
        for scheme in schemes(layout) {
            for len in [0, 1, unit - 1, unit, 2 * unit + 1] {
                let file = seal(layout, scheme, len);
                let expected = Info { layout, scheme, plaintext_len: len as u64, key_index: None };
                assert_eq!(info(None, &file[..], None).unwrap(), expected);
                assert_eq!(info(None, &file[..HEADER], Some(file.len() as u64)).unwrap(), expected);
            }
        }
    }
}

#[test]
fn a_size_that_no_file_has_is_a_truncation() {
    for (layout, unit) in layouts() {
        let file = seal(layout, Scheme::Ocb3, unit);
        for cut in [0, 9, HEADER - 1, HEADER, file.len() - 1] {
            assert!(info(None, &file[..cut], None).unwrap_err().to_string().contains("truncated"), "{cut}");
        }
    }
}
