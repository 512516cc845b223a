//! What reaches a terminal.

use super::support::{Folder, fails, succeeds};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use std::{
    fs::File,
    io::{Read, Write},
};

/// Whether anything reaches a new terminal while `run` has it.
fn shows_anything(run: impl FnOnce(File)) -> bool {
    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let name = ptsname(&screen, []).unwrap().into_string().unwrap();
    let mut terminal = File::options().write(true).open(name).unwrap();
    run(terminal.try_clone().unwrap());
    // Whatever `vault` drew comes before this mark.
    terminal.write_all(b"$").unwrap();
    let mut first = [0];
    File::from(screen).read_exact(&mut first).unwrap();
    first != *b"$"
}

#[test]
fn the_progress_bar_stays_off_when_quiet_or_writing_to_a_pipe() {
    let folder = Folder::new();
    let shown_by = |arguments| {
        shows_anything(|terminal| {
            drop(succeeds(folder.vault(arguments).env("TERM", "xterm").stderr(terminal)))
        })
    };
    assert!(shown_by("open -k key sealed -o out"));
    assert!(shown_by("verify -k key sealed"));
    assert!(!shown_by("verify -k key sealed --quiet"));
    assert!(!shown_by("open -k key sealed"));
}

#[test]
fn a_sealed_file_is_not_written_to_a_terminal() {
    let folder = Folder::new();
    assert!(!shows_anything(|terminal| fails(folder.vault("seal -k key key").stdout(terminal), "not text")));
}

#[test]
fn a_terminal_may_be_named_as_the_output() {
    let folder = Folder::new();
    let read = "read -k key sealed --length 5 -o /dev/stderr";
    assert!(shows_anything(|terminal| drop(succeeds(folder.vault(read).stderr(terminal)))));
}
