//! Shows that the machine code of a release build takes no branch and forms no address from a secret.
//!
//! Each subject is run under several secrets, and its traces must be equal. Then every kernel of the tokens that the
//! arguments name, such as `Avx512`, must have been entered. `docs/checks.md` has the method's limits.

#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod machine;
mod symbols;
mod tracer;

use cpu::VectorLatency;
use dependent::{Case, KEY_LEN, Setup, Subject, is_quick, scrambled, subjects};
use std::{env, hint::black_box, process::ExitCode};
use symbols::Symbols;
use tracer::{Fault, Tracer};

/// Part of a block, a few blocks, and more than the widest stride. Kernels are chosen by length.
const LENGTHS: [usize; 3] = [5, 300, 4500];

/// Each gives the key and the message.
const SECRETS: [fn(usize) -> Vec<u8>; 4] =
    [|len| scrambled(len, 1), |len| vec![0; len], |len| vec![0xff; len], |len| scrambled(len, 2)];

/// Returns the instructions in one trace.
fn check(tracer: &mut Tracer, subject: &Subject) -> Result<usize, Fault> {
    // The allocator's own path changes from one run to the next.
    let ways = (0..subject.ways.len()).filter(|&way| !subject.allocates(way));
    // LAE takes forty times as many instructions for a byte, and has no long stride.
    let is_slow = is_quick() && subject.name.starts_with("Lae");
    let lengths = if is_slow { &LENGTHS[..2] } else { &LENGTHS };
    let mut cases =
        Vec::from_iter(ways.flat_map(|way| lengths.iter().map(move |&len| Case::new(way, vec![0; len]))));
    // Both stay at their addresses.
    let mut key = [0; KEY_LEN];
    let mut first = None;
    for secret in &SECRETS[..if is_quick() { 3 } else { 4 }] {
        key.copy_from_slice(&secret(KEY_LEN));
        for case in &mut cases {
            let len = case.message.len();
            case.message.copy_from_slice(&secret(len));
        }
        // This also gets the detection of the CPU done, which happens once.
        let mut untraced = cases.clone();
        (subject.run)(&key, Setup::New, &mut untraced);
        let trace = tracer.trace(&mut || (subject.run)(&key, Setup::New, &mut cases))?;
        assert!(cases == untraced, "tracing changed the result");
        match &first {
            Some(first) => trace.compare(first)?,
            None => first = Some(trace),
        }
    }
    Ok(first.expect("there are secrets").instructions)
}

/// Faults that must be found, each with a part of its report.
fn controls() -> [(Subject, &'static str); 3] {
    let planted = |name, run| Subject::of_one_way(name, "fault", || "portable", run);
    let branch: fn(&[u8], &mut Case) = |key, _| {
        if key[0] & 1 == 1 {
            black_box(key);
        }
    };
    let index: fn(&[u8], &mut Case) = |key, _| _ = black_box(black_box(&[0u8; 256])[usize::from(key[0])]);
    let division: fn(&[u8], &mut Case) = |key, _| _ = black_box(1000 / black_box(u32::from(key[0]) + 1));
    [
        (planted("a secret branch", branch), "branch"),
        (planted("a secret index", index), "address"),
        (planted("a secret divisor", division), "refused"),
    ]
}

fn main() -> ExitCode {
    let symbols = Symbols::of_this_program();
    let mut tracer = Tracer::default();
    for (control, expected) in controls() {
        let fault = check(&mut tracer, &control).expect_err(control.name);
        assert!(fault.what.contains(expected), "{}: {}", control.name, fault.what);
        println!("{} is found", control.name);
    }

    let mut is_sound = true;
    for subject in subjects().into_iter().filter(|subject| !subject.is_skipped()) {
        // Only OPP's family asks for the latency.
        let is_of_opp = ["Opp", "Mr", "opp_mro"].iter().any(|start| subject.name.starts_with(start));
        for (tier, backend) in subject.backends() {
            for latency in &VectorLatency::ALL[..if is_of_opp && backend != "portable" { 2 } else { 1 }] {
                match tier.limit(|| latency.assume(|| check(&mut tracer, &subject))) {
                    Ok(instructions) => {
                        println!("{} on {backend}: {instructions} instructions", subject.name)
                    }
                    Err(Fault { what, place }) => {
                        println!(
                            "FAILED: {} on {backend}: {what}, in {}",
                            subject.name,
                            symbols.describe(place)
                        );
                        is_sound = false;
                    }
                }
            }
        }
    }

    for token in env::args().skip(1) {
        let kernels = Vec::from_iter(symbols.kernels_of(&token));
        let missed = Vec::from_iter(kernels.iter().filter(|&&kernel| !tracer.has_reached(kernel)));
        println!("{token}: {} of {} kernels reached", kernels.len() - missed.len(), kernels.len());
        for &&kernel in &missed {
            println!("FAILED: no trace reaches {}", symbols.describe(kernel));
        }
        is_sound &= !kernels.is_empty() && missed.is_empty();
    }
    if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
