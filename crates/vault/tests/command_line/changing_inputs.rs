//! Files that change while they are being sealed.

use super::support::{Folder, fails, succeeds};
use std::{
    fs::File,
    io::{Read, Seek, SeekFrom, Write},
    process::{Output, Stdio},
    time::SystemTime,
};

/// Seals `plain` as `sealed`, and makes `change` to it meanwhile. Returns the exit status and standard error.
fn seal_during(folder: &Folder, change: impl FnOnce(&mut File)) -> (Option<i32>, String) {
    let mut sealer = folder.vault("seal -k key plain");
    let mut sealer = sealer.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It has sealed a chunk, and the full pipe stops it long before the end.
    let mut first = [0; 1000];
    sealer.stdout.as_mut().unwrap().read_exact(&mut first).unwrap();
    change(&mut File::options().write(true).open(folder.path("plain")).unwrap());

    let Output { status, stdout, stderr } = sealer.wait_with_output().unwrap();
    folder.write("sealed", &[&first[..], &stdout].concat());
    (status.code(), String::from_utf8(stderr).unwrap())
}

#[test]
fn a_file_that_is_cut_or_rewritten_is_not_sealed() {
    let cut = |plain: &mut File| plain.set_len(1_000_000).unwrap();
    let replace = |plain: &mut File| plain.write_all(&[7; 2_000_000]).unwrap();
    let replace_with_more = |plain: &mut File| plain.write_all(&[7; 3_000_000]).unwrap();
    let edit = |plain: &mut File| plain.write_all(b"!").unwrap();
    for (cause, change) in [
        ("the file shrank", cut as fn(&mut File)),
        ("the file was rewritten", replace),
        ("the file was rewritten", replace_with_more),
        ("the file was rewritten", edit),
    ] {
        let folder = Folder::new();
        let (status, message) = seal_during(&folder, |plain| {
            // As `cp -p` does.
            let modified = plain.metadata().unwrap().modified().unwrap();
            change(plain);
            plain.set_modified(modified).unwrap();
        });
        assert!(status == Some(1) && message.contains(cause), "{status:?}: {message}");
        fails(&mut folder.vault("open -k key sealed"), "truncated");
    }
}

#[test]
fn a_file_that_grows_or_is_touched_is_sealed_whole() {
    let grow =
        |plain: &mut File| plain.seek(SeekFrom::End(0)).and_then(|_| plain.write_all(b"more")).unwrap();
    let touch = |plain: &mut File| plain.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    for change in [grow, touch] {
        let folder = Folder::new();
        assert_eq!(seal_during(&folder, change), (Some(0), String::new()));
        assert!(succeeds(&mut folder.vault("open -k key sealed")) == folder.read("plain"));
    }
}
