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

/// A branch on a bit of a derived value goes unseen if all secrets agree on that bit. So the shortest length gets many.
const FEW_SECRETS: u8 = 4;
const MANY_SECRETS: u8 = 32;

/// Secret `number`, for one of the inputs. In the second and third, each input is all zeros or all ones.
fn fill(bytes: &mut [u8], number: u8, input: u8) {
    match number {
        1 | 2 => bytes.fill(if (number + input).is_multiple_of(2) { 0 } else { 0xff }),
        _ => bytes.copy_from_slice(&scrambled(bytes.len(), 3 * number + input)),
    }
}

/// Returns the instructions in the long trace.
fn check(tracer: &mut Tracer, subject: &Subject) -> Result<usize, Fault> {
    // LAE takes forty times as many instructions for a byte, and a million for a key. It has no long stride.
    let is_slow = subject.name.starts_with("Lae") || subject.name == "Spring";
    if !is_slow {
        compare(tracer, subject, &LENGTHS[..1], MANY_SECRETS)?;
    }
    let lengths = if is_slow && is_quick() { &LENGTHS[..2] } else { &LENGTHS };
    compare(tracer, subject, lengths, FEW_SECRETS - u8::from(is_quick()))
}

fn compare(tracer: &mut Tracer, subject: &Subject, lengths: &[usize], secrets: u8) -> Result<usize, Fault> {
    let cases =
        traced_ways(subject).flat_map(|way| lengths.iter().map(move |&len| Case::new(way, vec![0; len])));
    // Both stay at their addresses.
    let mut cases = Vec::from_iter(cases);
    let mut key = [0; KEY_LEN];
    let mut first = None;
    for number in 0..secrets {
        fill(&mut key, number, 0);
        for case in &mut cases {
            fill(&mut case.message, number, 1);
            fill(&mut case.header, number, 2);
            case.damage.fill(0);
            case.damage[7 * usize::from(number) % case.damage.len()] = 1;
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

/// The allocator's own path changes from one run to the next.
fn traced_ways(subject: &Subject) -> impl Iterator<Item = usize> {
    (0..subject.ways.len()).filter(|&way| !subject.allocates(way))
}

/// Faults that must be found, each with a part of its report.
fn controls() -> [(Subject, &'static str); 4] {
    let planted = |name, run| Subject::of_one_way(name, "fault", || "portable", run);
    let branch: fn(&[u8], &mut Case) = |key, _| {
        if key[0] & 1 == 1 {
            black_box(key);
        }
    };
    let index: fn(&[u8], &mut Case) = |key, _| _ = black_box(black_box(&[0u8; 256])[usize::from(key[0])]);
    let division: fn(&[u8], &mut Case) = |key, _| _ = black_box(1000 / black_box(u32::from(key[0]) + 1));
    let early_exit: fn(&[u8], &mut Case) =
        |_, case| _ = black_box(case.damage.iter().all(|&byte| black_box(byte) == 0));
    [
        (planted("a comparison that stops early", early_exit), "branch"),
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
    for subject in
        subjects().into_iter().filter(|subject| !subject.is_skipped() && traced_ways(subject).count() > 0)
    {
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
