//! `cargo compare`: our schemes beside other libraries, interleaved in one run.

mod aes_limit;
mod c_libraries;
mod charts;
mod claims;
mod columns;
mod omd;
mod peers;
mod records;
mod speeds;
mod targets;

use clap::{Parser, Subcommand};
use cpu::Tier;
use masked_aead_bench::{race::Race, table::Output};
use std::{path::PathBuf, process::ExitCode, time::Duration};

const LONGEST_RUN: Duration = Duration::from_secs(100);

/// Races our schemes against other libraries
#[derive(Parser)]
#[command(name = "cargo compare", bin_name = "cargo compare")]
struct Options {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    output: Output,
}

#[derive(Subcommand)]
enum Command {
    /// Each target's ratio to its yardstick, beside its floor and goal (the default)
    Targets {
        /// Only the schemes whose name contains this, or the group: long, packets or keys
        #[arg(default_value = "")]
        scheme: String,
        /// Holds us to a narrower tier. The peers have variables of their own for that
        #[arg(long, value_parser = ["Vaes256", "Avx2", "AesNi", "Portable"])]
        tier: Option<String>,
    },
    /// The speed of every peer, on messages and on packets, and the cost of setting up a key
    Peers,
    /// Our packets and batches, with other lengths and headers than the targets'
    Shapes {
        /// Only the schemes whose name contains this
        #[arg(default_value = "")]
        scheme: String,
    },
    /// `peers`, `claims` and `charts` from one run: all that docs/performance.md shows
    Manual {
        /// An existing folder to write the charts to
        folder: PathBuf,
    },
    /// `storage`'s columns, beside a loop of AES-GCM
    Columns {
        /// How many values are in a call [default: 100000]
        count: Option<usize>,
    },
    /// `chunked`'s records and streams, beside other crates that seal files
    Records,
    /// RustCrypto's crates alone, for a build with other flags than the default ones
    Rustcrypto,
    /// Each paper's headline result beside ours
    Claims,
    #[command(hide = true)]
    LaeBaseline { scheme: String, len: usize },
    /// Charts of speed against message size, as SVG
    Charts {
        /// An existing folder to write them to
        folder: PathBuf,
    },
}

fn main() -> ExitCode {
    let Options { command, output } = Options::parse();
    let command = command.unwrap_or(Command::Targets { scheme: String::new(), tier: None });
    let mut race = Race::default();
    let side_by_side =
        |race: &mut Race| vec![speeds::messages(race), speeds::packets(race), speeds::key_setup(race)];
    let tables = match &command {
        Command::Targets { scheme, tier } => {
            let tier = tier.as_deref().and_then(Tier::named).unwrap_or(Tier::Avx512);
            vec![targets::table(&mut race, scheme, tier)]
        }
        Command::Peers => side_by_side(&mut race),
        Command::Shapes { scheme } => vec![speeds::shapes(&mut race, scheme)],
        Command::Columns { count } => vec![columns::table(&mut race, *count)],
        Command::Rustcrypto => vec![speeds::rustcrypto(&mut race)],
        Command::Claims => vec![claims::table(&mut race)],
        Command::Manual { .. } => {
            side_by_side(&mut race).into_iter().chain([claims::table(&mut race)]).collect()
        }
        Command::Charts { .. } => Vec::new(),
        Command::Records => vec![records::table(&mut race)],
        Command::LaeBaseline { scheme, len } => {
            println!("{}", claims::lae_baseline(scheme, *len));
            return ExitCode::SUCCESS;
        }
    };
    let charts = match &command {
        Command::Charts { folder } | Command::Manual { folder } => Some((folder, charts::plan(&mut race))),
        _ => None,
    };

    let results = race.run(LONGEST_RUN);
    if let Some((folder, charts)) = charts {
        if let Err(error) = charts.iter().try_for_each(|chart| chart.draw(folder, &results)) {
            eprintln!("{}: {error}", folder.display());
            return ExitCode::FAILURE;
        }
        if tables.is_empty() {
            return ExitCode::SUCCESS;
        }
    }
    output.publish(&results.method(), tables.into_iter().map(|table| table.resolve(&results)).collect())
}
