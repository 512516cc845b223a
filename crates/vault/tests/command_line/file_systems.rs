//! File systems that lack a call, or fail in one. A seccomp filter gives `vault` their errors.

use super::support::{AT_FIRST, Folder, fails, succeeds};
use libc::{EINVAL, EIO, ENOSPC, ENOSYS, ENOTTY, EOPNOTSUPP, EPERM, SYS_fsync, SYS_linkat, SYS_renameat2};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use std::{env::consts::ARCH, thread};

const NO_EXCLUSIVE_RENAME: [(i64, i32); 2] = [(SYS_renameat2, EINVAL), (SYS_linkat, EPERM)];

/// Runs `test` on a thread where each of these calls gives its error. Programs that it starts inherit that.
fn with_failing(calls: &[(i64, i32)], test: impl FnOnce() + Send) {
    let filtered_test = || {
        for &(call, error) in calls {
            let failure = SeccompAction::Errno(error as u32);
            let rules = [(call, Vec::new())].into();
            let filter = SeccompFilter::new(rules, SeccompAction::Allow, failure, ARCH.try_into().unwrap());
            seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        }
        test();
    };
    thread::scope(|scope| scope.spawn(filtered_test).join().unwrap());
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
fn the_output_is_kept_where_there_is_no_exclusive_rename() {
    assert_kept(&NO_EXCLUSIVE_RENAME);
    assert_kept(&[(SYS_renameat2, EOPNOTSUPP)]);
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
fn a_full_disk_is_a_failure() {
    fails(&mut Folder::new().vault("seal -k key key -o /dev/full"), "No space left");
}
