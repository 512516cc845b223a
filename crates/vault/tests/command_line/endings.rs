//! Judging how a program ended. The tests of the examples use this too.

use std::process::{Command, Output};

/// Returns standard output, having asserted success and a silent standard error.
#[track_caller]
pub fn succeeds(command: &mut Command) -> Vec<u8> {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success() && stderr.is_empty(), "{status}: {}", String::from_utf8_lossy(&stderr));
    stdout
}

/// Asserts exit status 1, and one line that names `cause`.
#[track_caller]
pub fn fails(command: &mut Command, cause: &str) {
    let Output { status, stderr, .. } = command.env_remove("RUST_BACKTRACE").output().unwrap();
    let message = String::from_utf8(stderr).unwrap();
    assert!(message.contains(cause) && message.lines().count() == 1, "not {cause:?}: {message}");
    assert_eq!(status.code(), Some(1));
}
