use super::support::{build, succeeds};
use std::process::Command;

#[test]
fn drops_the_replayed_the_forged_and_the_short() {
    let report = String::from_utf8(succeeds(&mut Command::new(build("packets")))).unwrap();
    assert_eq!(report, "the server took 4 of 7 datagrams\nthe client read: thank you\n");
}
