//! The command line.

use clap::{
    Args, Parser, Subcommand,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};
use clap_complete::Shell;
use std::path::PathBuf;
use storage::Scheme;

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
        /// A key file, whose first key seals; `-` is standard input
        #[arg(short, long, value_name = "FILE")]
        key: PathBuf,
        #[command(flatten)]
        context: Context,
        /// The file to read; `-` is standard input
        #[arg(default_value = "-")]
        input: PathBuf,
        #[command(flatten)]
        to: Destination,
        /// The scheme that seals the data
        #[arg(long, default_value = "ocb3", value_parser = schemes())]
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
        /// The key file to seal with; `-` is standard input [default: the one --key, if it has several keys]
        #[arg(long, value_name = "FILE")]
        new_key: Option<PathBuf>,
        #[command(flatten)]
        to: Destination,
        /// The scheme that seals the data [default: the one that it has]
        #[arg(long, value_parser = schemes())]
        scheme: Option<Scheme>,
    },
    /// Shows a sealed file's version, scheme and length, and with --key its form and the number of its key
    Info {
        /// A key file, to verify the header with; `-` is standard input. Repeat it to try several
        #[arg(short, long = "key", value_name = "FILE")]
        keys: Vec<PathBuf>,
        /// The context that the file was sealed with
        #[arg(long, value_name = "TEXT", requires = "keys")]
        context: Option<String>,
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
    /// A key file, of one key or many; `-` is standard input. Repeat it to try several
    #[arg(short, long = "key", value_name = "FILE", required = true)]
    pub keys: Vec<PathBuf>,
    #[command(flatten)]
    pub context: Context,
    /// The sealed file; `-` is standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
}

#[derive(Args)]
pub struct Context {
    /// Says where the file belongs. It is not stored, and the file opens under no other
    #[arg(long = "context", value_name = "TEXT", default_value = "", hide_default_value = true)]
    pub text: String,
}

#[derive(Args)]
pub struct Destination {
    /// The file to create, which must not exist, or a pipe; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
}

fn schemes() -> impl TypedValueParser<Value = Scheme> {
    let described = [
        (Scheme::Ocb3, "AES-256 in OCB3, the standard of RFC 7253"),
        (Scheme::Opp6, "OPP with six rounds, for machines without AES instructions"),
        (Scheme::Mro6, "MRO with six rounds, which survives random numbers that repeat"),
        (Scheme::Daead, "AES-256 in DAEAD, which survives them too, and is quicker with AES instructions"),
    ];
    let values = described.map(|(scheme, help)| PossibleValue::new(scheme.name()).help(help));
    PossibleValuesParser::new(values).try_map(|name| name.parse())
}
