//! What each command does.

use crate::{
    arguments::{Arguments, Command, Destination, Sealed},
    format::{self, Span, Under, error::Error},
    output::Output,
    prepare::{prepare, prepare_inputs},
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
use storage::{Keys, Scheme};

pub fn run(arguments: Arguments) -> Result<()> {
    // Otherwise only a command that creates a file would catch signals, and `docker stop` would not stop the others.
    #[cfg(unix)]
    if crate::signals::is_process_one() {
        crate::new_file::watch_signals()?;
    }
    let progress = if arguments.quiet { Progress::Hidden } else { Progress::Shown };
    match arguments.command {
        Command::Keygen { file } => keygen(&file),
        Command::Seal { key, context, input, to, scheme } => {
            seal(key, &context.text, &input, &to, scheme, progress)
        }
        Command::Open { from, to } => open(&from, &to, progress),
        Command::Read { from, to, offset, length } => read(&from, &to, offset, length, progress),
        Command::Verify { from } => verify(&from, progress),
        Command::Rekey { from, new_key, to, scheme } => rekey(&from, new_key, &to, scheme, progress),
        Command::Info { keys, context, input } => info(&keys, &context.unwrap_or_default(), &input),
        Command::Completions { shell } => completions(shell),
        Command::Man { command } => man(command.as_deref()),
    }
}

fn keygen(file: &Path) -> Result<()> {
    let output = Output::open(file)?;
    output.make_private()?;
    write_text(output, &Keys::generate()?.to_text())
}

fn seal(
    key: PathBuf,
    context: &str,
    input: &Path,
    to: &Destination,
    scheme: Scheme,
    progress: Progress,
) -> Result<()> {
    let (keys, input, output) = prepare(&[key], input, &to.output)?;
    refuse_terminal(&output)?;
    let bar = progress.beside(&output).bar(input.len);
    let input: Box<dyn Read + Send> = match input.len {
        Some(_) => Box::new(Unchanged::new(input.into_file()).map_err(Error::Read)?),
        None => Box::new(input.into_file()),
    };
    let under = Under { keys: &keys[0], context: context.as_bytes() };
    output.write_with(|output| format::seal(under, scheme, bar.wrap_read(input), output))
}

fn open(from: &Sealed, to: &Destination, progress: Progress) -> Result<()> {
    let (keys, input, output) = prepare(&from.keys, &from.input, &to.output)?;
    let bar = progress.beside(&output).bar(input.len);
    output.write_with(|output| {
        format::read_through(from.under(&joined(&keys)), bar.wrap_read(input.into_file()), Span::ALL, output)
    })
}

fn read(from: &Sealed, to: &Destination, offset: u64, length: Option<u64>, progress: Progress) -> Result<()> {
    let (keys, input, output) = prepare(&from.keys, &from.input, &to.output)?;
    let bar = progress.beside(&output).bar(length);
    let span = Span { offset, length: length.unwrap_or(u64::MAX) };
    output.write_with(|output| {
        if input.is_named_file() {
            format::read_at(from.under(&joined(&keys)), input.into_file(), span, bar.wrap_write(output))
        } else {
            format::read_through(from.under(&joined(&keys)), input.into_file(), span, bar.wrap_write(output))
        }
    })
}

fn verify(from: &Sealed, progress: Progress) -> Result<()> {
    let (keys, input) = prepare_inputs(&from.keys, &from.input)?;
    let bar = progress.bar(input.len);
    Ok(format::read_through(
        from.under(&joined(&keys)),
        bar.wrap_read(input.into_file()),
        Span::ALL,
        io::sink(),
    )?)
}

#[derive(Debug, thiserror::Error)]
#[error("give --new-key, or a single --key file that has the new key first and the old ones after it")]
pub struct NoNewKey;

fn rekey(
    from: &Sealed,
    new_key: Option<PathBuf>,
    to: &Destination,
    scheme: Option<Scheme>,
    progress: Progress,
) -> Result<()> {
    ensure!(new_key.is_some() || from.keys.len() == 1, NoNewKey);
    let key_files = [new_key.as_slice(), &from.keys].concat();
    let (keys, input, output) = prepare(&key_files, &from.input, &to.output)?;
    let old_keys = joined(&keys[new_key.as_slice().len()..]);
    // With one key alone, the file would stay under the key that it has, and seem to have moved.
    ensure!(new_key.is_some() || old_keys.count() > 1, NoNewKey);
    refuse_terminal(&output)?;
    let bar = progress.beside(&output).bar(input.len);
    output.write_with(|output| {
        format::rekey(from.under(&old_keys), &keys[0], scheme, bar.wrap_read(input.into_file()), output)
    })
}

fn info(key_files: &[PathBuf], context: &str, input: &Path) -> Result<()> {
    let (keys, input) = prepare_inputs(key_files, input)?;
    let output = Output::standard()?;
    output.refuse_to_overwrite(&input.source.file, "the input")?;
    let keys = (!keys.is_empty()).then(|| joined(&keys));
    let under = keys.as_ref().map(|keys| Under { keys, context: context.as_bytes() });
    write_text(output, format::info(under, &input.source.file, input.len)?.to_string().as_bytes())
}

/// The keys of one or more key files, in order.
fn joined(keys: &[Keys]) -> Keys {
    keys[0].followed_by(&keys[1..])
}

impl Sealed {
    fn under<'a>(&'a self, keys: &'a Keys) -> Under<'a> {
        Under { keys, context: self.context.text.as_bytes() }
    }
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
