//! Columns, against their vectors and the slow reference.

use crate::support::*;
use fastrand::Rng;
use reference::Instance;
use serde_json::Value;
use std::collections::HashSet;
use storage::{CellError, Error, Keys};

#[test]
fn the_vectors() {
    let rows = include_str!("../../../../tests/vectors/columns.jsonl").lines();
    let kinds = rows.map(|row| {
        let row: Value = serde_json::from_str(row).unwrap();
        let field = |name: &str| hex::decode(row[name].as_str().unwrap()).unwrap();
        let keys = Keys::from_text(format!("{}{}", text_of([1]), row["key"].as_str().unwrap())).unwrap();
        let (context, value, cell) = (field("context"), field("value"), field("cell"));
        if row["kind"] == "randomised" {
            let column = keys.column(&context);
            assert_eq!(column.decrypt(&field("row"), &cell).unwrap(), value);
            assert!(column.decrypt_all(vec![(field("row"), &cell); 9]).unwrap().iter().all(|it| it == value));
        } else {
            let column = keys.deterministic_column(&context);
            assert_eq!(
                (column.decrypt(&cell).unwrap(), &column.candidates(&value).unwrap()[1]),
                (value, &cell)
            );
        }
        row["kind"].to_string()
    });
    assert_eq!(HashSet::<String>::from_iter(kinds).len(), 2);
}

/// Rows and values, most of them short.
fn pairs(count: usize) -> Vec<(Vec<u8>, Vec<u8>)> {
    let rng = &mut Rng::with_seed(count as u64);
    let mut bytes = |most: usize| {
        let most = if rng.u8(..30) == 0 { 40 * most } else { most };
        Vec::from_iter((0..rng.usize(..most)).map(|_| rng.u8(..)))
    };
    Vec::from_iter((0..count).map(|_| (bytes(20), bytes(70))))
}

/// The specification's cell, from the `hkdf` crate and the reference.
fn reference_cell(kind: u8, nonce: &[u8], row: &[u8], value: &[u8]) -> Vec<u8> {
    let mut derived = [0; 36];
    let hkdf = hkdf::Hkdf::<sha2::Sha512>::from_prk(&[key(1), [0; 32]].concat()).unwrap();
    hkdf.expand(&[&b"masked-aead column\0"[..], &[kind], CONTEXT].concat(), &mut derived).unwrap();
    let scheme = if kind == 1 { "daead" } else { "dae" }.into();
    let instance = Instance {
        scheme,
        field: Some("Type0".into()),
        key: derived[..32].into(),
        tag_len: 16,
        ..Instance::default()
    };
    let sealed = instance.keyed().seal(nonce, row, value);
    [&derived[32..], nonce, &sealed.ct, &sealed.tag].concat()
}

#[test]
fn calls_for_many_equal_single_calls_and_the_reference() {
    let (random, fixed) = (keys([1, 2]).column(CONTEXT), keys([1, 2]).deterministic_column(CONTEXT));
    for pairs in [0, 1, 3, 33, 512, 700].map(pairs) {
        let (rows, values) = (pairs.iter().map(|(row, _)| row), pairs.iter().map(|(_, value)| value));
        let cells = random.encrypt_all(rows.clone().zip(values.clone())).unwrap();
        let fixed_cells = fixed.encrypt_all(values.clone()).unwrap();
        assert_eq!([cells.len(), fixed_cells.len()], [pairs.len(); 2]);
        for (((row, value), cell), fixed_cell) in pairs.iter().zip(cells.iter()).zip(fixed_cells.iter()) {
            for cell in [cell, &random.encrypt(row, value).unwrap()] {
                assert_eq!(cell, reference_cell(1, &cell[4..16], row, value));
                assert_eq!(&random.decrypt(row, cell).unwrap(), value);
            }
            assert_eq!(
                [fixed_cell, &fixed.encrypt(value).unwrap()],
                [&reference_cell(2, &[], &[], value)[..]; 2]
            );
        }
        assert!(random.decrypt_all(rows.zip(cells.iter())).unwrap().iter().eq(values.clone()));
        assert!(fixed.decrypt_all(fixed_cells.iter()).unwrap().iter().eq(values));
    }
}

#[test]
fn every_flipped_bit_cut_wrong_row_and_wrong_column_is_refused_with_its_index() {
    /// It lies past the first window.
    const INDEX: usize = 550;
    let keys = keys([1]);
    let (random, fixed, value) =
        (keys.column(CONTEXT), keys.deterministic_column(CONTEXT), b"ada@example.com, or so");
    let (cell, fixed_cell) = (random.encrypt(b"7", value).unwrap(), fixed.encrypt(value).unwrap());
    // A later cell is bad too, and comes first in the order of lengths.
    let among = |good: &[u8], bad: &[u8]| {
        [vec![good.to_vec(); INDEX], vec![bad.to_vec(), Vec::new(), good.to_vec()]].concat()
    };
    let refusal = |cause| Err(CellError { index: INDEX, cause });
    let check_random = |bad: &[u8], cause| {
        assert_eq!(random.decrypt(b"7", bad), Err(cause));
        assert_eq!(random.decrypt_all(among(&cell, bad).iter().map(|cell| (b"7", cell))), refusal(cause));
    };
    let check_fixed = |bad: &[u8], cause| {
        assert_eq!(fixed.decrypt(bad), Err(cause));
        assert_eq!(fixed.decrypt_all(among(&fixed_cell, bad)), refusal(cause));
    };

    for (good, check) in [(&cell, &check_random as &dyn Fn(&[u8], Error)), (&fixed_cell, &check_fixed)] {
        for bit in 0..8 * good.len() {
            let mut bad = good.clone();
            bad[bit / 8] ^= 1 << (bit % 8);
            check(&bad, if bit < 32 { Error::WrongKeyOrContext } else { Error::AlteredCell });
        }
        (0..good.len()).for_each(|len| check(&good[..len], Error::AlteredCell));
    }
    check_random(&random.encrypt(b"8", value).unwrap(), Error::AlteredCell);
    check_random(&random.encrypt(b"", value).unwrap(), Error::AlteredCell);
    check_random(&keys.column(b"another").encrypt(b"7", value).unwrap(), Error::WrongKeyOrContext);
    check_random(&fixed_cell, Error::WrongKeyOrContext);
    check_fixed(&keys.deterministic_column(b"another").encrypt(value).unwrap(), Error::WrongKeyOrContext);
}

#[test]
fn a_rotation() {
    let (old, both, new) = (keys([1]), keys([2, 1]), keys([2]));
    let stale = old.column(CONTEXT).encrypt(b"7", b"ada").unwrap();
    let fresh = both.column(CONTEXT).rotate(b"7", &stale).unwrap().unwrap();
    assert_eq!(new.column(CONTEXT).decrypt(b"7", &fresh).unwrap(), b"ada");
    assert_eq!(both.column(CONTEXT).rotate(b"7", &fresh), Ok(None));
    assert_eq!(both.column(CONTEXT).rotate(b"8", &fresh), Err(Error::AlteredCell));
    let mixed =
        both.column(CONTEXT).decrypt_all((0..600).map(|index| (b"7", [&stale, &fresh][index % 3 / 2])));
    assert!(mixed.unwrap().iter().eq([b"ada"; 600]));

    let [stale, fresh] = [old, new].map(|keys| keys.deterministic_column(CONTEXT).encrypt(b"ada").unwrap());
    assert_eq!(both.deterministic_column(CONTEXT).rotate(&stale), Ok(Some(fresh.clone())));
    assert_eq!(both.deterministic_column(CONTEXT).candidates(b"ada").unwrap(), [fresh, stale]);
}

#[test]
fn every_key_with_a_cells_id_is_tried() {
    /// The first two numbers that, as keys, give this column one id.
    const TWINS: [u32; 2] = [29803, 35448];
    let keys_of = |numbers: &[u32]| {
        Keys::from_text(String::from_iter(numbers.iter().map(|it| format!("{it:064x}\n")))).unwrap()
    };
    let [first, second] =
        TWINS.map(|number| keys_of(&[number]).deterministic_column(CONTEXT).encrypt(b"ada").unwrap());
    assert!(first[..4] == second[..4] && first != second);
    let column = keys_of(&TWINS).deterministic_column(CONTEXT);
    assert!(column.decrypt_all([&second, &first].repeat(9)).unwrap().iter().eq([b"ada"; 18]));
    assert_eq!([column.rotate(&first), column.rotate(&second)], [Ok(None), Ok(Some(first))]);
}

#[test]
fn no_nonce_repeats() {
    let column = keys([1]).column(CONTEXT);
    let calls = [(); 2].map(|()| column.encrypt_all([(b"", b""); 1000]).unwrap());
    let nonces =
        HashSet::<&[u8]>::from_iter(calls.iter().flat_map(|cells| cells.iter().map(|cell| &cell[4..16])));
    assert_eq!(nonces.len(), 2000);
}
