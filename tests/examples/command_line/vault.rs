use super::support::{build, fails, succeeds};
use std::{
    fs,
    io::Write,
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::LazyLock,
};
use tempfile::TempDir;

static VAULT: LazyLock<PathBuf> = LazyLock::new(|| build("vault"));

const HEADER: usize = 66;
const STRIDE: usize = 8 + 65536 + 16;

/// A directory that starts with the files `key`, `plain` and `sealed`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        // More than a pipe holds.
        folder.write("plain", &(0..2_000_000).map(|i| (i % 251) as u8).collect::<Vec<_>>());
        succeeds(&mut folder.vault("keygen key"));
        succeeds(&mut folder.vault("seal --key key plain --output sealed"));
        folder
    }

    fn vault(&self, arguments: &str) -> Command {
        let mut command = Command::new(&*VAULT);
        command.current_dir(&self.0).args(arguments.split(' '));
        command
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, contents: &[u8]) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A `seal` to the file `out`, which has begun to write and waits for more input.
    fn half_way_through_sealing(&self) -> Child {
        let mut child =
            self.vault("seal -k key -o out").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(&self.read("plain")).unwrap();
        assert!(self.names()[0].starts_with(".vault-"));
        child
    }
}

#[test]
fn files_open_whole_and_by_range() {
    let folder = Folder::new();
    let plain = folder.read("plain");
    succeeds(&mut folder.vault("open -k key sealed -o opened"));
    assert!(folder.read("opened") == plain);
    assert!(
        succeeds(&mut folder.vault("read -k key sealed --offset 65000 --length 1000")) == plain[65000..66000]
    );
    assert!(succeeds(&mut folder.vault("read -k key sealed --offset 1999990")) == plain[1_999_990..]);
    assert!(succeeds(&mut folder.vault("read -k key sealed --offset 2000000 --length 1")).is_empty());
    fails(&mut folder.vault("read -k key sealed --offset 2000001"), "2000000 bytes long");
}

#[test]
fn every_scheme_works_through_pipes() {
    let folder = Folder::new();
    for (scheme, reader, skipped) in
        [("ocb3", "open", 0), ("opp6", "open -", 0), ("mro6", "read --offset 5000", 5000)]
    {
        let mut sealer = folder.vault(&format!("seal -k key --scheme {scheme} --segment-size 1024"));
        let plain = fs::File::open(folder.0.path().join("plain")).unwrap();
        let mut sealer = sealer.stdin(plain).stdout(Stdio::piped()).spawn().unwrap();
        let opened = succeeds(folder.vault(&format!("{reader} -k key")).stdin(sealer.stdout.take().unwrap()));
        assert!(sealer.wait().unwrap().success() && opened == folder.read("plain")[skipped..]);
    }
}

#[test]
fn damage_is_named_and_leaves_no_output() {
    let folder = Folder::new();
    let sealed = folder.read("sealed");
    let changed = |change: fn(&mut Vec<u8>)| {
        let mut file = sealed.clone();
        change(&mut file);
        file
    };
    for (cause, file) in [
        ("truncated", changed(|file| file.truncate(HEADER + 2 * STRIDE))),
        ("extended", changed(|file| file.push(0))),
        ("reordered", changed(|file| file[HEADER + STRIDE..][..2 * STRIDE].rotate_left(STRIDE))),
        ("segment 2 is altered", changed(|file| file[HEADER + 2 * STRIDE + 100] ^= 1)),
        ("header is damaged", changed(|file| file[20] ^= 1)),
        ("segment size of 4294967295", changed(|file| file[10..14].fill(0xff))),
        ("version 2", changed(|file| file[8] = 2)),
        ("not a vault file", folder.read("plain")),
    ] {
        folder.write("sealed", &file);
        fails(&mut folder.vault("open -k key sealed -o out"), cause);
        fails(&mut folder.vault("read -k key sealed --offset 1 -o out"), cause);
        assert_eq!(folder.names(), ["key", "plain", "sealed"]);
    }
}

#[test]
fn wrong_keys_and_paths_are_named() {
    let folder = Folder::new();
    succeeds(&mut folder.vault("keygen other"));
    fails(&mut folder.vault("open -k other sealed -o out"), "wrong key");
    fails(&mut folder.vault("open -k sealed key -o out"), "sealed is not a key");
    fails(&mut folder.vault("open -k missing sealed -o out"), "cannot read the key file missing");
    fails(&mut folder.vault("seal -k key missing -o out"), "cannot read missing");
    fails(&mut folder.vault("seal -k key . -o out"), "cannot read .");
    fails(&mut folder.vault("seal -k key plain -o missing/out"), "cannot create missing/out");
    assert_eq!(folder.names(), ["key", "other", "plain", "sealed"]);
}

#[test]
fn bad_arguments_are_usage_errors() {
    let folder = Folder::new();
    for arguments in
        ["seal plain", "seal -k key --scheme rot13", "seal -k key --segment-size 0", "read -k key"]
    {
        assert_eq!(folder.vault(arguments).output().unwrap().status.code(), Some(2), "{arguments}");
    }
}

#[test]
fn nothing_is_overwritten() {
    let folder = Folder::new();
    let key = folder.read("key");
    for arguments in
        ["keygen", "seal -k key plain -o", "open -k key sealed -o", "read -k key sealed --offset 0 -o"]
    {
        fails(folder.vault(arguments).arg("key"), "key already exists");
        assert_eq!(folder.read("key"), key);
    }
}

#[test]
fn a_file_that_appears_meanwhile_is_not_overwritten() {
    let folder = Folder::new();
    let sealer = folder.half_way_through_sealing();
    folder.write("out", b"precious");
    assert_eq!(sealer.wait_with_output().unwrap().status.code(), Some(1));
    assert_eq!(folder.read("out"), b"precious");
    assert_eq!(folder.names(), ["key", "out", "plain", "sealed"]);
}

#[test]
fn a_broken_pipe_ends_quietly() {
    let folder = Folder::new();
    let mut opener =
        folder.vault("open -k key sealed").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(opener.stdout.take());
    let output = opener.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(141), vec![]));
}

#[cfg(unix)]
#[test]
fn key_files_are_private() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    assert_eq!(fs::metadata(folder.0.path().join("key")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_file_even_if_the_input_ends_with_it() {
    use std::os::unix::process::ExitStatusExt;
    let folder = Folder::new();
    for (signal, input_ends) in [(2, false), (2, true), (15, false)] {
        let mut sealer = folder.half_way_through_sealing();
        let _open_input = sealer.stdin.take_if(|_| !input_ends);
        succeeds(Command::new("sh").args(["-c", &format!("kill -{signal} {}", sealer.id())]));
        assert_eq!(sealer.wait().unwrap().signal(), Some(signal));
        assert_eq!(folder.names(), ["key", "plain", "sealed"]);
    }
}
