//! Seals or opens standard input, in the files that `vault` and the Python package read too:
//! `cargo run --release --example files -- seal --key my.key < INPUT > OUTPUT`.

use clap::{Parser, ValueEnum};
use masked_aead::storage::{Keys, Scheme};
use std::{
    io::{self, Write},
    path::PathBuf,
};

#[derive(Clone, ValueEnum)]
enum Direction {
    Seal,
    Open,
}

#[derive(Parser)]
struct Job {
    direction: Direction,
    /// A key file, as from `vault keygen`
    #[arg(long)]
    key: PathBuf,
    #[arg(long, default_value = "")]
    context: String,
    #[arg(long, default_value_t)]
    scheme: Scheme,
}

fn main() -> anyhow::Result<()> {
    let job = Job::parse();
    let (keys, context) = (Keys::from_file(job.key)?, job.context.as_bytes());
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    match job.direction {
        Direction::Seal => {
            let mut writer = keys.writer(job.scheme, context, output)?;
            io::copy(&mut input, &mut writer)?;
            drop(writer.finish()?);
        }
        Direction::Open => {
            io::copy(&mut keys.reader(context, input)?, &mut output)?;
            output.flush()?;
        }
    }
    Ok(())
}
