//! Seals and opens a file with every scheme: `cargo run --release --example roundtrip -- FILE`.

use anyhow::{Context, Result, ensure};
use clap::Parser;
use masked_aead::{
    aead::{AeadInOut, Generate, Key, KeyInit, Nonce},
    dae, gocb, lae_spring, opp_mro, pae, pomd,
};
use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    time::{Duration, Instant},
};

/// A small file is sealed and opened again and again for this long, since one pass is too short to time.
const SHORTEST_TIMING: Duration = Duration::from_millis(20);

/// Seals a file in memory with every scheme, opens it again, and checks that a flipped bit is refused.
#[derive(Parser)]
#[command(name = "roundtrip")]
struct Arguments {
    /// Any file that fits in memory twice. It is only read.
    file: PathBuf,
}

/// The mean time of one pass.
struct Times {
    seal: Duration,
    open: Duration,
}

/// `buffer` is working space of `file`'s length.
fn roundtrip<A: KeyInit + AeadInOut>(file: &[u8], buffer: &mut [u8]) -> Result<Times> {
    let (cipher, nonce) = (A::new(&Key::<A>::try_generate()?), Nonce::<A>::try_generate()?);
    buffer.copy_from_slice(file);

    // Every pass seals the same message, so the nonce may stay.
    let (mut seal, mut open, mut passes) = (Duration::ZERO, Duration::ZERO, 0);
    while seal + open < SHORTEST_TIMING {
        let start = Instant::now();
        let mut tag = cipher.encrypt_inout_detached(&nonce, &[], buffer.into())?;
        seal += start.elapsed();

        if passes == 0 {
            flip_a_bit(buffer, &mut tag);
            let verdict = cipher.decrypt_inout_detached(&nonce, &[], buffer.into(), &tag);
            ensure!(verdict.is_err(), "a flipped bit was accepted");
            // A refusal leaves the ciphertext in the buffer, so flipping the bit back repairs it.
            flip_a_bit(buffer, &mut tag);
        }

        let start = Instant::now();
        cipher.decrypt_inout_detached(&nonce, &[], buffer.into(), &tag).context("opening failed")?;
        open += start.elapsed();
        passes += 1;
    }
    ensure!(buffer == file, "opening gave other bytes");
    Ok(Times { seal: seal / passes, open: open / passes })
}

/// An empty file has only its tag to alter.
fn flip_a_bit(ciphertext: &mut [u8], tag: &mut [u8]) {
    *ciphertext.get_mut(ciphertext.len() / 2).unwrap_or(&mut tag[0]) ^= 1;
}

struct Scheme {
    name: &'static str,
    backend: fn() -> &'static str,
    roundtrip: fn(&[u8], &mut [u8]) -> Result<Times>,
}

macro_rules! schemes {
    ($($family:ident::$backend:ident: $($name:ident)+;)+) => {
        &[$($(Scheme {
            name: stringify!($name),
            backend: $family::$backend,
            roundtrip: roundtrip::<$family::$name>,
        },)+)+]
    };
}

const SCHEMES: &[Scheme] = schemes! {
    opp_mro::backend: Opp4 Opp6 Mro4 Mro6 Mrs4 Mrs6 Mrso4 Mrso6;
    gocb::backend: Aes128Ocb3 Aes128Gocb1 Aes128Gocb2;
    pae::backend: Aes128Paead1 Aes128Paead2;
    dae::backend: Aes128Dae Aes128Daead;
    pomd::backend: PomdSha256;
    pomd::backend_sha512: PomdSha512;
    lae_spring::backend: Lae1 Lae2 Lae3;
};

fn speed(len: usize, time: Duration) -> String {
    if len == 0 { "-".into() } else { format!("{:.1}", len as f64 / time.as_secs_f64() / 1e6) }
}

fn run(path: &Path) -> Result<()> {
    let file = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(file.len()).context("the file does not fit in memory twice")?;
    buffer.resize(file.len(), 0);

    let mut out = io::stdout();
    writeln!(out, "{}: {} bytes\n", path.display(), file.len())?;
    writeln!(out, "scheme        back end       seal MB/s  open MB/s  opened     flipped bit")?;
    for Scheme { name, backend, roundtrip } in SCHEMES {
        let times = roundtrip(&file, &mut buffer).context(name)?;
        let (seal, open) = (speed(file.len(), times.seal), speed(file.len(), times.open));
        writeln!(out, "{name:<13} {:<13} {seal:>10} {open:>10}  identical  refused", backend())?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run(&Arguments::parse().file) else { return ExitCode::SUCCESS };
    if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        eprintln!("roundtrip: {error:#}");
    }
    ExitCode::FAILURE
}
