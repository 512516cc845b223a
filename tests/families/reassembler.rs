//! Decryption out of sequence.

use crate::{Random, seal};
use masked_aead::{
    aead::{Error, KeyInit},
    gocb::{Aes128Gocb1, Aes128Gocb2, Aes128Ocb3, hazmat::RangeError},
};
use testkit::reference::{Sealed, pattern};

const NONCE: [u8; 12] = [1; 12];

#[test]
fn any_order_and_any_cuts() {
    let mut random = Random::new();
    macro_rules! check {
        ($($type:ty),+) => {$(
            let (cipher, message) = (<$type>::new(&[7; 16].into()), random.bytes_under(4000));
            let Sealed { mut ct, tag } = seal(&cipher, &NONCE, b"header", &message);
            let (mut ranges, mut start) = (Vec::new(), 0);
            while start < ct.len() {
                let end = ct.len().min(start + 16 * random.under(40));
                ranges.insert(random.under(ranges.len() + 1), start..end);
                start = end;
            }
            let mut whole = cipher.reassembler(&NONCE.into(), b"header", ct.len() as u64).unwrap();
            for range in ranges {
                whole.decrypt_unverified(range.start as u64, &mut ct[range]).unwrap();
            }
            assert_eq!((whole.finish(tag[..].try_into().unwrap()), ct), (Ok(()), message));
        )+};
    }
    for _ in 0..20 {
        check!(Aes128Ocb3, Aes128Gocb1, Aes128Gocb2);
    }
}

#[test]
fn each_position_counts_exactly_once() {
    let cipher = Aes128Ocb3::new(&[7; 16].into());
    // The zero blocks add nothing to the checksum, so only the bookkeeping can miss them.
    let Sealed { ct, tag } = seal(&cipher, &NONCE, &[], &[0; 100]);
    let mut whole = cipher.reassembler(&NONCE.into(), &[], 100).unwrap();
    whole.decrypt_unverified(32, &mut ct[32..].to_vec()).unwrap();
    let refused = [
        (32, 68, RangeError::Repeated),
        (16, 32, RangeError::Repeated),
        (96, 4, RangeError::Repeated),
        (1, 16, RangeError::Misplaced),
        (0, 15, RangeError::Misplaced),
        (96, 16, RangeError::Misplaced),
        (u64::MAX - 15, 16, RangeError::Misplaced),
    ];
    for (offset, len, error) in refused {
        let mut data = pattern(len, 0);
        assert_eq!(
            (whole.decrypt_unverified(offset, &mut data), data),
            (Err(error), pattern(len, 0)),
            "{error}"
        );
    }
    assert!(!whole.is_complete());
    assert_eq!(whole.finish(tag[..].try_into().unwrap()), Err(Error));
    assert!(cipher.reassembler(&NONCE.into(), &[], (1 << 50) + 1).is_err());
}

#[test]
fn a_cloned_reader_outlives_its_original() {
    let (cipher, message) = (Aes128Ocb3::new(&[7; 16].into()), pattern(100, 0));
    let Sealed { mut ct, .. } = seal(&cipher, &NONCE, &[], &message);
    let original = cipher.reader(&NONCE.into(), 100).unwrap();
    let reader = original.clone();
    drop(original);
    reader.decrypt_unverified(32, &mut ct[32..]).unwrap();
    assert_eq!(ct[32..], message[32..]);
}

#[test]
fn a_forged_range_fails_the_tag() {
    let cipher = Aes128Ocb3::new(&[7; 16].into());
    let Sealed { mut ct, tag } = seal(&cipher, &NONCE, &[], &[0; 100]);
    ct[50] ^= 1;
    let mut whole = cipher.reassembler(&NONCE.into(), &[], 100).unwrap();
    whole.decrypt_unverified(0, &mut ct).unwrap();
    assert_eq!(whole.finish(tag[..].try_into().unwrap()), Err(Error));
}

#[test]
fn memory_is_bounded_by_the_open_gaps() {
    let cipher = Aes128Ocb3::new(&[7; 16].into());
    let mut whole = cipher.reassembler(&NONCE.into(), &[], 1 << 40).unwrap();
    assert!(size_of_val(&whole) < 4400);
    let mut offer = |block: u64| whole.decrypt_unverified(16 * block, &mut [0; 16]);
    (0..256).for_each(|run| offer(2 * run).unwrap());
    assert_eq!(offer(1000), Err(RangeError::TooManyRuns));
    assert_eq!((offer(1), offer(1000)), (Ok(()), Ok(())));
}
