//! What is refused, and what a refusal leaves behind.

use crate::support::{each_subject, is_quick};
use masked_aead::aead::{Error, arrayvec::ArrayVec};
use testkit::catalog::{Buf, Way};
use testkit::reference::{Sealed, pattern};

#[test]
fn a_failed_decryption_leaves_the_ciphertext() {
    each_subject(|subject| {
        for len in [0, 1, 16, 127, 128, 1500, 2048] {
            subject.each_way(&subject.header(len % 150), |way| {
                let Sealed { ct, mut tag } = subject.sealed(way, &pattern(len, 0));
                tag[len % subject.entry.instance.tag_len] ^= 1;

                let mut output = ct.clone();
                assert_eq!(subject.open(&subject.nonce, way, output.as_mut_slice().into(), &tag), Err(Error));
                assert_eq!(output, ct);

                output.fill(0xa5);
                assert_eq!(
                    subject.open(&subject.nonce, way, Buf::new(&ct, &mut output).unwrap(), &tag),
                    Err(Error)
                );
                assert_eq!(output, ct);
            });
        }
    });
}

#[test]
fn every_bit_counts() {
    each_subject(|subject| {
        let header = subject.header(145);
        let Sealed { ct, tag } = subject.sealed(Way::OneCall(&header), &pattern(145, 0));
        let parts = [subject.key.clone(), subject.nonce.clone(), header, ct, tag];
        for (index, part) in parts.iter().enumerate() {
            for bit in (0..8 * part.len()).step_by(if is_quick() { 61 } else { 1 }) {
                let mut parts = parts.clone();
                parts[index][bit / 8] ^= 1 << (bit % 8);
                let [key, nonce, header, mut ct, tag] = parts;
                let rekeyed = (index == 0).then(|| subject.entry.keyed(subject.tier, &key, None));
                let cipher = rekeyed.as_deref().unwrap_or(&**subject);
                let verdict = cipher.open(&nonce, Way::OneCall(&header), ct.as_mut_slice().into(), &tag);
                assert_eq!(verdict, Err(Error), "bit {bit} of part {index}");
            }
        }
    });
}

#[test]
fn a_truncated_or_extended_ciphertext_is_refused_unchanged() {
    each_subject(|subject| {
        let mut whole = vec![0; 33];
        subject.seal_and_append(&subject.nonce, &[], &mut whole).unwrap();
        for len in (0..whole.len() + 3).filter(|&len| len != whole.len()) {
            let mut buffer = whole.clone();
            buffer.resize(len, 0);
            let before = buffer.clone();
            assert_eq!(subject.open_and_truncate(&subject.nonce, &[], &mut buffer), Err(Error));
            assert_eq!(buffer, before);
        }
        subject.open_and_truncate(&subject.nonce, &[], &mut whole).unwrap();
        assert_eq!(whole, [0; 33]);
    });
}

#[test]
fn a_buffer_without_room_for_the_tag_is_refused_unchanged() {
    each_subject(|subject| {
        let fits = 100 - subject.entry.instance.tag_len;
        let mut buffer: ArrayVec<u8, 100> = pattern(fits + 1, 0).into_iter().collect();
        assert_eq!(subject.seal_and_append(&subject.nonce, &[], &mut buffer), Err(Error));
        assert_eq!(buffer[..], pattern(fits + 1, 0));

        buffer.truncate(fits);
        subject.seal_and_append(&subject.nonce, &[], &mut buffer).unwrap();
        let Sealed { ct, tag } = subject.sealed(Way::OneCall(&[]), &pattern(fits, 0));
        assert_eq!(buffer[..], [ct, tag].concat());
    });
}
