//! What a build leaves on the stack and in the vector registers. `scripts/profiles residue` runs it under each profile.
//!
//! The same calls are made under two keys. Whatever then differs depends on the key, and must be one of the outputs.
//! So the scan need not know what a secret looks like, and finds masks and derived keys as it finds the key itself.

use cpu::Tier;
use dependent::{Case, KEY_LEN, Setup, Subject, memory::remains_of, scrambled, subjects};
use std::{collections::HashSet, hint::black_box};

/// Less than this is taken for a pointer, a length or a stray part of an output.
const LEAST_SECRET: usize = 12;

/// The shortest piece of an output that is recognised.
const PIECE: usize = 4;

/// Where the calls leave a secret, if they do.
fn residue(subject: &Subject, setup: Setup, way: usize, len: usize) -> Vec<String> {
    let depth =
        if subject.name.starts_with("Lae") || subject.name == "Spring" { 1 << 20 } else { 128 << 10 };
    let mut key = vec![0; KEY_LEN];
    let mut cases = [Case::new(way, vec![0; len])];
    // The first run only leaves the allocator and the registers as the others will find them.
    let [_, (ours, outputs), (others, _)] = [1, 2, 3].map(|seed| {
        key.copy_from_slice(&scrambled(KEY_LEN, seed));
        cpu::without_residue(cpu::Depth::Shallow, || ());
        let remains = remains_of(depth, || (subject.run)(&key, setup, &mut cases));
        ([remains.stack, remains.registers], [&cases[0].sealed[..], &cases[0].tags].concat())
    });

    let mut public = None;
    let mut found = Vec::new();
    for ((ours, others), place) in ours.iter().zip(&others).zip(["the stack", "the registers"]) {
        assert!(ours.len() < depth);
        // From the top, since the stack's lowest byte may happen to look like paint.
        let mut differs = Vec::from_iter(ours.iter().rev().zip(others.iter().rev()).map(|(a, b)| a != b));
        let ours = Vec::from_iter(ours.iter().rev().copied());
        for start in (0..differs.len().saturating_sub(PIECE - 1)).filter({
            let differs = differs.clone();
            move |&start| differs[start..][..PIECE].contains(&true)
        }) {
            let public: &HashSet<_> = public.get_or_insert_with(|| {
                outputs.windows(PIECE).map(|piece| Vec::from_iter(piece.iter().rev().copied())).collect()
            });
            if public.contains(&ours[start..][..PIECE]) {
                differs[start..][..PIECE].fill(false);
            }
        }
        let is_secret = |unit: &[bool]| unit.iter().filter(|&&differs| differs).count() >= LEAST_SECRET;
        let units = Vec::from_iter(
            (0..).zip(differs.chunks(16)).filter(|(_, unit)| is_secret(unit)).map(|(index, _)| 16 * index),
        );
        if let [first, .., last] | [first @ last] = units[..] {
            found.push(format!("{} units in {place}, {first} to {last} of {} deep", units.len(), ours.len()));
        }
    }
    found
}

#[test]
fn nothing_that_depends_on_the_key_stays_after_its_drop() {
    let longest = if dependent::is_quick() { 4500 } else { 20_000 };
    let runs = [
        (Setup::FromSlice, 1),
        (Setup::New, 100),
        (Setup::New, 1400),
        (Setup::New, longest),
    ];
    let mut found = Vec::new();
    for subject in subjects().into_iter().filter(|subject| !subject.is_skipped()) {
        for (tier, backend) in subject.backends() {
            for (way, name) in subject.ways.iter().enumerate() {
                for (setup, len) in runs {
                    for place in tier.limit(|| residue(&subject, setup, way, len)) {
                        found.push(format!(
                            "{} on {backend}, {setup:?}, {name} of {len} bytes: {place}",
                            subject.name
                        ));
                    }
                }
            }
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn the_scan_finds_what_is_left_on_purpose() {
    let leaky = Subject::of_one_way(
        "a leak",
        "mask",
        || "portable",
        |key, _| {
            let mask: [u8; KEY_LEN] =
                std::array::from_fn(|index| key[index] ^ key[KEY_LEN - 1 - index].rotate_left(3));
            black_box(&black_box(mask));
        },
    );
    let found = Tier::Portable.limit(|| residue(&leaky, Setup::New, 0, 0));
    assert!(found.len() == 2 && found[0].contains("stack") && found[1].contains("registers"), "{found:?}");
}
