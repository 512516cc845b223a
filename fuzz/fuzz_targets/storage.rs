//! A key file is refused or saves to the same keys. A file of either form gives true plaintext or an error, from a
//! reader and by range alike, and is read to its end only if it is unchanged.

#![no_main]

use arbitrary::Arbitrary;
use masked_aead::{
    chunked::CHUNK_LEN,
    storage::{Keys, START_LEN, Scheme, Writer, fronts::Form},
};
use std::io::{Cursor, Read, Seek, SeekFrom, Write};

#[derive(Arbitrary, Debug)]
struct Case<'a> {
    scheme: u8,
    is_vault_file: bool,
    len: Place,
    /// These bytes replace so many at that place.
    edit: Option<(Place, u16, &'a [u8])>,
    range: (Place, Option<Place>),
    key_lines: Vec<KeyLine<'a>>,
}

#[derive(Arbitrary, Debug)]
enum KeyLine<'a> {
    Key(u8),
    Bytes(&'a [u8]),
}

/// A position near the edge of a chunk, where the cases differ.
#[derive(Arbitrary, Clone, Copy, Debug)]
struct Place(u8, i8);

impl Place {
    fn at(self) -> usize {
        (usize::from(self.0 % 3) * CHUNK_LEN).saturating_add_signed(self.1.into())
    }
}

fn keys_of(lines: &[KeyLine]) -> Option<Keys> {
    let line = |line: &KeyLine| match *line {
        KeyLine::Key(byte) => (format!("{byte:02X}").repeat(32) + "\n").into_bytes(),
        KeyLine::Bytes(bytes) => bytes.into(),
    };
    let keys = Keys::from_text(Vec::from_iter(lines.iter().flat_map(line))).ok()?;
    assert!(Keys::from_text(&*keys.to_text()).unwrap().bytes().eq(keys.bytes()));
    Some(keys)
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let sealing = Keys::single(&[7; 32]);
    let keys =
        keys_of(&case.key_lines).unwrap_or(sealing.clone()).followed_by(std::slice::from_ref(&sealing));
    let scheme = Scheme::ALL[usize::from(case.scheme) % Scheme::ALL.len()];
    let form = if case.is_vault_file { Form::Vault } else { Form::Message };
    let plain = testkit::reference::pattern(case.len.at(), 0);
    let mut writer = Writer::new(sealing.writing(form, scheme, b"").unwrap(), Vec::new()).unwrap();
    writer.write_all(&plain).unwrap();
    let original = writer.finish().unwrap();

    let mut file = original.clone();
    if let Some((place, len, with)) = case.edit {
        let start = place.at().min(file.len());
        file.splice(start..file.len().min(start + usize::from(len)), with.iter().copied());
    }
    let (start, end) = (case.range.0.at(), case.range.1.map_or(usize::MAX, Place::at));
    let range = start as u64..end.max(start) as u64;

    let streamed = keys.reader(b"", Cursor::new(&file)).and_then(|mut reader| {
        let mut bytes = Vec::new();
        reader.seek(SeekFrom::Start(range.start))?;
        reader.take(range.end - range.start).read_to_end(&mut bytes).map(|_| bytes)
    });
    let fetched =
        keys.object(b"", &file[..START_LEN.min(file.len())], file.len() as u64).and_then(|object| {
            let needed = object.stored_range(range.clone())?;
            object.open_range(range.clone(), &file[needed.start as usize..needed.end as usize])
        });
    for outcome in [streamed.ok(), fetched.ok()] {
        let Some(bytes) = outcome else {
            assert!(file != original);
            continue;
        };
        assert!(bytes == plain[start.min(plain.len())..end.max(start).min(plain.len())]);
        assert!(file == original || (start, end) != (0, usize::MAX));
    }
});
