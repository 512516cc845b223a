//! The command line.

use crate::format::{scheme::Scheme, v1::header::SegmentSize};
use clap::{Args, Parser, Subcommand, ValueEnum, builder::PossibleValue};
use std::path::PathBuf;

/// Keeps large files encrypted, and reads any range of them back, verified.
#[derive(Parser)]
#[command(name = "vault", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Shows no progress bar; errors are still reported
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Makes a key file that only you can read
    Keygen {
        /// The key file, which must not exist; `-` is standard output, whose privacy is up to you
        file: PathBuf,
    },
    /// Encrypts a file or a pipe
    Seal {
        #[command(flatten)]
        files: Files,
        /// The scheme that seals the data
        #[arg(long, default_value = "ocb3")]
        scheme: Scheme,
        /// Seals in the older format, version 1, with this much plaintext in each segment. Version 1 does not commit
        /// to its key, and a weak random generator exposes its files
        #[arg(long, value_name = "BYTES", value_parser = segment_size)]
        segment_size: Option<SegmentSize>,
    },
    /// Verifies and decrypts a whole sealed file
    Open {
        #[command(flatten)]
        files: Files,
    },
    /// Verifies and decrypts one range of a sealed file
    Read {
        #[command(flatten)]
        files: Files,
        /// Where the range starts in the plaintext, counting from 0
        #[arg(long, value_name = "BYTES", default_value_t = 0)]
        offset: u64,
        /// The most bytes to return [default: all the rest]
        #[arg(long, value_name = "BYTES")]
        length: Option<u64>,
    },
    /// Shows a sealed file's version, scheme and length, with no key and so unverified
    Info {
        /// The file to read; `-` is standard input
        #[arg(default_value = "-")]
        input: PathBuf,
    },
}

#[derive(Args)]
pub struct Files {
    /// A key file from `vault keygen`; `-` is standard input
    #[arg(short, long, value_name = "FILE")]
    pub key: PathBuf,
    /// The file to read; `-` is standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    /// The file to create, which must not exist, or a pipe or device; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
}

fn segment_size(text: &str) -> anyhow::Result<SegmentSize> {
    Ok(SegmentSize::new(text.parse()?)?)
}

impl ValueEnum for Scheme {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(match self {
            Self::Ocb3 => "AES-256 in OCB3, the standard of RFC 7253",
            Self::Opp6 => "OPP with six rounds, for machines without AES instructions",
            Self::Mro6 => "MRO with six rounds, which best survives random numbers that repeat",
        }))
    }
}
