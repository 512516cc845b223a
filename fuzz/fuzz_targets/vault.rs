//! `vault`'s parsers never panic, and whatever they write out is the true plaintext at that place.

#![no_main]

use arbitrary::Arbitrary;
use masked_aead::storage::Keys;
use std::{io::Cursor, sync::LazyLock};
use vault::format::{self, Span, v1};

const V1_LEN: usize = 2500;
const V2_LEN: usize = 17_000;

/// Random bytes would never get past the header, so cases start from these files, each with its plaintext's length.
const SEALED: [(&[u8], usize); 7] = [
    (include_bytes!("../../crates/vault/tests/sealed/v1-ocb3.vault"), V1_LEN),
    (include_bytes!("../../crates/vault/tests/sealed/v1-opp6.vault"), V1_LEN),
    (include_bytes!("../../crates/vault/tests/sealed/v1-mro6.vault"), V1_LEN),
    (include_bytes!("../../crates/vault/tests/sealed/v2-ocb3.vault"), V2_LEN),
    (include_bytes!("../../crates/vault/tests/sealed/v2-opp6.vault"), V2_LEN),
    (include_bytes!("../../crates/vault/tests/sealed/v2-mro6.vault"), V2_LEN),
    (include_bytes!("../../crates/vault/tests/sealed/v2-daead.vault"), V2_LEN),
];

static KEYS: LazyLock<Keys> =
    LazyLock::new(|| Keys::from_text(include_bytes!("../../crates/vault/tests/sealed/test.key")).unwrap());

#[derive(Arbitrary, Debug)]
struct Case<'a> {
    file: u8,
    edits: Vec<Edit<'a>>,
    range: Option<(u16, u64)>,
    seeks: bool,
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
    /// Lets a changed header of version 1 past its checksum.
    RepairChecksum,
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let under = format::Under { keys: &KEYS, context: b"" };
    let (original, _) = SEALED[usize::from(case.file) % SEALED.len()];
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
                let (other, _) = SEALED[usize::from(other) % SEALED.len()];
                file.splice(
                    within(at, len, file.len()),
                    other[within(from, len, other.len())].iter().copied(),
                );
            }
            Edit::RepairChecksum => {
                if let Some((fields, checksum)) =
                    file.get_mut(..v1::header::HEADER_LEN).and_then(<[u8]>::split_last_chunk_mut)
                {
                    *checksum = crc32fast::hash(fields).to_be_bytes();
                }
            }
        }
    }

    assert_eq!(
        format::info(None, &file[..], None).ok(),
        format::info(None, &file[..], Some(file.len() as u64)).ok()
    );

    let span = case.range.map_or(Span::ALL, |(offset, length)| Span { offset: offset.into(), length });
    let mut output = Vec::new();
    let result = match case.seeks {
        true => format::read_at(under, Cursor::new(&file), span, &mut output),
        false => format::read_through(under, Cursor::new(file.clone()), span, &mut output),
    };
    // Edits can turn one file into another, and only a whole header opens anything.
    let Some(&(source, len)) =
        SEALED.iter().find(|(sealed, _)| file.starts_with(&sealed[..v1::header::HEADER_LEN]))
    else {
        return assert!(result.is_err() && output.is_empty());
    };
    let plaintext = testkit::reference::pattern(len, 0);
    let within_plaintext = |position: u64| position.min(len as u64) as usize;
    let wanted =
        &plaintext[within_plaintext(span.offset)..within_plaintext(span.offset.saturating_add(span.length))];
    assert!(if result.is_ok() { output == wanted } else { wanted.starts_with(&output) });
    assert!(result.is_ok() || file != source || span.offset > len as u64);
    if case.range.is_none() {
        assert_eq!(result.is_ok(), file == source);
    }
});
