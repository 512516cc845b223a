//! The command line.

use crate::format::scheme::Scheme;
use clap::{Args, Parser, Subcommand, ValueEnum, builder::PossibleValue};
use clap_complete::Shell;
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
        /// The key file, which must not exist; `-` is standard output
        file: PathBuf,
    },
    /// Encrypts a file or a pipe
    Seal {
        /// A key file from `vault keygen`; `-` is standard input
        #[arg(short, long, value_name = "FILE")]
        key: PathBuf,
        /// The file to read; `-` is standard input
        #[arg(default_value = "-")]
        input: PathBuf,
        #[command(flatten)]
        to: Destination,
        /// The scheme that seals the data
        #[arg(long, default_value = "ocb3")]
        scheme: Scheme,
    },
    /// Verifies and decrypts a whole sealed file
    Open {
        #[command(flatten)]
        from: Sealed,
        #[command(flatten)]
        to: Destination,
    },
    /// Verifies and decrypts one range of a sealed file
    Read {
        #[command(flatten)]
        from: Sealed,
        #[command(flatten)]
        to: Destination,
        /// Where the range starts in the plaintext, counting from 0
        #[arg(long, value_name = "BYTES", default_value_t = 0)]
        offset: u64,
        /// The most bytes to return [default: all the rest]
        #[arg(long, value_name = "BYTES")]
        length: Option<u64>,
    },
    /// Checks a whole sealed file, writes nothing, and exits with 0 only if it is intact
    Verify {
        #[command(flatten)]
        from: Sealed,
    },
    /// Seals a sealed file again under a new key, in the current format; it leaves all or nothing
    Rekey {
        #[command(flatten)]
        from: Sealed,
        /// The key file to seal with; `-` is standard input
        #[arg(long, value_name = "FILE")]
        new_key: PathBuf,
        #[command(flatten)]
        to: Destination,
        /// The scheme that seals the data [default: the one that it has]
        #[arg(long)]
        scheme: Option<Scheme>,
    },
    /// Shows a sealed file's version, scheme and length, with no key and so unverified
    Info {
        /// The file to read; `-` is standard input
        #[arg(default_value = "-")]
        input: PathBuf,
    },
    /// Prints a shell's completions for vault
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Prints the man page of vault, or of one command
    Man {
        /// The command
        command: Option<String>,
    },
}

#[derive(Args)]
pub struct Sealed {
    /// A key file from `vault keygen`; `-` is standard input. Repeat it to try several
    #[arg(short, long = "key", value_name = "FILE", required = true)]
    pub keys: Vec<PathBuf>,
    /// The sealed file; `-` is standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
}

#[derive(Args)]
pub struct Destination {
    /// The file to create, which must not exist, or a pipe; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
}

impl ValueEnum for Scheme {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(match self {
            Self::Ocb3 => "AES-256 in OCB3, the standard of RFC 7253",
            Self::Opp6 => "OPP with six rounds, for machines without AES instructions",
            Self::Mro6 => "MRO with six rounds, which survives random numbers that repeat",
            Self::Daead => "AES-256 in DAEAD, which survives them too, and is quicker with AES instructions",
        }))
    }
}
