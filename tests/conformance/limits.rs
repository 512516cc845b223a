//! Each limit, and one past it, both ways.

use crate::support::{each_subject, is_quick};
use masked_aead::{
    aead::{Error, KeyInit},
    opp_mro::{Opp4, staged::StartInPieces},
};
use memmap2::{MmapMut, MmapOptions};
use testkit::catalog::{Buf, Way};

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

/// The longest input that an address space has room for, here and under an emulator.
fn mappable() -> u64 {
    if usize::BITS < 64 || is_quick() { 1 << 30 } else { 1 << 40 }
}

/// Zeros that cost no memory while they stay untouched.
fn untouched(len: u64) -> MmapMut {
    MmapOptions::new().len(len as usize).no_reserve_swap().map_anon().unwrap()
}

#[test]
fn one_call_allows_each_limit_and_no_more() {
    each_subject(|subject| {
        let [header, message] = [subject.entry.max_header, subject.entry.max_message].map(usize::try_from);
        // A limit that does not fit `usize` is beyond any slice.
        assert!(subject.allows_lengths(header.unwrap_or(usize::MAX), message.unwrap_or(usize::MAX)));
        assert!(header.is_err() || !subject.allows_lengths(header.unwrap() + 1, 0));
        assert!(message.is_err() || !subject.allows_lengths(0, message.unwrap() + 1));
    });
}

#[test]
fn a_message_in_pieces_stops_at_its_limit() {
    let mut checked = 0;
    each_subject(|subject| {
        let near_the_limit = subject.entry.max_message - 300;
        if let Some(is_taken) = subject.takes_piece_after(&subject.nonce, near_the_limit, &[7; 300]) {
            assert!(is_taken);
            assert_eq!(subject.takes_piece_after(&subject.nonce, near_the_limit, &[7; 301]), Some(false));
            checked += 1;
        }
    });
    assert!(checked > 0);
}

#[test]
fn a_header_in_pieces_stops_at_its_limit() {
    let cipher = Opp4::new(&Default::default());
    let mut header = cipher.start_in_pieces(&Default::default());
    header.pretend_to_take((1 << 50) - 300);
    assert_eq!(header.update(&[7; 301]), Err(Error));
    assert_eq!(header.update(&[7; 300]), Ok(()));
    assert_eq!(header.update(&[7]), Err(Error));
}

/// One mapping, listed many times, passes any limit.
#[test]
fn too_long_a_list_of_pieces_is_refused_at_once() {
    let zeros = untouched(mappable());
    let pieces = vec![&zeros[..]; ((1 << 50) / mappable()) as usize + 1];
    each_subject(|subject| {
        let count = (subject.entry.max_header / mappable()) as usize + 1;
        let mut data = [7; 40];
        let mut tag = vec![0; subject.entry.instance.tag_len];
        let way = Way::Gathered(&pieces[..count]);
        assert_eq!(subject.seal(&subject.nonce, way, (&mut data[..]).into(), &mut tag), Err(Error));
        assert_eq!(subject.open(&subject.nonce, way, (&mut data[..]).into(), &tag), Err(Error));
        assert_eq!(data, [7; 40]);
    });
}

/// The schemes with lower limits, end to end. All share the code that refuses.
#[test]
fn too_long_an_input_is_refused_at_once() {
    let mut checked = 0;
    each_subject(|subject| {
        let nonce = &subject.nonce;
        let mut tag = vec![0; subject.entry.instance.tag_len];
        if subject.entry.max_message <= mappable() {
            let mut message = untouched(subject.entry.max_message + 1);
            subject.each_way(&[], |way| {
                assert_eq!(subject.seal(nonce, way, (&mut message[..]).into(), &mut tag), Err(Error));
                assert_eq!(subject.open(nonce, way, (&mut message[..]).into(), &tag), Err(Error));
            });
            assert_eq!(message[..64], [0; 64]);
        }
        if subject.entry.max_header <= mappable() {
            let header = untouched(subject.entry.max_header + 1);
            let mut data = [7; 40];
            let mut output = [0; 40];
            for way in [Way::OneCall(&header), Way::Pieces(&[&header])] {
                assert_eq!(subject.seal(nonce, way, (&mut data[..]).into(), &mut tag), Err(Error));
                assert_eq!(subject.open(nonce, way, Buf::new(&data, &mut output).unwrap(), &tag), Err(Error));
                assert_eq!((data, output), ([7; 40], [7; 40]));
            }
            checked += 1;
        }
    });
    assert!(checked > 0);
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
        let buffer = Buf::new(&sealed.ct, &mut output).unwrap();
        assert_eq!(subject.open(&subject.nonce, way, buffer, &sealed.tag), Err(Error));
        assert_eq!((&sealed.ct[..], &output[..]), (&before[..], &before[..]));
    });
}
