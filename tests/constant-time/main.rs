//! Runs every scheme on secrets that valgrind or MemorySanitizer tracks. `scripts/constant-time` builds and runs it.
//!
//! An argument of `leak-by-branch` or `leak-by-address` leaks a secret on purpose, which the tool must report. Any
//! other keeps to the types whose names contain it.

mod chunked;
mod exercise;
mod extras;
mod storage;
mod taint;

use std::{collections::BTreeMap, env, hint::black_box};
use testkit::catalog::{Entry, Tier};

fn main() {
    let secret = taint::secret(1);
    assert!(taint::is_secret(&secret), "no tool is tracking secrets: run scripts/constant-time");

    match env::args().nth(1).unwrap_or_default().as_str() {
        "leak-by-branch" => {
            if secret[0] & 1 == 1 {
                println!("odd");
            }
        }
        "leak-by-address" => {
            black_box(black_box(&[0u8; 256])[usize::from(secret[0])]);
        }
        filter => {
            let mut ran = run(&testkit::catalog::aeads(), filter, exercise::aead);
            ran.extend(run(&testkit::catalog::macs(), filter, exercise::mac));
            assert!(!ran.is_empty(), "no type's name contains {filter:?}");
            if filter.is_empty() {
                for tier in Tier::ALL {
                    eprintln!("extras on {}", format!("{tier:?}").to_lowercase());
                    tier.limit(extras::run);
                    tier.limit(chunked::run);
                    tier.limit(storage::run);
                }
            }
            summarise(ran);
        }
    }
}

/// Returns each back end that it ran, with the scheme.
fn run<T: ?Sized>(
    entries: &[Entry<T>],
    filter: &str,
    exercise: fn(&Entry<T>, Tier),
) -> Vec<(&'static str, String)> {
    let mut ran = Vec::new();
    for entry in entries.iter().filter(|entry| entry.name.contains(filter)) {
        for (tier, backend) in entry.backends() {
            // Beside the tool's reports, which name a kernel but not its scheme.
            eprintln!("{} on {backend}", entry.name);
            exercise(entry, tier);
            ran.push((backend, entry.instance.scheme.clone()));
        }
    }
    ran
}

fn summarise(mut ran: Vec<(&str, String)>) {
    ran.sort();
    ran.dedup();
    let mut schemes = BTreeMap::<_, Vec<_>>::new();
    ran.into_iter().for_each(|(backend, scheme)| schemes.entry(backend).or_default().push(scheme));
    schemes.iter().for_each(|(backend, schemes)| println!("ran on {backend}: {}", schemes.join(" ")));
}
