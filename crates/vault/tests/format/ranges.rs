//! Reading a whole file, and ranges of it.

use crate::support::*;
use storage::Scheme;
use vault::format::error::Error;

fn edges(unit: usize) -> [usize; 8] {
    [0, 1, unit - 1, unit, unit + 1, 2 * unit, 3 * unit - 1, 3 * unit]
}

#[test]
fn every_range_is_that_slice_of_the_plaintext() {
    for (layout, unit) in layouts() {
        for (scheme, len) in
            schemes(layout).into_iter().flat_map(|scheme| edges(unit).map(|len| (scheme, len)))
        {
            let file = seal(layout, scheme, len);
            let plaintext = plaintext(len);
            assert_eq!(open(&file).unwrap(), plaintext);
            for offset in edges(unit).into_iter().filter(|&offset| offset <= len) {
                for read in [read_at, read_through] {
                    for length in edges(unit) {
                        let expected = &plaintext[offset..len.min(offset + length)];
                        assert_eq!(read(&file, offset as u64, length as u64).unwrap(), expected);
                    }
                    assert_eq!(read(&file, offset as u64, u64::MAX).unwrap(), &plaintext[offset..]);
                }
            }
        }
    }
}

#[test]
fn an_offset_past_the_end_is_refused_with_the_true_length() {
    for (layout, unit) in layouts() {
        for true_len in edges(unit).map(|len| len as u64) {
            let file = seal(layout, Scheme::Ocb3, true_len as usize);
            for (offset, length) in [(true_len + 1, 0), (true_len + 1, 1), (1 << 40, 1), (u64::MAX, u64::MAX)]
            {
                for read in [read_at, read_through] {
                    let error = read(&file, offset, length).err();
                    assert!(
                        matches!(error, Some(Error::PastTheEnd { len, .. }) if len == true_len),
                        "{error:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn only_the_segments_of_the_range_are_needed() {
    let mut file = seal(v1(), Scheme::Opp6, 3 * SEGMENT);
    let stride = stride(Scheme::Opp6);
    file[HEADER..][..stride].fill(0);
    file[HEADER + 2 * stride..].fill(0);
    let size = SEGMENT as u64;
    assert_eq!(read_at(&file, size, size).unwrap(), &plaintext(2 * SEGMENT)[SEGMENT..]);
    assert!(matches!(read_at(&file, size - 1, 2), Err(Error::Altered(0))));
    assert!(matches!(read_at(&file, size, size + 1), Err(Error::Altered(2))));
}

#[test]
fn a_cut_file_never_passes_for_a_short_one() {
    let len = 2 * SEGMENT + 100;
    let file = seal(v1(), Scheme::Ocb3, len);
    for cut in HEADER..file.len() {
        for offset in [0, SEGMENT as u64, len as u64 - 1, len as u64, u64::MAX] {
            let error = read_at(&file[..cut], offset, u64::MAX).err();
            assert!(matches!(error, Some(Error::Truncated(_))), "{cut}, {offset}: {error:?}");
        }
    }
}

#[test]
fn a_range_of_exactly_the_claimed_length_verifies_the_end() {
    for (layout, unit) in layouts() {
        let empty_len = seal(layout, Scheme::Ocb3, 2 * unit).len();
        let file = seal(layout, Scheme::Ocb3, 3 * unit);
        for read in [read_at, read_through] {
            read(&file[..empty_len], 0, 2 * unit as u64).unwrap_err();
            read(&file[..empty_len + 1], 0, 2 * unit as u64).unwrap();
        }
    }
}
