//! Each kind of damage to a version 1 file is refused, under its own name.

use crate::support::*;
use storage::Scheme;
use vault::format::{error::Error, v1::header::HEADER_LEN};

const LEN: usize = 3 * SEGMENT + 100;

fn sealed(scheme: Scheme, len: usize) -> Vec<u8> {
    seal(v1(), scheme, len)
}

#[test]
fn truncated_at_every_byte() {
    for scheme in vault::format::v1::header::SCHEMES {
        for file in [sealed(scheme, SEGMENT + 100), sealed(scheme, SEGMENT)] {
            for len in 0..HEADER_LEN {
                assert_refused!(&file[..len], Error::Storage(storage::Error::TruncatedHeader));
            }
            for len in HEADER_LEN..file.len() {
                let segment = ((len - HEADER_LEN) / stride(scheme)) as u64;
                assert_refused!(&file[..len], Error::Truncated(named) if named == segment);
            }
        }
    }
}

#[test]
fn extended() {
    for scheme in vault::format::v1::header::SCHEMES {
        for file in [0, SEGMENT, LEN].map(|len| sealed(scheme, len)) {
            for extra in [&[0][..], &file[HEADER_LEN..], &file] {
                assert_refused!(&[&file, extra].concat(), Error::Extended);
            }
        }
    }
}

#[test]
fn segments_swapped_repeated_or_dropped() {
    for scheme in vault::format::v1::header::SCHEMES {
        let file = sealed(scheme, LEN);
        let segments: Vec<_> = file[HEADER_LEN..].chunks(stride(scheme)).collect();
        let in_order = |order: &[usize]| {
            [&file[..HEADER_LEN]]
                .into_iter()
                .chain(order.iter().map(|&i| segments[i]))
                .collect::<Vec<_>>()
                .concat()
        };
        assert_refused!(&in_order(&[0, 2, 1, 3]), Error::Reordered { expected: 1, found: 2 });
        assert_refused!(&in_order(&[0, 0, 1, 2, 3]), Error::Reordered { expected: 1, found: 0 });
        assert_refused!(&in_order(&[0, 1, 3]), Error::Reordered { expected: 2, found: 3 });

        let mut relabelled = in_order(&[0, 1, 3]);
        relabelled[HEADER_LEN + 2 * stride(scheme) + 3] = 2;
        assert_refused!(&relabelled, Error::Altered(2));
    }
}

#[test]
fn segments_of_another_file() {
    for scheme in vault::format::v1::header::SCHEMES {
        let (file, other, joint) = (sealed(scheme, LEN), sealed(scheme, LEN), HEADER_LEN + stride(scheme));
        assert_refused!(&[&file[..joint], &other[joint..]].concat(), Error::Altered(1));
    }
}

#[test]
fn every_byte_of_the_segments_altered() {
    for scheme in vault::format::v1::header::SCHEMES {
        let mut file = sealed(scheme, SEGMENT + 100);
        for at in HEADER_LEN..file.len() {
            file[at] ^= 1;
            let segment = ((at - HEADER_LEN) / stride(scheme)) as u64;
            assert_refused!(&file, Error::Altered(named) if named == segment);
            file[at] ^= 1;
        }
    }
}

#[test]
fn no_flipped_header_bit_passes_for_a_wrong_key() {
    let file = sealed(Scheme::Ocb3, LEN);
    for bit in 0..8 * HEADER_LEN {
        let mut file = file.clone();
        file[bit / 8] ^= 1 << (bit % 8);
        match (bit / 8, open(&file).err()) {
            (0..8, Some(Error::Storage(storage::Error::WrongKeyOrContext)))
            | (8, Some(Error::Storage(storage::Error::UnknownVersion(_))))
            | (10..14, Some(Error::SegmentSize(_)))
            | (9.., Some(Error::DamagedHeader)) => {}
            unexpected => panic!("{unexpected:?}"),
        }
    }
}

#[test]
fn header_altered_with_its_checksum_repaired() {
    let altered = |at: usize, mask: u8| {
        let mut file = sealed(Scheme::Opp6, LEN);
        file[at] ^= mask;
        let checksum = crc32fast::hash(&file[..HEADER_LEN - 4]);
        file[HEADER_LEN - 4..HEADER_LEN].copy_from_slice(&checksum.to_be_bytes());
        file
    };
    // From the scheme to the tag, but for the top byte of the segment size, where any change is absurd.
    for at in (9..HEADER_LEN - 4).filter(|&at| at != 10) {
        assert_refused!(&altered(at, 1), Error::WrongKey);
    }
    assert_refused!(&altered(9, 0x80), Error::Storage(storage::Error::UnknownScheme(0x82)));
    // Version 1 never had DAEAD.
    let to_daead = Scheme::Opp6 as u8 ^ Scheme::Daead as u8;
    assert_refused!(&altered(9, to_daead), Error::Storage(storage::Error::UnknownScheme(4)));
}

#[test]
fn absurd_segment_size_is_refused_from_the_header_alone() {
    let mut header = sealed(Scheme::Ocb3, 0)[..HEADER_LEN].to_vec();
    for size in [0, 1023, (4 << 20) + 1, u32::MAX] {
        header[10..14].copy_from_slice(&size.to_be_bytes());
        assert_refused!(&header, Error::SegmentSize(named) if named == size);
    }
}
