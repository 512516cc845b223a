//! Files that change while they are being sealed.

use super::support::{Folder, fails, succeeds};
use std::{
    fs::File,
    io::{Read, Write},
    process::{Output, Stdio},
    time::SystemTime,
};

const VERSIONS: [&str; 2] = ["", " --segment-size 1024"];

/// Seals `plain` as `sealed`, and makes `change` to it meanwhile. Returns the exit status and standard error.
fn seal_during(folder: &Folder, version: &str, change: impl FnOnce(&mut File)) -> (Option<i32>, String) {
    let mut sealer = folder.vault(&format!("seal -k key plain{version}"));
    let mut sealer = sealer.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It has started, and the full pipe stops it long before the end.
    let mut first = [0];
    sealer.stdout.as_mut().unwrap().read_exact(&mut first).unwrap();
    change(&mut File::options().append(true).open(folder.path("plain")).unwrap());

    let Output { status, stdout, stderr } = sealer.wait_with_output().unwrap();
    folder.write("sealed", &[&first[..], &stdout].concat());
    (status.code(), String::from_utf8(stderr).unwrap())
}

#[test]
fn a_file_that_shrinks_is_not_sealed_as_a_short_one() {
    for version in VERSIONS {
        let folder = Folder::new();
        let (status, message) = seal_during(&folder, version, |plain| {
            // A coarse clock would hide the change too.
            let modified = plain.metadata().unwrap().modified().unwrap();
            plain.set_len(1_000_000).unwrap();
            plain.set_modified(modified).unwrap();
        });
        assert_eq!(status, Some(1));
        assert!(message.contains("the file shrank"), "{message}");
        fails(&mut folder.vault("open -k key sealed"), "truncated");
    }
}

#[test]
fn a_file_that_grows_or_is_touched_is_sealed_whole() {
    let grow = |plain: &mut File| plain.write_all(b"more").unwrap();
    let touch = |plain: &mut File| plain.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    for version in VERSIONS {
        for change in [grow, touch] {
            let folder = Folder::new();
            assert_eq!(seal_during(&folder, version, change), (Some(0), String::new()));
            assert!(succeeds(&mut folder.vault("open -k key sealed")) == folder.read("plain"));
        }
    }
}
