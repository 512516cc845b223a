//! What a build leaves on the stack and in the vector registers. `scripts/profiles residue` runs it under each profile.
//!
//! The same calls are made under two keys. Whatever then differs depends on the key, and must be one of the outputs.
//! So the scan need not know what a secret looks like, and finds masks and derived keys as it finds the key itself.

use cpu::{Depth, Tier};
use dependent::{
    Case, KEY_LEN, Setup, Subject,
    memory::{self, PAINT, Remains},
    scrambled, subjects,
};
use masked_aead::{
    aead::KeyInit,
    dae::Aes128Daead,
    gocb::Aes128Ocb3,
    lae_spring::Lae2,
    opp_mro::{Mro6, Opp6, staged::Parallel},
    pae::Aes128Paead1,
};
use std::{
    cell::LazyCell,
    collections::HashSet,
    hint::black_box,
    sync::{
        Barrier,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
};

/// The bytes that are judged together.
const UNIT: usize = 16;

/// Less of a unit than this is taken for a pointer, a length or a stray part of an output.
const LEAST_SECRET: usize = 12;

/// The shortest piece of an output that is recognised.
const PIECE: usize = 4;

/// Whether each half of a unit could be a pointer of 48 bits, or is still painted. Two runs differ in these, whatever their keys.
fn is_pointers_or_paint(unit: &[u8]) -> bool {
    unit.chunks(8).all(|word| word.ends_with(&[0, 0]) || word.ends_with(&[PAINT, PAINT]))
}

/// What `body` leaves if the last quarter of each depth is not cleared.
fn remains_of(depth: usize, body: impl FnOnce()) -> Remains {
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
        assert!(remains.stack.len() < depth, "{} goes deeper than the scan", subject.name);
        (remains, [&cases[0].sealed[..], &cases[0].tags].concat())
    });
    secrets_in(&ours, &others, &outputs)
}

/// Where the remains under two keys differ by more than pieces of our `outputs`.
fn secrets_in(ours: &Remains, others: &Remains, outputs: &[u8]) -> Vec<String> {
    let public = LazyCell::new(|| HashSet::<&[u8]>::from_iter(outputs.windows(PIECE)));
    let mut found = Vec::new();
    let places =
        [("the stack", &ours.stack, &others.stack), ("the registers", &ours.registers, &others.registers)];
    for (place, ours, others) in places {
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
                && !(is_pointers_or_paint(&ours[unit.clone()]) && is_pointers_or_paint(&others[unit.clone()]))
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
    // After their strides, two thirds of 5500 bytes and all of 20,000 leave enough blocks for the widest lanes.
    let lengths: &[usize] =
        if dependent::is_quick() { &[100, 1400, 4500] } else { &[100, 1400, 5500, 20_000] };
    let runs = [(Setup::FromSlice, 1)].into_iter().chain(lengths.iter().map(|&len| (Setup::New, len)));
    let mut found = Vec::new();
    for subject in subjects().into_iter().filter(|subject| !subject.is_skipped()) {
        for (tier, backend) in subject.backends() {
            for (way, name) in subject.ways.iter().enumerate() {
                for (setup, len) in runs.clone() {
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

/// What the one thread of the global pool is left with, once it has sealed a message for another thread.
fn remains_of_worker<S: KeyInit + Parallel>(seed: u8) -> Remains {
    /// Four shares, so that the worker also forks and joins.
    const MESSAGE_LEN: usize = (1 << 20) + 1000;

    let has_started = Barrier::new(2);
    let is_sealed = AtomicBool::new(false);
    let mut remains = None;
    rayon::in_place_scope(|scope| {
        scope.spawn(|_| {
            has_started.wait();
            // The worker takes the message's jobs from here, and so runs them on the painted stack.
            remains = Some(remains_of(256 << 10, || {
                while !is_sealed.load(Relaxed) {
                    rayon::yield_now();
                    thread::yield_now();
                }
            }));
        });
        has_started.wait();
        let cipher = S::new_from_slice(&scrambled(S::key_size(), seed)).unwrap();
        let mut message = vec![0; MESSAGE_LEN];
        cipher.start(&Default::default(), &[]).unwrap().par_encrypt(message[..].as_mut().into()).unwrap();
        is_sealed.store(true, Relaxed);
    });
    remains.unwrap()
}

#[test]
fn nothing_stays_with_the_threads_that_share_a_message() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    let mut found = Vec::new();
    macro_rules! scan {
        ($($type:ident)+) => {$(
            let [_, ours, others] = [1, 2, 3].map(remains_of_worker::<$type>);
            found.extend(secrets_in(&ours, &others, &[]).into_iter().map(|place| (stringify!($type), place)));
        )+};
    }
    scan!(Opp6 Mro6 Aes128Ocb3 Aes128Paead1 Aes128Daead Lae2);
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
