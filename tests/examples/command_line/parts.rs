use super::support::{build, fails, succeeds};
use std::{fs, process::Command};
use testkit::reference::pattern;

#[test]
fn seals_in_parts_and_keeps_an_output_that_exists() {
    let program = build("parts");
    for len in [0, 4 << 20, (9 << 20) + 5] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("in"), pattern(len, 0)).unwrap();
        let mut command = Command::new(&program);
        command.current_dir(&folder).args(["in", "out"]);
        let report = String::from_utf8(succeeds(&mut command)).unwrap();
        assert!(report.ends_with(&format!("opened all {len} bytes\n")), "{report}");
        fails(&mut command, "cannot create the output");
    }
}
