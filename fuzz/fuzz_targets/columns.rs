//! A call for many cells gives what single calls give, under a mix of keys, and refuses the first that was changed.

#![no_main]

use arbitrary::Arbitrary;
use masked_aead::storage::{CellError, Error, Keys, Packed};

#[derive(Arbitrary, Debug)]
struct Entry<'a> {
    is_under_old_key: bool,
    /// These bytes replace so many at that place.
    edit: Option<(u8, u8, &'a [u8])>,
    row: &'a [u8],
    value: &'a [u8],
}

type Seal<'a> = &'a dyn Fn(&Keys, &Entry) -> Vec<u8>;
type Open<'a> = &'a dyn Fn(&[u8], &[u8]) -> Result<Vec<u8>, Error>;
type OpenAll<'a> = &'a dyn Fn(&[(&[u8], Vec<u8>)]) -> Result<Packed, CellError>;

fn check(entries: &[Entry], [new, old]: [&Keys; 2], seal: Seal, open: Open, open_all: OpenAll) {
    let mut pairs = Vec::new();
    let mut first_refusal = None;
    for (index, entry) in entries.iter().enumerate() {
        let original = seal(if entry.is_under_old_key { old } else { new }, entry);
        let mut cell = original.clone();
        if let Some((place, len, with)) = entry.edit {
            let start = cell.len().min(place.into());
            cell.splice(start..cell.len().min(start + usize::from(len)), with.iter().copied());
        }
        match open(entry.row, &cell) {
            Ok(value) => assert!(cell == original && value == entry.value),
            Err(cause) => {
                assert!(cell != original);
                first_refusal.get_or_insert((index, cause));
            }
        }
        pairs.push((entry.row, cell));
    }
    let outcome = open_all(&pairs);
    assert_eq!(outcome.as_ref().err().map(|error| (error.index, error.cause)), first_refusal);
    if let Ok(values) = outcome {
        assert!(values.iter().eq(entries.iter().map(|entry| entry.value)));
    }
}

libfuzzer_sys::fuzz_target!(|entries: Vec<Entry>| {
    let old = Keys::single(&[1; 32]);
    let new = Keys::single(&[2; 32]).followed_by(std::slice::from_ref(&old));

    let column = new.column(b"");
    check(
        &entries,
        [&new, &old],
        &|keys, entry| keys.column(b"").encrypt_all([(entry.row, entry.value)]).unwrap().into_parts().0,
        &|row, cell| column.decrypt(row, cell),
        &|pairs| column.decrypt_all(pairs.iter().map(|(row, cell)| (row, cell))),
    );

    let column = new.deterministic_column(b"");
    check(
        &entries,
        [&new, &old],
        &|keys, entry| keys.deterministic_column(b"").encrypt(entry.value).unwrap(),
        &|_, cell| column.decrypt(cell),
        &|pairs| column.decrypt_all(pairs.iter().map(|(_, cell)| cell)),
    );
    let values = entries.iter().map(|entry| entry.value);
    let one_by_one = values.clone().map(|value| column.encrypt(value).unwrap());
    assert!(column.encrypt_all(values).unwrap().iter().eq(one_by_one));
});
