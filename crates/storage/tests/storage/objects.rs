//! Ranges from an object store.

use crate::support::*;
use chunked::CHUNK_LEN;
use std::ops::Range;
use storage::{Error, Keys, Object, START_LEN, Scheme};

fn object(keys: &Keys, stored: &[u8]) -> Result<Object, Error> {
    keys.object(CONTEXT, &stored[..START_LEN.min(stored.len())], stored.len() as u64)
}

fn read(object: &Object, stored: &[u8], range: Range<u64>) -> Result<Vec<u8>, Error> {
    let needed = object.stored_range(range.clone())?;
    assert!(!needed.is_empty(), "a store would refuse this request");
    object.open_range(range, &stored[needed.start as usize..needed.end as usize])
}

#[test]
fn every_range_is_that_slice() {
    const EDGES: [usize; 7] =
        [0, 1, CHUNK_LEN - 1, CHUNK_LEN, CHUNK_LEN + 1, 2 * CHUNK_LEN, 3 * CHUNK_LEN + 5];
    let keys = keys([1, 2]);
    let places = Vec::from_iter(EDGES.map(|edge| edge as u64).into_iter().chain([u64::MAX]));
    for (&scheme, len) in Scheme::ALL.iter().flat_map(|scheme| EDGES.map(|len| (scheme, len))) {
        let plain = pattern(len);
        for stored in both_forms(scheme, 2, len) {
            let object = object(&keys, &stored).unwrap();
            assert_eq!((object.len(), object.scheme(), object.key_index()), (len as u64, scheme, 1));
            for (&start, &end) in places.iter().flat_map(|start| places.iter().map(move |end| (start, end))) {
                let within = |place: u64| place.min(len as u64) as usize;
                assert!(
                    read(&object, &stored, start..end).unwrap()
                        == plain[within(start)..within(end.max(start))]
                );
            }
        }
    }
}

#[test]
fn no_cut_file_can_be_read_whole() {
    /// Every header, tag and short last chunk ends within so many bytes after a multiple of a chunk.
    const NEAR: usize = 300;

    let keys = keys([1]);
    // An emulator would take hours over every cut.
    let is_quick = std::env::var_os("MASKED_AEAD_QUICK").is_some();
    let is_tried = |len: &usize| !is_quick || len % CHUNK_LEN < NEAR;
    for len in [2 * CHUNK_LEN + 100, 2 * CHUNK_LEN] {
        for stored in both_forms(Scheme::Ocb3, 1, len) {
            for cut in (0..stored.len()).filter(is_tried).map(|len| &stored[..len]) {
                let Ok(object) = object(&keys, cut) else { continue };
                assert!(read(&object, cut, 0..object.len()).is_err(), "{} bytes", cut.len());
                assert!(read(&object, cut, object.len()..u64::MAX).is_err(), "{} bytes", cut.len());
            }
        }
    }
}

#[test]
fn a_range_needs_its_own_chunks_and_all_of_them() {
    let [mut stored, _] = both_forms(Scheme::Ocb3, 1, 3 * CHUNK_LEN);
    stored[56 + 16_400] ^= 1;
    let (object, first) = (object(&keys([1]), &stored).unwrap(), 0..CHUNK_LEN as u64);
    assert_eq!(object.stored_range(first.clone()), Ok(56..56 + 16_400 + 17));
    assert!(read(&object, &stored, first.clone()).unwrap() == pattern(CHUNK_LEN));
    assert_eq!(read(&object, &stored, 0..first.end + 1), Err(Error::Altered { index: 1 }));
    assert_eq!(object.open_range(first, &stored[56..][..16_400]), Err(Error::Truncated));
}
