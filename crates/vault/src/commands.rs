//! What each command does.

use crate::{
    arguments::{Arguments, Command, Destination, Sealed},
    format::{self, Span, error::Error, key::Key, scheme::Scheme},
    input::Input,
    key_file,
    output::Output,
    progress::Progress,
    unchanged::Unchanged,
};
use anyhow::{Context, Result, ensure};
use clap::CommandFactory;
use clap_complete::Shell;
use std::{
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

pub fn run(arguments: Arguments) -> Result<()> {
    let progress = if arguments.quiet { Progress::Hidden } else { Progress::Shown };
    match arguments.command {
        Command::Keygen { file } => keygen(&file),
        Command::Seal { key, input, to, scheme } => seal(key, &input, &to, scheme, progress),
        Command::Open { from, to } => open(&from, &to, progress),
        Command::Read { from, to, offset, length } => read(&from, &to, offset, length, progress),
        Command::Verify { from } => verify(&from, progress),
        Command::Rekey { from, new_key, to, scheme } => rekey(from, new_key, &to, scheme, progress),
        Command::Info { input } => info(&input),
        Command::Completions { shell } => completions(shell),
        Command::Man { command } => man(command.as_deref()),
    }
}

fn keygen(file: &Path) -> Result<()> {
    let output = Output::open(file)?;
    output.make_private()?;
    write_text(output, &Key::generate()?.to_text())
}

fn seal(key: PathBuf, input: &Path, to: &Destination, scheme: Scheme, progress: Progress) -> Result<()> {
    let (keys, input, output) = prepare(&[key], input, &to.output)?;
    refuse_terminal(&output)?;
    let bar = progress.beside(&output).bar(input.len);
    let input: Box<dyn Read + Send> = match input.len {
        Some(_) => Box::new(Unchanged::new(input.into_file()).map_err(Error::Read)?),
        None => Box::new(input.into_file()),
    };
    output.write_with(|output| format::seal(&keys[0], scheme, bar.wrap_read(input), output))
}

fn open(from: &Sealed, to: &Destination, progress: Progress) -> Result<()> {
    let (keys, input, output) = prepare(&from.keys, &from.input, &to.output)?;
    let bar = progress.beside(&output).bar(input.len);
    output
        .write_with(|output| format::read_through(&keys, bar.wrap_read(input.into_file()), Span::ALL, output))
}

fn read(from: &Sealed, to: &Destination, offset: u64, length: Option<u64>, progress: Progress) -> Result<()> {
    let (keys, input, output) = prepare(&from.keys, &from.input, &to.output)?;
    let bar = progress.beside(&output).bar(length);
    let span = Span { offset, length: length.unwrap_or(u64::MAX) };
    output.write_with(|output| {
        if input.is_named_file() {
            format::read_at(&keys, input.into_file(), span, bar.wrap_write(output))
        } else {
            format::read_through(&keys, input.into_file(), span, bar.wrap_write(output))
        }
    })
}

fn verify(from: &Sealed, progress: Progress) -> Result<()> {
    look_up(&from.keys, &from.input)?;
    let (keys, input) = open_inputs(&from.keys, &from.input, None)?;
    let bar = progress.bar(input.len);
    Ok(format::read_through(&keys, bar.wrap_read(input.into_file()), Span::ALL, io::sink())?)
}

fn rekey(
    from: Sealed,
    new_key: PathBuf,
    to: &Destination,
    scheme: Option<Scheme>,
    progress: Progress,
) -> Result<()> {
    let (keys, input, output) = prepare(&[vec![new_key], from.keys].concat(), &from.input, &to.output)?;
    let (new_key, old_keys) = keys.split_first().expect("the new key was put first");
    refuse_terminal(&output)?;
    let bar = progress.beside(&output).bar(input.len);
    output.write_with(|output| {
        format::rekey(old_keys, new_key, scheme, bar.wrap_read(input.into_file()), output)
    })
}

fn info(path: &Path) -> Result<()> {
    Input::look_up(path)?;
    let input = Input::open(path)?;
    let output = Output::standard()?;
    output.refuse_to_overwrite(&input.source.file, "the input")?;
    write_text(output, format::info(&input.source.file, input.len)?.to_string().as_bytes())
}

fn completions(shell: Shell) -> Result<()> {
    // `generate` panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "vault", &mut script);
    write_text(Output::standard()?, &script)
}

fn man(command: Option<&str>) -> Result<()> {
    let mut page = Arguments::command().disable_help_subcommand(true);
    page.build();
    if let Some(name) = command {
        page = page.find_subcommand(name).with_context(|| format!("there is no command {name}"))?.clone();
    }
    Output::standard()?.write_with(|output| clap_mangen::Man::new(page).render(output).map_err(Error::Write))
}

fn write_text(output: Output, text: &[u8]) -> Result<()> {
    output.write_with(|output| output.write_all(text).map_err(Error::Write))
}

fn refuse_terminal(output: &Output) -> Result<()> {
    ensure!(!output.is_terminal(), "a sealed file is not text: give --output a file, or redirect it");
    Ok(())
}

/// Makes every check that can be made before the work starts.
fn prepare(keys: &[PathBuf], input: &Path, output: &Path) -> Result<(Vec<Key>, Input, Output)> {
    look_up(keys, input)?;
    // First, as a shell would open it, and while `/dev/fd` holds nothing of ours.
    let output = Output::open(output)?;
    let (keys, input) = open_inputs(keys, input, Some(&output))?;
    Ok((keys, input, output))
}

fn look_up(keys: &[PathBuf], input: &Path) -> Result<()> {
    keys.iter().try_for_each(|key| key_file::look_up(key))?;
    Input::look_up(input)
}

fn open_inputs(keys: &[PathBuf], input: &Path, output: Option<&Output>) -> Result<(Vec<Key>, Input)> {
    let key_files = keys.iter().map(|key| key_file::open(key)).collect::<Result<Vec<_>>>()?;
    let input = Input::open(input)?;
    for (index, key_file) in key_files.iter().enumerate() {
        ensure!(
            !key_file.shares_stream_with(&input.source),
            "the key and the input are one stream: give one of them as a file"
        );
        ensure!(
            !key_files[..index].iter().any(|earlier| key_file.shares_stream_with(earlier)),
            "two keys are one stream: give one of them as a file"
        );
    }
    if let Some(output) = output {
        output.refuse_to_overwrite(&input.source.file, "the input")?;
        key_files
            .iter()
            .try_for_each(|key_file| output.refuse_to_overwrite(&key_file.file, "the key file"))?;
    }
    Ok((key_files.into_iter().map(key_file::read).collect::<Result<_>>()?, input))
}
