//! `vault`'s parsers never panic, and whatever they write out is the true plaintext at that place.

#![no_main]

#[allow(dead_code, reason = "sealing is the tests' concern")]
#[path = "../../examples/vault/format/mod.rs"]
mod format;

use arbitrary::Arbitrary;
use format::{key::Key, opener::Opener};
use std::{io::Cursor, sync::LazyLock};

/// Random bytes would never get past the header, so cases start from these.
const SEALED: [&[u8]; 3] = [
    include_bytes!("../../tests/vault_format/sealed/v1-ocb3.vault"),
    include_bytes!("../../tests/vault_format/sealed/v1-opp6.vault"),
    include_bytes!("../../tests/vault_format/sealed/v1-mro6.vault"),
];
const PLAINTEXT_LEN: usize = 2500;

static KEY: LazyLock<Key> =
    LazyLock::new(|| Key::from_text(include_bytes!("../../tests/vault_format/sealed/test.key")).unwrap());

#[derive(Arbitrary, Debug)]
struct Case<'a> {
    file: u8,
    edits: Vec<Edit<'a>>,
    range: Option<(u16, u64)>,
    seeks: bool,
    key_file: &'a [u8],
}

#[derive(Arbitrary, Debug)]
enum Edit<'a> {
    Replace {
        at: u16,
        len: u16,
        with: &'a [u8],
    },
    /// Moves segments about, within a file or between files.
    Splice {
        at: u16,
        len: u16,
        file: u8,
        from: u16,
    },
    /// Lets a changed header past its checksum.
    RepairChecksum,
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let _ = Key::from_text(case.key_file);

    let original = SEALED[usize::from(case.file) % SEALED.len()];
    let mut file = original.to_vec();
    let within = |at: u16, len: u16, total: usize| {
        usize::from(at).min(total)..(usize::from(at) + usize::from(len)).min(total)
    };
    for edit in case.edits.iter().take(8) {
        match *edit {
            Edit::Replace { at, len, with } => {
                drop(file.splice(within(at, len, file.len()), with.iter().copied()))
            }
            Edit::Splice { at, len, file: other, from } => {
                let other = SEALED[usize::from(other) % SEALED.len()];
                file.splice(
                    within(at, len, file.len()),
                    other[within(from, len, other.len())].iter().copied(),
                );
            }
            Edit::RepairChecksum => {
                if let Some((fields, checksum)) =
                    file.get_mut(..format::header::HEADER_LEN).and_then(<[u8]>::split_last_chunk_mut)
                {
                    *checksum = crc32fast::hash(fields).to_be_bytes();
                }
            }
        }
    }

    let (offset, length) = case.range.map_or((0, u64::MAX), |(offset, length)| (offset.into(), length));
    let mut output = Vec::new();
    let result = Opener::new(&KEY, Cursor::new(&file)).and_then(|opener| match case.seeks {
        true => opener.read_at(offset, length, &mut output),
        false => opener.read_through(offset, length, &mut output),
    });
    let plaintext = testkit::reference::pattern(PLAINTEXT_LEN, 0);
    let wanted = &plaintext[(offset as usize).min(PLAINTEXT_LEN)
        ..offset.saturating_add(length).min(PLAINTEXT_LEN as u64) as usize];
    assert!(if result.is_ok() { output == wanted } else { wanted.starts_with(&output) });
    assert!(result.is_ok() || file != original || offset > PLAINTEXT_LEN as u64);
    if case.range.is_none() {
        assert_eq!(result.is_ok(), SEALED.contains(&&file[..]));
    }
});
