//! What a build leaves on the stack and in the vector registers. `scripts/profiles residue` runs it under each profile.
//!
//! The same calls are made under two keys. Whatever then differs depends on the key, and must be one of the outputs.
//! So the scan need not know what a secret looks like, and finds masks and derived keys as it finds the key itself.

use cpu::{Depth, Tier};
use dependent::{Case, KEY_LEN, Setup, Subject, memory, scrambled, subjects};
use std::{cell::LazyCell, collections::HashSet, hint::black_box};

/// The bytes that are judged together.
const UNIT: usize = 16;

/// Less of a unit than this is taken for a pointer, a length or a stray part of an output.
const LEAST_SECRET: usize = 12;

/// The shortest piece of an output that is recognised.
const PIECE: usize = 4;

/// Whether a unit could be two pointers of 48 bits. Two runs get different ones, whatever their keys.
fn is_pointers(unit: &[u8]) -> bool {
    unit.chunks(8).all(|word| word.ends_with(&[0, 0]))
}

/// What `body` leaves if the last quarter of each depth is not cleared.
fn remains_of(depth: usize, body: impl FnOnce()) -> memory::Remains {
    Depth::spare_the_last_quarter();
    memory::remains_of(depth, body)
}

/// Where the calls leave a secret, if they do.
fn residue(subject: &Subject, setup: Setup, way: usize, len: usize) -> Vec<String> {
    let depth = if subject.name.starts_with("Lae") || subject.name == "Spring" { 1 << 20 } else { 256 << 10 };
    let mut key = vec![0; KEY_LEN];
    // With a message of zeros, the key stream would pass for the ciphertext.
    let mut cases = [Case::new(way, scrambled(len, 0))];
    // The first run only leaves the allocator and the registers as the others will find them.
    let [_, (ours, outputs), (others, _)] = [1, 2, 3].map(|seed| {
        key.copy_from_slice(&scrambled(KEY_LEN, seed));
        // Making the key has left parts of it in the registers.
        cpu::without_residue(Depth::Shallow, || ());
        let remains = remains_of(depth, || (subject.run)(&key, setup, &mut cases));
        ([remains.stack, remains.registers], [&cases[0].sealed[..], &cases[0].tags].concat())
    });

    let public = LazyCell::new(|| HashSet::<&[u8]>::from_iter(outputs.windows(PIECE)));
    let mut found = Vec::new();
    for ((ours, others), place) in ours.iter().zip(&others).zip(["the stack", "the registers"]) {
        assert!(ours.len() < depth, "{} goes deeper than the scan", subject.name);
        // From the top, since the stack's lowest byte may happen to look like paint.
        let len = ours.len().min(others.len());
        let (ours, others) = (&ours[ours.len() - len..], &others[others.len() - len..]);
        let is_public = |at: usize| {
            ours[at.saturating_sub(PIECE - 1)..len.min(at + PIECE)]
                .windows(PIECE)
                .any(|it| public.contains(it))
        };
        let is_secret = |&below: &usize| {
            let unit = len - below - UNIT..len - below;
            let differing = || unit.clone().filter(|&at| ours[at] != others[at]);
            ours[unit.clone()] != others[unit.clone()]
                && !(is_pointers(&ours[unit.clone()]) && is_pointers(&others[unit.clone()]))
                && differing().count() >= LEAST_SECRET
                && differing().filter(|&at| !is_public(at)).count() >= LEAST_SECRET
        };
        let units = Vec::from_iter((0..len / UNIT).map(|index| index * UNIT).filter(is_secret));
        if let [first, .., last] | [first @ last] = units[..] {
            found.push(format!("{} units in {place}, {first} to {last} of {} deep", units.len(), ours.len()));
        }
    }
    found
}

#[test]
fn nothing_that_depends_on_the_key_stays_after_its_drop() {
    let longest = if dependent::is_quick() { 4500 } else { 20_000 };
    let runs = [(Setup::FromSlice, 1), (Setup::New, 100), (Setup::New, 1400), (Setup::New, longest)];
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

#[test]
#[cfg(not(debug_assertions))]
fn the_last_quarter_of_a_depth_is_left_for_the_scan() {
    const SHALLOW: usize = 5 << 10;
    const MARK: [u8; UNIT] = [0x3c; UNIT];

    let fill = || _ = black_box(&mut [MARK; 2 * SHALLOW / UNIT]);
    let stack = remains_of(256 << 10, || cpu::without_residue(Depth::Shallow, fill)).stack;
    let cleared = stack.windows(UNIT).rev().position(|unit| unit == MARK).unwrap();
    let is_three_quarters_of = |depth: usize| (depth * 3 / 4..depth * 7 / 8).contains(&cleared);
    // A build for size clears half as much again.
    assert!(is_three_quarters_of(SHALLOW) || is_three_quarters_of(SHALLOW * 3 / 2), "{cleared}");
}
