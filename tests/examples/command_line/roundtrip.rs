use super::support::{build, fails, succeeds};
use std::{fs, process::Command};

#[test]
fn reports_every_scheme_for_empty_and_other_files() {
    let (program, directory) = (build("roundtrip"), tempfile::tempdir().unwrap());
    let file = directory.path().join("file");
    for len in [0, 5000] {
        fs::write(&file, vec![7; len]).unwrap();
        let report = String::from_utf8(succeeds(Command::new(&program).arg(&file))).unwrap();
        assert_eq!(report.matches("identical  refused").count(), 20, "{report}");
    }
}

#[test]
fn a_missing_or_unreadable_file_gets_one_line() {
    let (program, directory) = (build("roundtrip"), tempfile::tempdir().unwrap());
    fails(Command::new(&program).arg(directory.path().join("missing")), "cannot read");
    fails(Command::new(&program).arg(directory.path()), "cannot read");
}
