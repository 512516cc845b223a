//! Keys: several at once, and keeping them from other users.

use super::support::{Folder, fails, succeeds};
use std::{fs, os::unix::fs::PermissionsExt};

#[test]
fn several_keys_work_on_files_and_pipes() {
    let folder = Folder::new();
    succeeds(&mut folder.shell("vault keygen new && vault keygen other"));
    for line in [
        "vault open -k new -k key sealed",
        "cat sealed | vault open -k key -k new",
        "vault read -k new -k key -k other sealed",
        "cat sealed | vault read -k new -k key",
        "cat sealed | vault verify -k new -k key && cat plain",
        "cat key | vault open -k new -k - sealed",
        "cat sealed | vault rekey -k new -k key --new-key new | vault open -k new",
        "cat new | vault rekey -k key --new-key - sealed | vault open -k new",
    ] {
        assert!(succeeds(&mut folder.shell(line)) == folder.read("plain"), "{line}");
    }
    fails(&mut folder.vault("verify -k new -k other sealed"), "wrong key");
    fails(&mut folder.vault("verify -k key -k missing sealed"), "cannot read the key file missing");
    fails(&mut folder.shell("cat key new | vault rekey -k - --new-key - sealed"), "two keys are one stream");
    fails(
        &mut folder.shell("cat new | vault rekey -k key --new-key -"),
        "the key and the input are one stream",
    );
    fails(&mut folder.shell("vault rekey -k key --new-key new sealed >> new"), "the key file is the output");
}

#[test]
fn no_error_repeats_a_key_that_was_typed() {
    let folder = Folder::new();
    let key = String::from_utf8(folder.read("key")).unwrap();
    for (line, status) in [
        ("open -k $KEY sealed", 1),
        ("open -k$KEY sealed", 1),
        ("open -k $PWD/$KEY sealed", 1),
        ("open --key=0x${KEY%?} sealed", 1),
        ("rekey -k key --new-key $KEY sealed", 1),
        ("open -k sealed $KEY", 1),
        ("open -k key sealed $KEY", 2),
        ("read -k key sealed --offset $KEY", 2),
        ("$KEY", 2),
    ] {
        let output = folder.shell(&format!("vault {line}")).env("KEY", key.trim()).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains("looks like a key") && !message.contains(&key[20..40]), "{line}: {message}");
        assert_eq!(output.status.code(), Some(status), "{line}");
    }
}

#[test]
fn a_key_file_may_have_a_name_that_looks_like_a_key() {
    let folder = Folder::new();
    let name = "ab".repeat(32);
    folder.write(&name, &folder.read("key"));
    succeeds(&mut folder.vault(&format!("verify -k {name} sealed")));
}

#[test]
fn key_files_are_private_however_they_are_named() {
    let folder = Folder::new();
    succeeds(
        &mut folder.shell("umask 022; vault keygen a; vault keygen - > b; vault keygen /dev/stdout > c"),
    );
    for name in ["a", "b", "c"] {
        assert_eq!(fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777, 0o600, "{name}");
    }
}

#[test]
fn there_may_be_more_key_files_than_descriptors() {
    let folder = Folder::new();
    succeeds(&mut folder.shell("vault keygen other && ln -s other link"));
    succeeds(
        &mut folder.shell(&format!("ulimit -n 64; vault verify {} -k key sealed", "-k link ".repeat(3000))),
    );
}
