//! Random read access.

use crate::support::{Subject, each_subject, for_cases};
use masked_aead::aead::Error;
use proptest::prelude::*;
use testkit::catalog::Way;
use testkit::reference::pattern;

fn each_reader(check: impl Fn(&Subject<'_>, usize)) {
    each_subject(|subject| subject.block_len().into_iter().for_each(|block_len| check(subject, block_len)));
}

#[test]
fn vectors() {
    let aeads = testkit::catalog::aeads();
    for read in testkit::reference::vectors::reads() {
        let entry = aeads.iter().find(|entry| entry.matches(&read.instance, read.nonce.len())).unwrap();
        for (tier, backend) in entry.backends() {
            let mut data = read.ct.clone();
            let cipher = entry.keyed(tier, &read.instance.key, None);
            cipher.read(&read.nonce, read.message_len, read.offset, &mut data).unwrap();
            assert_eq!(data, pattern(data.len(), 0), "{} on {backend}", entry.name);
        }
    }
}

#[test]
fn any_range_of_a_message() {
    each_reader(|subject, block_len| {
        let message = pattern(4107, 0);
        let ct = subject.sealed(Way::OneCall(b"header"), &message).ct;
        let cuts = 0..=message.len().div_ceil(block_len);
        for_cases(40, (cuts.clone(), cuts), |(a, b)| {
            let range = (a.min(b) * block_len).min(4096)..(a.max(b) * block_len).min(message.len());
            let mut data = ct[range.clone()].to_vec();
            subject.read(&subject.nonce, 4107, range.start as u64, &mut data).unwrap();
            assert_eq!(data, message[range]);
        });
    });
}

/// Tests run with overflow checks, so this also starts the kernels at the most extreme positions.
#[test]
fn across_each_power_of_two_up_to_the_limit() {
    each_reader(|subject, block_len| {
        let (limit, reference) = (subject.entry.max_message, subject.entry.reference(&subject.key));
        for_cases(24, (12..=limit.ilog2(), 1..20usize, any::<bool>()), |(power, blocks_before, at_limit)| {
            let offset = if at_limit { limit } else { 1 << power } - (blocks_before * block_len) as u64;
            let message = pattern((limit - offset).min(2700) as usize, 0);
            let mut data = reference.encrypt_range(&subject.nonce, offset, &message);
            subject.read(&subject.nonce, offset + message.len() as u64, offset, &mut data).unwrap();
            assert_eq!(data, message);
        });
    });
}

#[test]
fn a_bad_range_is_refused_unchanged() {
    each_reader(|subject, block_len| {
        let (block, limit) = (block_len as u64, subject.entry.max_message);
        for (message_len, offset, len) in [
            (limit + 1, 0, block_len),
            (4 * block, 1, block_len),
            (4 * block, 0, block_len + 1),
            (4 * block + 5, 4 * block, 4),
            (4 * block + 5, 4 * block, 6),
            (4 * block + 5, 4 * block, block_len),
            (4 * block, 5 * block, 0),
            (limit, u64::MAX - block + 1, 2 * block_len),
        ] {
            let mut data = pattern(len, 0);
            assert_eq!(subject.read(&subject.nonce, message_len, offset, &mut data), Err(Error));
            assert_eq!(data, pattern(len, 0));
        }
    });
}
