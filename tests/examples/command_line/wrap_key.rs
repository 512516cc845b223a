use super::support::{build, succeeds};
use std::process::Command;

#[test]
fn unwraps_under_the_right_label_only() {
    let report = String::from_utf8(succeeds(&mut Command::new(build("wrap_key")))).unwrap();
    assert!(report.contains("\"backups\": the same key") && report.contains("\"mail\": refused"), "{report}");
}
