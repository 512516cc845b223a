//! Prints what the search finds in each scheme. An argument selects the schemes whose names contain it.

use forger::{Bounds, Report, catalog, search};
use std::{env, process::ExitCode};

const HEADING: &str = "\
The first three numbers count the plans searched: a plan fixes the shape and the nonce of each query.
N0(a, m) is a query under nonce 0, with a blocks of associated data and m of text. +8b is a tail of 8 bits.
The forgery follows the arrow. Each finding was replayed on real bytes.

| scheme                  | one sealing | two sealings |   long |  branches | found
|-------------------------|------------:|-------------:|-------:|----------:|------";

fn main() -> ExitCode {
    let wanted = env::args().nth(1).unwrap_or_default();
    let [mut controls, mut shipped] = [catalog::controls(), catalog::shipped()];
    controls.retain(|(name, _)| name.contains(&wanted));
    shipped.retain(|(name, _)| name.contains(&wanted));
    if controls.is_empty() && shipped.is_empty() {
        eprintln!("No scheme's name contains {wanted:?}. Usage: forger [PART OF A NAME]");
        return ExitCode::FAILURE;
    }

    println!("{HEADING}");
    let mut status = ExitCode::SUCCESS;
    for (schemes, must_break) in [(controls, true), (shipped, false)] {
        for (name, scheme) in schemes {
            let report = search(scheme, &Bounds::FULL);
            let [one, two, long] = report.plans;
            println!(
                "| {name:23} | {one:11} | {two:12} | {long:6} | {:9} | {}",
                report.branches,
                found(&report)
            );
            let is_expected = if must_break { report.forgery.is_some() } else { report.is_clean() };
            if !is_expected {
                eprintln!("UNEXPECTED: {name}");
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}

fn found(report: &Report) -> String {
    let findings = [
        report.forgery.as_ref().map(|plan| format!("forgery {plan}")),
        report.collision.as_ref().map(|plan| format!("collision in {}", plan.sealed())),
        (report.false_alarms > 0).then(|| format!("{} false alarms", report.false_alarms)),
    ];
    if report.is_clean() {
        "nothing".into()
    } else {
        findings.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}
