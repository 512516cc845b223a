//! The `storage` crate, on secret keys, rows and values. Which key opens a file or a cell is public.

use crate::{exercise::assert_tracked, taint::secret};
use masked_aead::storage::{Error, Keys, Scheme};
use std::io::{Read, Write};

/// More values than one group of a batch holds, of every length up to three blocks.
const VALUES: usize = 49;

pub fn run() {
    let bytes = secret(64);
    let old = Keys::single(bytes.first_chunk().unwrap());
    let both = Keys::single(bytes.last_chunk().unwrap()).followed_by(std::slice::from_ref(&old));
    for &scheme in Scheme::ALL {
        let mut writer = old.writer(scheme, b"", Vec::new()).unwrap();
        writer.write_all(&secret(100)).unwrap();
        let sealed = writer.finish().unwrap();
        let mut opened = [0; 100];
        both.reader(b"", &sealed[..]).unwrap().read_exact(&mut opened).unwrap();
        assert_tracked(&opened);
    }

    let values = Vec::from_iter((0..VALUES).map(secret));
    randomised(&old, &both, &values);
    deterministic(&old, &both, &values);
}

fn randomised(old: &Keys, both: &Keys, values: &[Vec<u8>]) {
    let row = secret(8);
    let column = both.column(b"");
    let cells = old.column(b"").encrypt_all(values.iter().map(|value| (&row, value))).unwrap();
    assert_tracked(&column.decrypt_all(cells.iter().map(|cell| (&row, cell))).unwrap().into_parts().0);

    let cell = column.rotate(&row, cells.get(VALUES - 1).unwrap()).unwrap().unwrap();
    assert_tracked(&column.decrypt(&row, &cell).unwrap());
    assert_eq!(column.decrypt_all([(b"another row", cell)]).unwrap_err().cause, Error::AlteredCell);
}

fn deterministic(old: &Keys, both: &Keys, values: &[Vec<u8>]) {
    let column = both.deterministic_column(b"");
    let cells = old.deterministic_column(b"").encrypt_all(values).unwrap();
    assert_tracked(&column.decrypt_all(cells.iter()).unwrap().into_parts().0);
    for cell in column.candidates(&values[VALUES - 1]).unwrap() {
        assert_tracked(&column.decrypt(&cell).unwrap());
    }
}
