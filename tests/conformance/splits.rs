//! Any split of the input, into pieces or among threads, equals one call.

use crate::support::{bytes_up_to, each_subject, for_cases, is_emulated, is_quick};
use masked_aead::aead::Error;
use proptest::prelude::*;
use testkit::catalog::{Buf, Way};
use testkit::reference::{Sealed, pattern};

/// Piece lengths, often empty or a whole number of blocks.
fn lengths() -> impl Strategy<Value = Vec<usize>> {
    let blocks =
        (prop::sample::select(&[16usize, 32, 127, 128][..]), 0..4usize).prop_map(|(len, count)| len * count);
    prop::collection::vec(prop_oneof![0..20usize, 0..1500usize, blocks], 0..12)
}

fn cut<'a>(mut data: &'a [u8], lengths: &[usize]) -> Vec<&'a [u8]> {
    let mut pieces: Vec<_> =
        lengths.iter().map(|&len| data.split_off(..len.min(data.len())).unwrap()).collect();
    pieces.push(data);
    pieces
}

/// Strings that often end on a block boundary.
fn data() -> impl Strategy<Value = Vec<u8>> {
    (bytes_up_to(4000), prop::sample::select(&[1, 1, 16, 127, 128][..])).prop_map(|(mut bytes, unit)| {
        bytes.truncate(bytes.len() / unit * unit);
        bytes
    })
}

#[test]
fn header_and_message_in_pieces() {
    each_subject(|subject| {
        for_cases(24, (data(), lengths(), data(), lengths()), |(header, header_cuts, message, cuts)| {
            let header = if subject.entry.max_header == 0 { &[] } else { &header[..] };
            let expected = subject.sealed(Way::OneCall(header), &message);
            let (header, nonce) = (cut(header, &header_cuts), &subject.nonce);
            assert_eq!(subject.sealed(Way::Pieces(&header), &message), expected);
            assert_eq!(subject.sealed(Way::Gathered(&header), &message), expected);

            let Sealed { ct, mut tag } = expected;
            let mut output = vec![0; ct.len() + tag.len()];
            if let Some(result) = subject.seal_pieces(nonce, &header, &cut(&message, &cuts), &mut output) {
                assert_eq!((result, &output), (Ok(()), &[&ct[..], &tag].concat()));
            }
            output.truncate(ct.len());
            if let Some(result) = subject.open_pieces(nonce, &header, &cut(&ct, &cuts), &tag, &mut output) {
                assert_eq!((result, &output), (Ok(()), &message));
                tag[0] ^= 1;
                assert_eq!(
                    subject.open_pieces(nonce, &header, &cut(&ct, &cuts), &tag, &mut output),
                    Some(Err(Error))
                );
            }
        });
    });
}

#[test]
fn macs_in_pieces() {
    for entry in testkit::catalog::macs() {
        let key = pattern(entry.instance.key.len(), 17);
        for (tier, backend) in entry.backends() {
            println!("{} on {backend}", entry.name);
            let reference = entry.reference(&key);
            for_cases(16, (data(), lengths()), |(message, cuts)| {
                let mut mac = entry.keyed(tier, &key, None);
                mac.update(&[1; 200]);
                mac.reset();
                cut(&message, &cuts).iter().for_each(|piece| mac.update(piece));
                let mut tag = reference.seal(&[], &[], &message).tag;
                assert!(mac.verifies(&tag));
                tag[0] ^= 1;
                assert!(!mac.verifies(&tag));
            });
        }
    }
}

#[test]
fn any_number_of_threads() {
    let pools =
        [1, 2, 3, 8].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let source = pattern(2_200_000, 0);
    each_subject(|subject| {
        // Threads divide the work in the same way on every back end, so the slowest is spared.
        if !subject.offers(Way::Threads(&[]))
            || subject.tier == testkit::catalog::Tier::Portable && !is_emulated()
        {
            return;
        }
        let longest = if is_quick() { 540_000 } else { source.len() };
        let lengths =
            prop_oneof![524_400..longest, Just(524_288 + 16), Just(127 * 4200), Just(128 * 4200 + 15)];
        for_cases(5, (0..pools.len(), lengths, 0..300usize), |(pool, len, header_len)| {
            let (header, message) = (subject.header(header_len), &source[..len]);
            let (way, mut expected) = (Way::Threads(&header), subject.sealed(Way::OneCall(&header), message));
            pools[pool].install(|| {
                assert!(subject.sealed(way, message) == expected);
                expected.ct[len / 2] ^= 1;
                let mut output = vec![0; len];
                let buffer = Buf::new(&expected.ct, &mut output).unwrap();
                assert_eq!(subject.open(&subject.nonce, way, buffer, &expected.tag), Err(Error));
                assert!(output == expected.ct);
            });
        });
    });
}
