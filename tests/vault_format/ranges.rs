//! Reading a whole file, and ranges of it.

use crate::{
    format::{error::Error, header::HEADER_LEN, opener::Opener, scheme::Scheme},
    support::*,
};

const EDGES: [usize; 8] =
    [0, 1, SEGMENT - 1, SEGMENT, SEGMENT + 1, 2 * SEGMENT, 3 * SEGMENT - 1, 3 * SEGMENT];

#[test]
fn every_range_is_that_slice_of_the_plaintext() {
    for (scheme, len) in Scheme::ALL.into_iter().flat_map(|scheme| EDGES.map(|len| (scheme, len))) {
        let (file, plaintext) = (sealed(scheme, len), plaintext(len));
        assert_eq!(open(&file).unwrap(), plaintext);
        for offset in EDGES.into_iter().filter(|&offset| offset <= len) {
            for length in EDGES {
                let expected = &plaintext[offset..len.min(offset + length)];
                assert_eq!(read_at(&file, offset as u64, length as u64).unwrap(), expected);

                let (pipe, mut output) = (Opener::new(&key(), &file[..]).unwrap(), Vec::new());
                pipe.read_through(offset as u64, length as u64, &mut output).unwrap();
                assert_eq!(output, expected);
            }
            assert_eq!(read_at(&file, offset as u64, u64::MAX).unwrap(), &plaintext[offset..]);
        }
    }
}

#[test]
fn an_offset_past_the_end_is_refused_with_the_true_length() {
    for true_len in EDGES.map(|len| len as u64) {
        let file = sealed(Scheme::Ocb3, true_len as usize);
        for (offset, length) in [(true_len + 1, 0), (true_len + 1, 1), (1 << 40, 1), (u64::MAX, u64::MAX)] {
            let error = read_at(&file, offset, length).err();
            assert!(matches!(error, Some(Error::PastTheEnd { len, .. }) if len == true_len), "{error:?}");
        }
    }
}

#[test]
fn only_the_segments_of_the_range_are_needed() {
    let (mut file, stride) = (sealed(Scheme::Opp6, 3 * SEGMENT), stride(Scheme::Opp6));
    file[HEADER_LEN..][..stride].fill(0);
    file[HEADER_LEN + 2 * stride..].fill(0);
    let size = SEGMENT as u64;
    assert_eq!(read_at(&file, size, size).unwrap(), &plaintext(2 * SEGMENT)[SEGMENT..]);
    assert!(matches!(read_at(&file, size - 1, 2), Err(Error::Altered(0))));
    assert!(matches!(read_at(&file, size, size + 1), Err(Error::Altered(2))));
}

#[test]
fn a_cut_file_never_passes_for_a_short_one() {
    let len = 2 * SEGMENT + 100;
    let file = sealed(Scheme::Ocb3, len);
    for cut in HEADER_LEN..file.len() {
        for offset in [0, SEGMENT as u64, len as u64 - 1, len as u64, u64::MAX] {
            let error = read_at(&file[..cut], offset, u64::MAX).err();
            assert!(matches!(error, Some(Error::Truncated(_))), "{cut}, {offset}: {error:?}");
        }
    }
}
