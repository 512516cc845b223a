//! Vectors that others published. They are not ours to ship, so `MASKED_AEAD_EXTERNAL` names their folder.

use crate::support::{Aead, sealed};
use std::{collections::HashMap, env, fs, path::Path};
use testkit::catalog::Way;
use testkit::reference::Instance;

fn read(name: &str) -> Vec<u8> {
    let folder =
        env::var_os("MASKED_AEAD_EXTERNAL").expect("MASKED_AEAD_EXTERNAL must name the vectors' folder");
    fs::read(Path::new(&folder).join(name)).unwrap()
}

fn check(entry: &Aead, [key, nonce, header, message, expected]: [&[u8]; 5]) {
    for (tier, backend) in entry.backends() {
        let actual = sealed(entry, &*entry.keyed(tier, key, None), nonce, Way::OneCall(header), message);
        assert_eq!([actual.ct, actual.tag].concat(), expected, "{} on {backend}", entry.name);
    }
}

/// The bytes of `kat.h` in Jovanovic and Neves's mem-aead: C ‖ T for 0 to 767 bytes of message and of header.
#[test]
#[ignore = "needs MASKED_AEAD_EXTERNAL"]
fn mem_aead_known_answers() {
    let input =
        |len: usize, factor: usize| (0..len).map(|index| (factor * index + 123) as u8).collect::<Vec<_>>();
    for (name, file) in [("Opp4", "opp"), ("Mro4", "mro"), ("Mrs4", "mrs")] {
        let entry = testkit::catalog::aeads().into_iter().find(|entry| entry.name == name).unwrap();
        let answers = read(&format!("mem-aead-{file}.bin"));
        let mut rest = &answers[..];
        for len in 0..768 {
            let expected = rest.split_off(..len + 32).unwrap();
            check(&entry, [&input(32, 191), &input(16, 181), &input(len, 193), &input(len, 197), expected]);
        }
        assert!(rest.is_empty());
    }
}

/// Botan's `ocb.vec`, which includes RFC 7253's samples.
#[test]
#[ignore = "needs MASKED_AEAD_EXTERNAL"]
fn botan_ocb() {
    let (text, aeads) = (String::from_utf8(read("botan-ocb.vec")).unwrap(), testkit::catalog::aeads());
    let (mut tag_len, mut fields, mut cases) = (None, HashMap::new(), 0);
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        if line.starts_with('[') {
            tag_len = [("[AES-128/OCB]", 16), ("[AES-128/OCB(12)]", 12)]
                .into_iter()
                .find(|row| row.0 == line)
                .map(|row| row.1);
        }
        let Some((name, value)) = line.split_once('=') else { continue };
        fields.insert(name.trim(), hex::decode(value.trim()).unwrap());
        if let (Some(tag_len), "Out") = (tag_len, name.trim()) {
            let [key, nonce, header, message, out] =
                ["Key", "Nonce", "AD", "In", "Out"].map(|name| fields.remove(name).unwrap_or_default());
            let instance =
                Instance { scheme: "ocb3".into(), key: key.clone(), tag_len, ..Instance::default() };
            let entry = aeads.iter().find(|entry| entry.matches(&instance, nonce.len())).unwrap();
            check(entry, [&key, &nonce, &header, &message, &out]);
            cases += 1;
        }
    }
    println!("{cases} cases");
    assert!(cases > 0);
}
