//! A folder to run `vault` in, and judging how it ended.

pub use super::endings::{fails, succeeds};
use std::{
    fs,
    io::Write,
    path::PathBuf,
    process::{Child, Command, Stdio},
};
use tempfile::TempDir;

const VAULT: &str = env!("CARGO_BIN_EXE_vault");

/// What a [`Folder`] starts with.
pub const AT_FIRST: [&str; 3] = ["key", "plain", "sealed"];

/// A temporary directory with a key, a file, and that file sealed.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        // More than a pipe holds.
        folder.write("plain", &(0..2_000_000).map(|i| (i % 251) as u8).collect::<Vec<_>>());
        succeeds(&mut folder.vault("keygen key"));
        succeeds(&mut folder.vault("seal --key key plain --output sealed"));
        folder
    }

    pub fn vault(&self, arguments: &str) -> Command {
        let mut command = Command::new(VAULT);
        command.current_dir(&self.0).args(arguments.split(' '));
        command
    }

    /// A line for `sh`, in which `vault` is the program.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Command {
        let programs = std::path::Path::new(VAULT).parent().unwrap();
        let mut command = Command::new("sh");
        command.current_dir(&self.0).arg("-c").arg(format!("PATH=$0:$PATH; {line}")).arg(programs);
        command
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: &[u8]) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Starts a command that writes a file, and returns once it has taken more of `input` than any buffer holds.
    pub fn half_way(&self, mut command: Command, input: &str) -> Child {
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(&self.read(input)).unwrap();
        child
    }
}
