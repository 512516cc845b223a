//! `cargo compare`: our schemes beside other libraries, interleaved in one run.

mod charts;
mod claims;
mod peers;
mod targets;

use clap::{Parser, Subcommand};
use masked_aead_bench::table::Output;
use std::{path::PathBuf, process::ExitCode};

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
        /// Only the schemes whose name contains this
        #[arg(default_value = "")]
        scheme: String,
    },
    /// The speed of every peer, and the cost of setting up a key
    Peers,
    /// RustCrypto's crates alone, for a build with other flags than the default ones
    Rustcrypto,
    /// Each paper's headline result beside ours
    Claims,
    #[command(hide = true)]
    LaeBaseline,
    /// Charts of speed against message size, as SVG
    Charts {
        /// An existing folder to write them to
        folder: PathBuf,
    },
}

fn main() -> ExitCode {
    let Options { command, output } = Options::parse();
    let tables = match command.unwrap_or(Command::Targets { scheme: String::new() }) {
        Command::Targets { scheme } => vec![targets::table(&scheme)],
        Command::Peers => vec![peers::speeds(), peers::key_setup()],
        Command::Rustcrypto => vec![peers::rustcrypto()],
        Command::Claims => vec![claims::table()],
        Command::LaeBaseline => {
            println!("{}", claims::lae_baseline());
            return ExitCode::SUCCESS;
        }
        Command::Charts { folder } => {
            let result =
                charts::draw_all(&folder).inspect_err(|error| eprintln!("{}: {error}", folder.display()));
            return result.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
        }
    };
    output.publish("Figures compare the 10th percentiles of interleaved samples of 0.2 ms.", tables)
}
