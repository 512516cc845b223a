//! Seals one file in parts, from separate processes, of which one is killed and run again. An ordinary reader then opens
//! the result: `cargo run --release --example parts -- INPUT OUTPUT`.
//!
//! The key is made for this run and then forgotten, so OUTPUT is only something to look at.

use anyhow::{Result, anyhow, ensure};
use clap::Parser;
use masked_aead::chunked::{CHUNK_LEN, ChunkedAes256Daead as Cipher, Generate, HEADER_LEN, KeyInit};
use std::{
    env,
    fs::File,
    io::{self, BufRead, Read, Seek, SeekFrom, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
};
use zeroize::Zeroizing;

const CONTEXT: &[u8] = b"the parts example";
const WORKERS: u64 = 4;
/// S3 refuses a part of under 5 MiB, unless it is the last.
const PART_LEN: u64 = 320 * CHUNK_LEN as u64;

type Key = Zeroizing<[u8; 32]>;

#[derive(Parser)]
struct Job {
    input: PathBuf,
    /// It must not exist
    output: PathBuf,
    /// Be this worker. The key and the header come on standard input
    #[arg(long, hide = true)]
    worker: Option<u64>,
}

fn main() -> Result<()> {
    let job = Job::parse();
    match job.worker {
        Some(worker) => work(&job, worker),
        None => coordinate(&job),
    }
}

fn coordinate(job: &Job) -> Result<()> {
    let input = File::open(&job.input).map_err(|error| anyhow!("cannot read the input: {error}"))?;
    let key = Key::new(Generate::try_generate()?);
    let cipher = Cipher::new((&*key).into());
    let header = cipher.begin_parts(CONTEXT)?;
    File::create_new(&job.output).map_err(|error| anyhow!("cannot create the output: {error}"))?;

    let start = |worker: u64| -> Result<Child> {
        let mut command = Command::new(env::current_exe()?);
        command.arg(format!("--worker={worker}")).arg("--").args([&job.input, &job.output]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut pipe = child.stdin.take().expect("it is piped");
        pipe.write_all(&*key)?;
        pipe.write_all(&header)?;
        Ok(child)
    };
    let mut workers = (0..WORKERS).map(start).collect::<Result<Vec<_>>>()?;

    workers[0].stdout.as_mut().expect("it is piped").read_exact(&mut [0])?;
    workers[0].kill()?;
    println!("worker 0 was stopped after its first part ({}), and runs again", workers[0].wait()?);
    workers[0] = start(0)?;
    for worker in workers {
        ensure!(worker.wait_with_output()?.status.success(), "a worker failed");
    }

    let len = compare(cipher.reader(CONTEXT, File::open(&job.output)?)?, input)?;
    println!("an ordinary reader opened all {len} bytes");
    Ok(())
}

/// Seals every fourth part, each to its place in the output.
fn work(job: &Job, worker: u64) -> Result<()> {
    let (mut key, mut header) = (Key::default(), [0; HEADER_LEN]);
    io::stdin().read_exact(&mut *key)?;
    io::stdin().read_exact(&mut header)?;
    let sealer = Cipher::new((&*key).into()).part_sealer(CONTEXT, &header)?;

    let mut input = File::open(&job.input)?;
    let mut output = File::options().write(true).open(&job.output)?;
    let len = input.metadata()?.len();
    for offset in (worker * PART_LEN..=len).step_by((WORKERS * PART_LEN) as usize) {
        let mut part = vec![0; PART_LEN.min(len - offset) as usize];
        input.seek(SeekFrom::Start(offset))?;
        input.read_exact(&mut part)?;
        let is_last = (part.len() as u64) < PART_LEN;
        let sealed =
            if is_last { sealer.seal_last_part(offset, &part) } else { sealer.seal_part(offset, &part) }?;

        // The header is too short to be a part of an upload, so it joins the first.
        let (place, body) = match offset {
            0 => (0, [&header[..], &sealed].concat()),
            _ => (Cipher::sealed_range(offset..len)?.start, sealed),
        };
        output.seek(SeekFrom::Start(place))?;
        output.write_all(&body)?;
        println!("sealed the part at {offset}");
    }
    Ok(output.sync_all()?)
}

/// The length of both, if they are equal.
fn compare(mut opened: impl BufRead, mut original: impl Read) -> Result<usize> {
    let mut len = 0;
    let mut expected = [0; CHUNK_LEN];
    while let chunk @ [_, ..] = opened.fill_buf()? {
        let expected = &mut expected[..chunk.len()];
        original.read_exact(expected)?;
        ensure!(chunk == expected, "other bytes came back");
        opened.consume(expected.len());
        len += expected.len();
    }
    ensure!(original.read(&mut expected)? == 0, "too few bytes came back");
    Ok(len)
}
