//! Signals that come while a file is being written.

use super::support::{AT_FIRST, Folder, succeeds};
use libc::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGXFSZ};
use rustix::process::{Pid, Signal, kill_process};
use std::{os::unix::process::ExitStatusExt, process::Child};

fn send(signal: i32, child: &Child) {
    kill_process(Pid::from_child(child), Signal::from_named_raw(signal).unwrap()).unwrap();
}

/// Those that this process does not ignore, since a child inherits that, as under `nohup`.
fn deliverable(folder: &Folder, signals: &[i32]) -> Vec<i32> {
    let kills_a_shell = |signal: &i32| {
        folder.shell(&format!("ulimit -c 0; kill -{signal} $$")).status().unwrap().signal() == Some(*signal)
    };
    let signals = Vec::from_iter(signals.iter().copied().filter(kills_a_shell));
    assert!(!signals.is_empty());
    signals
}

#[test]
fn a_signal_leaves_no_plaintext() {
    let folder = Folder::new();
    for signal in deliverable(&folder, &[SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1]) {
        // With core files allowed, as far as they can be.
        let opener = folder.shell("ulimit -c $(ulimit -Hc); exec vault open -k key -o out");
        let mut opener = folder.half_way(opener, "sealed");
        let _open_input = opener.stdin.take();
        send(signal, &opener);
        assert_eq!(opener.wait().unwrap().signal(), Some(signal));
        assert_eq!(folder.names(), AT_FIRST);
    }
}

/// Where the system hands core files to a program, their absence from the folder shows nothing.
#[cfg(target_os = "linux")]
#[test]
fn core_files_are_forbidden() {
    let folder = Folder::new();
    let opener = folder.shell("ulimit -c $(ulimit -Hc); exec vault open -k key -o out");
    let mut opener = folder.half_way(opener, "sealed");
    let limits = std::fs::read_to_string(format!("/proc/{}/limits", opener.id())).unwrap();
    assert!(opener.wait().unwrap().success());

    let core_file_limits = limits.lines().find_map(|line| line.strip_prefix("Max core file size")).unwrap();
    assert_eq!(core_file_limits.split_whitespace().next(), Some("0"));
}

#[test]
fn an_input_that_ends_with_the_signal_is_not_taken_for_complete() {
    let folder = Folder::new();
    for signal in deliverable(&folder, &[SIGINT, SIGTERM]) {
        let mut sealer = folder.half_way(folder.vault("seal -k key -o out"), "plain");
        send(signal, &sealer);
        assert_eq!(sealer.wait().unwrap().signal(), Some(signal));
        assert_eq!(folder.names(), AT_FIRST);
    }
}

#[test]
fn a_limit_on_file_size_leaves_nothing() {
    let folder = Folder::new();
    let status = folder.shell("ulimit -f 100; exec vault open -k key sealed -o out").output().unwrap().status;
    // The write fails either way, and the signal comes too unless it is ignored.
    assert!(status.signal() == Some(SIGXFSZ) || status.code() == Some(1), "{status}");
    assert_eq!(folder.names(), AT_FIRST);
}

#[test]
fn an_ignored_signal_stays_ignored() {
    for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
        let folder = Folder::new();
        let sealer = folder.shell(&format!("trap '' {signal}; exec vault seal -k key -o out"));
        let mut sealer = folder.half_way(sealer, "plain");
        send(signal, &sealer);
        assert!(sealer.wait().unwrap().success());
        assert!(succeeds(&mut folder.vault("open -k key out")) == folder.read("plain"));
    }
}

/// Linux gives the `/proc` entries of a process that is not dumpable to root, so the program must run as another user.
#[cfg(target_os = "linux")]
#[test]
fn the_process_is_not_dumpable() {
    use std::{
        fs,
        os::unix::{fs::MetadataExt, process::CommandExt},
    };
    const NOBODY: u32 = 65_534;

    let folder = Folder::new();
    succeeds(&mut folder.shell("cp \"$0/vault\" . && chmod -R a+rwX ."));
    let mut opener = folder.shell("exec ./vault open -k key -o out");
    if rustix::process::geteuid().is_root() {
        opener.uid(NOBODY);
    }
    let mut opener = folder.half_way(opener, "sealed");
    let owner = fs::metadata(format!("/proc/{}/status", opener.id())).unwrap().uid();
    assert!(opener.wait().unwrap().success() && folder.read("out") == folder.read("plain"));
    assert_eq!(owner, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_kill_leaves_no_plaintext() {
    let folder = Folder::new();
    let mut opener = folder.half_way(folder.vault("open -k key -o out"), "sealed");
    let _open_input = opener.stdin.take();
    opener.kill().and_then(|()| opener.wait()).unwrap();
    assert_eq!(folder.names(), AT_FIRST);
}

#[cfg(target_os = "linux")]
#[test]
fn process_one_of_a_container_ends_with_the_signals_status() {
    const UNSHARE: &str = "unshare --user --map-root-user --pid --fork";
    let folder = Folder::new();
    if !folder.shell(&format!("{UNSHARE} true")).status().unwrap().success() {
        return eprintln!("skipped: this system gives no new PID namespace");
    }
    for output in ["out", "/dev/null"] {
        let sealer = folder.shell(&format!("exec {UNSHARE} vault seal -k key -o {output}"));
        let mut unshare = folder.half_way(sealer, "plain");
        let _open_input = unshare.stdin.take();
        succeeds(&mut folder.shell(&format!("kill -TERM $(pgrep -P {})", unshare.id())));
        assert_eq!(unshare.wait().unwrap().code(), Some(143));
        assert_eq!(folder.names(), AT_FIRST);
    }
}
