//! The command line.

use crate::format::{header::SegmentSize, scheme::Scheme};
use clap::{Args, Parser, ValueEnum, builder::PossibleValue};
use std::path::PathBuf;

/// Keeps large files encrypted, and reads any range of them back, verified.
#[derive(Parser)]
#[command(name = "vault", version)]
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
        /// The scheme that seals the segments
        #[arg(long, default_value = "ocb3")]
        scheme: Scheme,
        /// The plaintext in each segment, which is the least that `read` must decrypt
        #[arg(long, value_name = "BYTES", default_value = "65536", value_parser = segment_size)]
        segment_size: SegmentSize,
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
        #[arg(long, value_name = "BYTES")]
        offset: u64,
        /// The most bytes to return [default: all the rest]
        #[arg(long, value_name = "BYTES")]
        length: Option<u64>,
    },
}

#[derive(Args)]
pub struct Files {
    /// A key file from `vault keygen`
    #[arg(short, long, value_name = "FILE")]
    pub key: PathBuf,
    /// The file to read; `-` is standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    /// The file to create, which must not exist; `-` is standard output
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
            Self::Mro6 => "MRO with six rounds, which survives a file key that repeats",
        }))
    }
}
