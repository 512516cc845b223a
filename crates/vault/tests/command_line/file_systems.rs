//! File systems that lack a call, or fail in one. A seccomp filter gives `vault` their errors.

use super::support::{AT_FIRST, Folder, fails, succeeds};
use libc::{
    EDQUOT, EINVAL, EIO, ENOENT, ENOSPC, ENOSYS, ENOTTY, EOPNOTSUPP, EPERM, SYS_close, SYS_fsync, SYS_linkat,
    SYS_renameat2,
};
use rustix::process::{Pid, Signal, kill_process};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::{env::consts::ARCH, fs, io, os::unix::process::CommandExt, thread};

const NO_EXCLUSIVE_RENAME: [(i64, i32); 2] = [(SYS_renameat2, EINVAL), (SYS_linkat, EPERM)];

/// With no rules, every such call fails.
fn filter(call: i64, rules: Vec<SeccompRule>, error: i32) -> BpfProgram {
    let failure = SeccompAction::Errno(error as u32);
    let filter =
        SeccompFilter::new([(call, rules)].into(), SeccompAction::Allow, failure, ARCH.try_into().unwrap());
    filter.unwrap().try_into().unwrap()
}

/// Runs `test` on a thread where each of these calls gives its error. Programs that it starts inherit that.
fn with_failing(calls: &[(i64, i32)], test: impl FnOnce() + Send) {
    let filtered_test = || {
        for &(call, error) in calls {
            seccompiler::apply_filter(&filter(call, Vec::new(), error)).unwrap();
        }
        test();
    };
    thread::scope(|scope| scope.spawn(filtered_test).join().unwrap());
}

/// Fails the call on each descriptor in turn. For each run that exits with 1, returns its line and whether `out` stays.
#[allow(unsafe_code)]
fn failures_by_descriptor(arguments: &str, call: i64, error: i32) -> Vec<(String, bool)> {
    let folder = Folder::new();
    let run = |descriptor| {
        let is_this =
            SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, descriptor).unwrap();
        let filter = filter(call, vec![SeccompRule::new(vec![is_this]).unwrap()], error);
        let mut command = folder.vault(arguments);
        // SAFETY: it makes two system calls, and allocates nothing. This process must go on closing its own pipes.
        unsafe {
            command.pre_exec(move || seccompiler::apply_filter(&filter).or(Err(io::Error::last_os_error())))
        };
        let output = command.output().unwrap();
        let is_kept = fs::remove_file(folder.path("out")).is_ok();
        assert_eq!(folder.names(), AT_FIRST);
        (output.status.code() == Some(1)).then(|| (String::from_utf8(output.stderr).unwrap(), is_kept))
    };
    (3..24).filter_map(run).collect()
}

fn assert_kept(calls: &[(i64, i32)]) {
    let folder = Folder::new();
    with_failing(calls, || drop(succeeds(&mut folder.vault("open -k key sealed -o out"))));
    assert!(folder.read("out") == folder.read("plain"));
    assert_eq!(folder.names(), ["key", "out", "plain", "sealed"]);
}

#[test]
fn the_output_is_kept_where_it_cannot_be_synced() {
    for error in [EINVAL, ENOSYS, ENOTTY, EOPNOTSUPP] {
        assert_kept(&[(SYS_fsync, error)]);
    }
}

#[test]
fn a_sync_that_loses_data_is_a_failure() {
    let folder = Folder::new();
    for error in [EIO, ENOSPC] {
        with_failing(&[(SYS_fsync, error)], || {
            fails(&mut folder.vault("open -k key sealed -o out"), "cannot write the output");
        });
        assert_eq!(folder.names(), AT_FIRST);
    }
}

#[test]
fn a_write_that_fails_only_on_closing_is_a_failure() {
    // The loader needs to close the first descriptor, so an output that takes it cannot be tested.
    let failures = failures_by_descriptor("open -k key sealed -o out", SYS_close, EDQUOT);
    assert!(
        matches!(&failures[..], [(line, false)] if line.contains("cannot write the output")),
        "{failures:?}"
    );
    let failures = failures_by_descriptor("info sealed", SYS_close, EDQUOT);
    assert!(matches!(&failures[..], [(line, _)] if line.contains("cannot write the output")), "{failures:?}");
}

#[test]
fn a_name_that_is_not_stored_is_a_failure_that_keeps_the_file() {
    for error in [EIO, ENOSPC, EDQUOT] {
        let failures = failures_by_descriptor("open -k key sealed -o out", SYS_fsync, error);
        assert!(
            matches!(&failures[..], [(directory, true), (file, true), (_, false)]
                if directory == file && file.contains("out is complete, but")),
            "{failures:?}"
        );
    }
}

#[test]
fn the_output_is_kept_where_there_is_no_exclusive_rename() {
    assert_kept(&NO_EXCLUSIVE_RENAME);
    assert_kept(&[(SYS_renameat2, EOPNOTSUPP), (SYS_linkat, EPERM)]);
}

#[test]
fn no_file_is_replaced_where_there_is_no_exclusive_rename() {
    let folder = Folder::new();
    with_failing(&NO_EXCLUSIVE_RENAME, || {
        let mut sealer = folder.half_way(folder.vault("seal -k key -o out"), "plain");
        folder.write("out", b"precious");
        assert_eq!(sealer.wait().unwrap().code(), Some(1));
    });
    assert_eq!(folder.read("out"), b"precious");
    assert_eq!(folder.names(), ["key", "out", "plain", "sealed"]);
}

#[test]
fn the_output_is_kept_where_an_unnamed_file_cannot_be_named() {
    assert_kept(&[(SYS_linkat, ENOENT)]);
}

#[test]
fn a_hidden_file_serves_where_there_are_no_unnamed_ones() {
    #[cfg(target_arch = "x86_64")]
    const OPENS: &[(i64, u8)] = &[(libc::SYS_open, 1), (libc::SYS_openat, 2)];
    #[cfg(target_arch = "aarch64")]
    const OPENS: &[(i64, u8)] = &[(libc::SYS_openat, 2)];

    let folder = Folder::new();
    with_failing(&[], || {
        for &(call, flags_argument) in OPENS {
            let unnamed = libc::O_TMPFILE as u64;
            let is_unnamed = SeccompCmpOp::MaskedEq(unnamed);
            let condition =
                SeccompCondition::new(flags_argument, SeccompCmpArgLen::Dword, is_unnamed, unnamed);
            let rule = SeccompRule::new(vec![condition.unwrap()]).unwrap();
            seccompiler::apply_filter(&filter(call, vec![rule], EOPNOTSUPP)).unwrap();
        }
        fails(&mut folder.shell("head -c 1000000 sealed | vault open -k key -o out"), "truncated");
        assert_eq!(folder.names(), AT_FIRST);

        let mut opener = folder.half_way(folder.vault("open -k key -o out"), "sealed");
        assert!(folder.names()[0].starts_with(".vault-"));
        let _open_input = opener.stdin.take();
        kill_process(Pid::from_child(&opener), Signal::TERM).unwrap();
        opener.wait().unwrap();
        assert_eq!(folder.names(), AT_FIRST);

        succeeds(&mut folder.vault("open -k key sealed -o out"));
    });
    assert!(folder.read("out") == folder.read("plain"));
}

#[test]
fn a_full_disk_is_a_failure() {
    fails(&mut Folder::new().vault("seal -k key key -o /dev/full"), "No space left");
}
