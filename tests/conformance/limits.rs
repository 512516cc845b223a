//! Each limit, and one past it, both ways.

use crate::support::each_subject;
use masked_aead::aead::Error;
use memmap2::{MmapMut, MmapOptions};
use testkit::catalog::Way;

#[test]
fn limits_are_the_documented_ones() {
    for entry in testkit::catalog::aeads() {
        let expected = match &entry.instance.scheme[..] {
            "gocb1" => (1 << 40, 1 << 40),
            "dae" => (1 << 50, 0),
            "lae1" | "lae2" | "lae3" => (1 << 35, 1 << 30),
            _ => (1 << 50, 1 << 50),
        };
        assert_eq!((entry.max_message, entry.max_header), expected, "{}", entry.name);
    }
}

/// Zeros that cost no memory while they stay untouched, if an address space has room for them.
fn one_past(limit: u64) -> Option<MmapMut> {
    let len = usize::try_from(limit + 1).ok().filter(|_| limit <= 1 << 40 && !crate::support::is_quick())?;
    Some(MmapOptions::new().len(len).no_reserve_swap().map_anon().unwrap())
}

#[test]
fn too_long_an_input_is_refused_at_once() {
    each_subject(|subject| {
        let (nonce, mut tag) = (&subject.nonce, vec![0; subject.entry.instance.tag_len]);
        if let Some(mut message) = one_past(subject.entry.max_message) {
            subject.each_way(&[], |way| {
                assert_eq!(subject.seal(nonce, way, (&mut message[..]).into(), &mut tag), Err(Error));
                assert_eq!(subject.open(nonce, way, (&mut message[..]).into(), &tag), Err(Error));
            });
            assert_eq!(message[..64], [0; 64]);
        }
        if let Some(header) = one_past(subject.entry.max_header) {
            let (mut data, mut output) = ([7; 40], [0; 40]);
            for way in [Way::OneCall(&header), Way::Pieces(&[&header])] {
                assert_eq!(subject.seal(nonce, way, (&mut data[..]).into(), &mut tag), Err(Error));
                assert_eq!(
                    subject.open(nonce, way, testkit::catalog::Buf::new(&data, &mut output).unwrap(), &tag),
                    Err(Error)
                );
                assert_eq!((data, output), ([7; 40], [7; 40]));
            }
        }
    });
}

#[test]
fn too_many_headers_are_refused() {
    each_subject(|subject| {
        if !subject.offers(Way::Headers(&[])) {
            return;
        }
        // DAEAD spends one string on the message, and one on a nonce.
        let spent = if subject.entry.instance.scheme == "daead" { 1 + subject.nonce.len().min(1) } else { 0 };
        let headers = vec![&b"abc"[..]; 255 - spent];
        let mut sealed = subject.sealed(Way::Headers(&headers[1..]), b"message");
        let (way, before) = (Way::Headers(&headers), sealed.ct.clone());
        assert_eq!(
            subject.seal(&subject.nonce, way, (&mut sealed.ct[..]).into(), &mut sealed.tag),
            Err(Error)
        );
        let mut output = [0; 7];
        let buffer = testkit::catalog::Buf::new(&sealed.ct, &mut output).unwrap();
        assert_eq!(subject.open(&subject.nonce, way, buffer, &sealed.tag), Err(Error));
        assert_eq!((&sealed.ct[..], &output[..]), (&before[..], &before[..]));
    });
}
