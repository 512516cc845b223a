//! The commands and their options.

use super::support::{AT_FIRST, Folder, fails, succeeds};
use std::{fs, io::Write, process::Stdio};

const HEADER: usize = 66;
const V1_STRIDE: usize = 8 + 1024 + 16;
const V2_STRIDE: usize = 16384 + 16;

#[test]
fn files_open_whole_and_by_range() {
    let folder = Folder::new();
    let plain = folder.read("plain");
    succeeds(&mut folder.vault("open -k key sealed -o opened"));
    assert!(folder.read("opened") == plain);
    assert!(
        succeeds(&mut folder.vault("read -k key sealed --offset 65000 --length 1000")) == plain[65000..66000]
    );
    assert!(succeeds(&mut folder.vault("read -k key sealed --length 5")) == plain[..5]);
    assert!(succeeds(&mut folder.vault("read -k key sealed --offset 1999990")) == plain[1_999_990..]);
    assert!(succeeds(&mut folder.vault("read -k key sealed --offset 2000000 --length 1")).is_empty());
    fails(&mut folder.vault("read -k key sealed --offset 2000001"), "2000000 bytes long");
}

#[test]
fn every_scheme_works_through_pipes() {
    let folder = Folder::new();
    for (scheme, reader, skipped) in
        [("ocb3", "open", 0), ("opp6", "open -", 0), ("mro6", "read --offset 5000", 5000)]
    {
        let mut sealer = folder.vault(&format!("seal -k key --scheme {scheme}"));
        let plain = fs::File::open(folder.path("plain")).unwrap();
        let mut sealer = sealer.stdin(plain).stdout(Stdio::piped()).spawn().unwrap();
        let opened = succeeds(folder.vault(&format!("{reader} -k key")).stdin(sealer.stdout.take().unwrap()));
        assert!(sealer.wait().unwrap().success() && opened == folder.read("plain")[skipped..]);
    }
}

#[test]
fn rekey_migrates_version_1() {
    let folder = Folder::new();
    folder.write("old-key", include_bytes!("../sealed/test.key"));
    folder.write("old", include_bytes!("../sealed/v1-mro6.vault"));
    succeeds(&mut folder.vault("rekey -k old-key --new-key key old -o new"));
    assert!(folder.read("new").starts_with(b"MAEVAULT\x02\x03"));
    assert_eq!(
        succeeds(&mut folder.vault("open -k key new")),
        Vec::from_iter((0..2500).map(|i| (i % 251) as u8))
    );
}

#[test]
fn verify_writes_nothing() {
    let folder = Folder::new();
    assert!(succeeds(&mut folder.vault("verify -k key sealed")).is_empty());
    assert_eq!(folder.names(), AT_FIRST);
}

#[test]
fn completions_and_man_pages_know_the_options() {
    let folder = Folder::new();
    for (arguments, expected) in [
        ("completions bash", "--new-key"),
        ("completions zsh", "--new-key"),
        ("completions fish", "new-key"),
        ("man", r"vault\-rekey(1)"),
        ("man rekey", r"\-\-new\-key"),
    ] {
        let text = String::from_utf8(succeeds(&mut folder.vault(arguments))).unwrap();
        assert!(text.contains(expected), "{arguments}: {text}");
    }
    fails(&mut folder.vault("man unseal"), "there is no command unseal");
}

#[test]
fn info_needs_no_key_and_says_that_it_is_unverified() {
    let folder = Folder::new();
    folder.write("old", include_bytes!("../sealed/v1-mro6.vault"));
    for (file, start) in [
        ("sealed", "version: 2\nscheme: ocb3\nlength: 2000000\nunverified: "),
        ("old", "version: 1\nsegment size: 1024\nscheme: mro6\nlength: 2500\nunverified: "),
    ] {
        let report = String::from_utf8(succeeds(folder.vault("info").arg(file))).unwrap();
        assert!(report.starts_with(start), "{report}");
    }
    fails(&mut folder.vault("info plain"), "not a vault file");
}

#[test]
fn damage_is_named_and_leaves_no_output() {
    let folder = Folder::new();
    folder.write("key", include_bytes!("../sealed/test.key"));
    let v1 = include_bytes!("../sealed/v1-ocb3.vault").to_vec();
    let v2 = succeeds(&mut folder.vault("seal -k key plain"));
    let changed = |file: &[u8], change: fn(&mut Vec<u8>)| {
        let mut file = file.to_vec();
        change(&mut file);
        file
    };
    let utf16 = [0xff, 0xfe].into_iter().chain(v2.iter().flat_map(|&byte| [byte, 0])).collect();
    for (cause, file) in [
        ("truncated", changed(&v1, |file| file.truncate(HEADER + 2 * V1_STRIDE))),
        ("extended", changed(&v1, |file| file.push(0))),
        ("reordered", changed(&v1, |file| file[HEADER..][..2 * V1_STRIDE].rotate_left(V1_STRIDE))),
        ("segment 2 is altered", changed(&v1, |file| file[HEADER + 2 * V1_STRIDE + 100] ^= 1)),
        ("header is damaged", changed(&v1, |file| file[20] ^= 1)),
        ("segment size of 4294967295", changed(&v1, |file| file[10..14].fill(0xff))),
        ("the file is truncated", changed(&v2, |file| file.truncate(HEADER + 2 * V2_STRIDE))),
        ("extended", changed(&v2, |file| file.push(0))),
        ("chunk 2 is altered", changed(&v2, |file| file[HEADER + 2 * V2_STRIDE + 100] ^= 1)),
        ("header is damaged", changed(&v2, |file| file[20] ^= 1)),
        ("version 3", changed(&v2, |file| file[8] = 3)),
        ("not sealed at all", folder.read("plain")),
        ("UTF-16LE text, most likely by redirection in PowerShell", utf16),
    ] {
        folder.write("sealed", &file);
        fails(&mut folder.vault("open -k key sealed -o out"), cause);
        fails(&mut folder.vault("read -k key sealed --offset 1 -o out"), cause);
        fails(&mut folder.vault("verify -k key sealed"), cause);
        fails(&mut folder.vault("rekey -k key --new-key key sealed -o out"), cause);
        assert_eq!(folder.names(), AT_FIRST);
    }
}

#[test]
fn wrong_keys_and_paths_are_named() {
    let folder = Folder::new();
    succeeds(&mut folder.vault("keygen other"));
    fails(&mut folder.vault("open -k other sealed -o out"), "wrong key");
    fails(&mut folder.vault("rekey -k other --new-key key sealed -o out"), "wrong key");
    fails(&mut folder.vault("open -k sealed key -o out"), "sealed is not a key");
    folder.write("bad", &[&folder.read("key")[..], b"# the next one\n0123 secret\n"].concat());
    fails(&mut folder.vault("open -k bad sealed -o out"), "bad is not a key file: line 3 is not a key");
    fails(&mut folder.vault("open -k missing sealed -o out"), "cannot read the key file missing");
    fails(&mut folder.vault("seal -k key missing -o out"), "cannot read missing");
    fails(&mut folder.vault("seal -k key . -o out"), "cannot read .");
    assert_eq!(folder.names(), ["bad", "key", "other", "plain", "sealed"]);
}

#[test]
fn bad_arguments_are_usage_errors() {
    let folder = Folder::new();
    for arguments in [
        "seal plain",
        "seal -k key --scheme rot13",
        "seal -k key --segment-size 4096",
        "seal -k key -k key",
        "rekey -k key sealed",
        "read -k key --offset x",
    ] {
        assert_eq!(folder.vault(arguments).output().unwrap().status.code(), Some(2), "{arguments}");
    }
}

#[test]
fn nothing_is_overwritten() {
    let folder = Folder::new();
    let key = folder.read("key");
    for arguments in [
        "keygen",
        "seal -k key plain -o",
        "open -k key sealed -o",
        "read -k key sealed --offset 0 -o",
        "rekey -k key --new-key key sealed -o",
    ] {
        fails(folder.vault(arguments).arg("key"), "key already exists");
        assert_eq!(folder.read("key"), key);
    }
}

#[test]
fn a_file_that_appears_meanwhile_is_not_overwritten() {
    let folder = Folder::new();
    let sealer = folder.half_way(folder.vault("seal -k key -o out"), "plain");
    folder.write("out", b"precious");
    assert_eq!(sealer.wait_with_output().unwrap().status.code(), Some(1));
    assert_eq!(folder.read("out"), b"precious");
    assert_eq!(folder.names(), ["key", "out", "plain", "sealed"]);
}

#[test]
fn a_failure_does_not_wait_for_an_input_that_stays_open() {
    let folder = Folder::new();
    succeeds(&mut folder.vault("keygen other"));
    let mut opener =
        folder.vault("open -k other").stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut input = opener.stdin.take().unwrap();
    input.write_all(&folder.read("sealed")[..HEADER]).unwrap();
    assert_eq!(opener.wait().unwrap().code(), Some(1));
}

#[test]
fn a_broken_pipe_ends_quietly() {
    let folder = Folder::new();
    let mut opener =
        folder.vault("open -k key sealed").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(opener.stdout.take());
    let output = opener.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(141), vec![]));
}
