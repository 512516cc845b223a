//! Every back end against the slow reference.

use crate::support::{Aead, Subject, bytes_up_to, for_cases, is_quick, sealed};
use proptest::prelude::*;
use testkit::catalog::Way;
use testkit::reference::pattern;

/// SPRING's reference is a thousand times slower than the others.
fn has_slow_reference(entry: &Aead) -> bool {
    entry.instance.scheme.starts_with("lae")
}

#[test]
fn random_inputs() {
    for entry in &testkit::catalog::aeads() {
        let (cases, longest) = if has_slow_reference(entry) { (4, 1200) } else { (24, 5000) };
        let inputs = (any::<[u8; 64]>(), any::<[u8; 64]>(), bytes_up_to(longest), bytes_up_to(longest));
        for_cases(cases, inputs, |(key, nonce, header, message)| {
            let (key, nonce) = (&key[..entry.instance.key.len()], &nonce[..entry.nonce_len]);
            let header = if entry.max_header == 0 { &[] } else { &header[..] };
            let expected = entry.reference(key).seal(nonce, header, &message);
            for (tier, backend) in entry.backends() {
                let actual =
                    sealed(entry, &*entry.keyed(tier, key, None), nonce, Way::OneCall(header), &message);
                assert!(actual == expected, "{} on {backend}", entry.name);
            }
        });
    }
}

/// A batch is at most 1024 bytes, so these lengths give every count of blocks in the first three, with varied tails.
#[test]
fn every_block_count() {
    for entry in testkit::catalog::aeads() {
        let subjects: Vec<_> = Subject::all_of(&entry).collect();
        let first = &subjects[0];
        let reference = entry.reference(&first.key);
        let stride = if has_slow_reference(&entry) { 239 } else { 15 } * if is_quick() { 7 } else { 1 };
        for len in (0..3200).step_by(stride) {
            let (header, message) = (first.header(3200 - len), pattern(len, 0));
            let expected = reference.seal(&first.nonce, &header, &message);
            for subject in &subjects {
                let actual = subject.sealed(Way::OneCall(&header), &message);
                assert!(actual == expected, "{} under {:?}, {len} bytes", entry.name, subject.tier);
            }
        }
    }
}

#[test]
fn vectors_of_headers() {
    for entry in testkit::catalog::aeads() {
        for subject in Subject::all_of(&entry).filter(|subject| subject.offers(Way::Headers(&[]))) {
            let reference = entry.reference(&subject.key);
            for_cases(
                12,
                (prop::collection::vec(bytes_up_to(1200), 0..40), bytes_up_to(300)),
                |(headers, message)| {
                    let headers: Vec<&[u8]> = headers.iter().map(Vec::as_slice).collect();
                    let expected = reference.seal_with_headers(&subject.nonce, &headers, &message);
                    assert_eq!(subject.sealed(Way::Headers(&headers), &message), expected);
                },
            );
        }
    }
}
