//! Files that pass between `vault` and Rust, through a rotation too.

use super::support::{Folder, fails, succeeds};
use std::io::{Read, Write};
use storage::{Keys, Scheme};

fn seal_in_rust(folder: &Folder, key_file: &str, scheme: Scheme, name: &str) {
    let mut writer =
        Keys::from_file(folder.path(key_file)).unwrap().writer(scheme, b"here", Vec::new()).unwrap();
    writer.write_all(&folder.read("plain")).unwrap();
    folder.write(name, &writer.finish().unwrap());
}

/// Asserts that both open the file, and returns the index of its key.
fn open_in_both(folder: &Folder, key_file: &str, name: &str) -> usize {
    let (plain, sealed) = (folder.read("plain"), folder.read(name));
    assert!(succeeds(&mut folder.vault(&format!("open -k {key_file} --context here {name}"))) == plain);
    let range = format!("read -k {key_file} --context here {name} --offset 70000 --length 9");
    assert_eq!(succeeds(&mut folder.vault(&range)), plain[70_000..][..9]);

    let mut reader = Keys::from_file(folder.path(key_file)).unwrap().reader(b"here", &sealed[..]).unwrap();
    let mut opened = Vec::new();
    reader.read_to_end(&mut opened).unwrap();
    assert!(opened == plain);
    reader.key_index().unwrap()
}

#[test]
fn both_forms_open_in_both_under_each_scheme() {
    let folder = Folder::new();
    for &scheme in Scheme::ALL {
        seal_in_rust(&folder, "key", scheme, "message");
        folder.write(
            "vault",
            &succeeds(&mut folder.vault(&format!("seal -k key --context here --scheme {scheme} plain"))),
        );
        for form in ["message", "vault"] {
            open_in_both(&folder, "key", form);
            fails(&mut folder.vault(&format!("verify -k key {form}")), "wrong key or context");
            let info = succeeds(&mut folder.vault(&format!("info -k key --context here {form}")));
            let expected = format!("scheme: {scheme}\nlength: 2000000\nform: {form}\nkey: 1\n");
            assert!(String::from_utf8(info).unwrap().contains(&expected));
        }
    }
    fails(&mut folder.vault("info message"), "give --key");
}

#[test]
fn every_file_opens_at_every_step_of_a_rotation() {
    let folder = Folder::new();
    let mut names = Vec::new();
    let mut write_two = |key_file: &str| {
        let [message, vault] = ["message", "vault"].map(|form| format!("{form}-{key_file}"));
        seal_in_rust(&folder, key_file, Scheme::Daead, &message);
        succeeds(&mut folder.vault(&format!("seal -k {key_file} --context here plain -o {vault}")));
        names.extend([message, vault]);
        names.clone()
    };
    let indices = |key_file, names: &[String]| {
        Vec::from_iter(names.iter().map(|it| open_in_both(&folder, key_file, it)))
    };
    succeeds(&mut folder.shell("vault keygen new && cat key new > added && cat new key > moved"));

    // A machine may be one step behind another, so the key file of the step before must open each file too.
    write_two("key");
    let after_adding = write_two("added");
    assert_eq!([indices("key", &after_adding), indices("added", &after_adding)], [[0; 4]; 2]);
    let all = write_two("moved");
    assert_eq!(indices("added", &all), [0, 0, 0, 0, 1, 1]);
    assert_eq!(indices("moved", &all), [1, 1, 1, 1, 0, 0]);
    for name in &all {
        let before = folder.read(name);
        succeeds(
            &mut folder
                .shell(&format!("vault rekey -k moved --context here {name} -o next && mv next {name}")),
        );
        assert_eq!(folder.read(name).len(), before.len(), "it keeps its form");
    }
    assert_eq!([indices("moved", &all), indices("new", &all)], [[0; 6]; 2]);
}

#[test]
fn rekey_needs_a_new_key() {
    let folder = Folder::new();
    succeeds(&mut folder.shell("vault keygen new && cat key key > twice"));
    for keys in ["-k key", "-k twice", "-k new -k key"] {
        let output = folder.vault(&format!("rekey {keys} sealed -o out")).output().unwrap();
        assert!(String::from_utf8(output.stderr).unwrap().contains("give --new-key"));
        assert_eq!((output.status.code(), folder.path("out").exists()), (Some(2), false));
    }
}

#[test]
fn version_1_has_no_context_and_opens_only_here() {
    let folder = Folder::new();
    folder.write("old", include_bytes!("../sealed/v1-ocb3.vault"));
    folder.write("old.key", include_bytes!("../sealed/test.key"));
    fails(&mut folder.vault("open -k old.key --context here old"), "has no context");
    let info = String::from_utf8(succeeds(&mut folder.vault("info -k key -k old.key old"))).unwrap();
    assert!(info.starts_with("version: 1") && info.contains("key: 2"), "{info}");
    let refusal =
        Keys::from_file(folder.path("old.key")).unwrap().reader(b"", &folder.read("old")[..]).unwrap_err();
    assert!(refusal.to_string().contains("vault rekey"));
}
