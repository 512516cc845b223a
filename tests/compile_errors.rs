//! What must not compile, and what `cargo check` then says.

use std::{env, fs, path::Path, process::Command};

const PRELUDE: &str = "#![allow(unused)] use masked_aead::{aead::{*, consts::*}, dae::*, gocb::*, lae_spring::*, \
    opp_mro::{*, staged::*}, pae::*, pomd::{*, sha2::{Sha256, Sha512}}}; use masked_aead::gocb::aes::Aes128;";

/// A function's parameters and body, and part of the error that it must give. An empty part means none.
const CASES: &[(&str, &str)] = &[
    (
        "(_: Opp<4>, _: Ocb3<Aes128, U6, U8>, _: Ocb3<Aes128, U15>, _: Paead1<Aes128, U8>, _: Lae3With<U12>) {}",
        "",
    ),
    ("(_: Pomd<Sha256, U12, U8>, _: Pomd<Sha256, U31, U32>, _: Pomd<Sha512, U63, U64>) {}", ""),
    ("(_: Opp<5>) {}", "round count must be 4 or 6"),
    ("(_: Opp<4, U16>, _: Opp<6, U32>) {}", ""),
    ("(_: Opp<4, U15>) {}", "tag size must be 16 to 32"),
    ("(_: Opp<6, U33>) {}", "tag size must be 16 to 32"),
    ("(_: MrsMac<3>) {}", "round count must be 4 or 6"),
    ("(_: Ocb3<Aes128, U5>) {}", "nonce size must be 6 to 15"),
    ("(_: Ocb3<Aes128, U16>) {}", "nonce size must be 6 to 15"),
    ("(_: Ocb3<Aes128, U12, U7>) {}", "tag size must be 8 to 16"),
    ("(_: Gocb1<Aes128, U17>) {}", "tag size must be 8 to 16"),
    ("(_: Gocb2<Aes128, U7>) {}", "tag size must be 8 to 16"),
    ("(_: Paead1<Aes128, U7>) {}", "tag size must be 8 to 16"),
    ("(_: Paead2<Aes128, U17>) {}", "tag size must be 8 to 16"),
    ("(_: Pomd<Sha256, U11, U32>) {}", "nonce size must be 12 to 31"),
    ("(_: Pomd<Sha256, U32, U32>) {}", "nonce size must be 12 to 31"),
    ("(_: Pomd<Sha512, U64, U32>) {}", "12 to 63 bytes with SHA-512"),
    ("(_: Pomd<Sha256, U24, U7>) {}", "tag size must be 8 to 32"),
    ("(_: Pomd<Sha256, U24, U33>) {}", "tag size must be 8 to 32"),
    ("(_: Pomd<Sha512, U24, U65>) {}", "8 to 64 bytes with SHA-512"),
    ("(_: Lae1With<U11>) {}", "tag size must be 12 to 15"),
    ("(_: Lae2With<U16>) {}", "tag size must be 12 to 15"),
    // Misuse of the stages.
    ("(mut e: Encryptor<Opp4>) { e.update(&[], &mut []); e.finish(); }", ""),
    ("(mut e: Encryptor<Opp4>) { e.finish(); e.update(&[], &mut []); }", "moved value"),
    ("(e: Encryptor<Opp4>) { e.finish(); e.finish(); }", "moved value"),
    ("(m: Message<Opp4>) { m.clone(); }", "`clone`"),
    ("(m: Message<Mro4>) { m.encryptor(); }", "reads the message twice"),
    ("(c: Lae2) { c.start_in_pieces(&Default::default()); }", "`start_in_pieces`"),
    ("(c: PomdSha256) { c.start_in_pieces(&Default::default()); }", "`start_in_pieces`"),
    // Unverified plaintext, with `hazmat` or without.
    ("(m: Message<Aes128Paead1>) { m.unverified_decryptor(); }", "`unverified_decryptor`"),
    ("(m: Message<Aes128Daead>) { m.unverified_decryptor(); }", "`unverified_decryptor`"),
    ("(m: Message<Lae2>) { m.unverified_decryptor(); }", "`unverified_decryptor`"),
    ("(c: Aes128Paead2) { c.reader(&Default::default(), 0); }", "`reader`"),
    ("() { <Aes128Ocb3 as Start>::Mode::new; }", "private"),
    ("() { <Aes128Dae as Start>::Mode::new; }", "private"),
    ("() { <PomdSha256 as Start>::Mode::new; }", "private"),
    (
        "() { struct Mine; impl Hash for Mine { type Size = U32; type Function = <Sha256 as Hash>::Function; } }",
        "Sealed",
    ),
];

/// These compile with `hazmat` only.
const HAZARDS: &[(&str, &str)] = &[
    ("(r: masked_aead::gocb::Reader<Aes128Ocb3>) { r.clone(); }", "`Reader`"),
    ("(m: Message<Opp4>) { m.unverified_decryptor(); }", "`unverified_decryptor`"),
    ("(m: Message<Aes128Ocb3>) { m.unverified_decryptor(); }", "`unverified_decryptor`"),
    ("(m: Message<PomdSha256>) { m.unverified_decryptor(); }", "`unverified_decryptor`"),
    ("(c: Aes128Ocb3) { c.reader(&Default::default(), 0); }", "`reader`"),
    ("(c: Aes128Ocb3) { c.reassembler(&Default::default(), &[], 0); }", "`reassembler`"),
    ("() { Aes128Dae::with_fstr(&Default::default(), &[0; 16]); }", "`with_fstr`"),
];

/// Checks a dependent crate with a function on each line, and compares each line's errors with the case's.
fn check(features: &str, cases: &[(&str, &str)]) {
    let (root, project) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join(".."),
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("errors"),
    );
    fs::create_dir_all(project.join("src")).unwrap();
    let dependency = format!("masked-aead = {{ path = {root:?}, features = [{features}] }}");
    let manifest =
        format!("[package]\nname = 'errors'\nedition = '2024'\n[workspace]\n[dependencies]\n{dependency}\n");
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::copy(root.join("Cargo.lock"), project.join("Cargo.lock")).unwrap();
    let functions = cases.iter().enumerate().map(|(index, (code, _))| format!("\nfn case{index}{code}"));
    fs::write(project.join("src/lib.rs"), PRELUDE.to_owned() + &String::from_iter(functions)).unwrap();

    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo
        .args(["check", "--offline", "--message-format=short", "--target-dir=target"])
        .current_dir(project);
    let report = String::from_utf8(output.output().unwrap().stderr).unwrap();
    for (line, (code, expected)) in (2..).zip(cases) {
        let errors = String::from_iter(
            report.lines().filter(|error| error.starts_with(&format!("src/lib.rs:{line}:"))),
        );
        assert!(errors.contains(expected) && errors.is_empty() == expected.is_empty(), "{code}\n{report}");
    }
}

#[test]
fn on_the_command_line_of_cargo_check() {
    check("", &[CASES, HAZARDS].concat());
    let allowed = Vec::from_iter(HAZARDS.iter().map(|&(code, _)| (code, "")));
    let never = ("(m: Message<Aes128Paead1>) { masked_aead::gocb::Reader::new(m, 64); }", "Unverified");
    check("'hazmat'", &[CASES, &allowed, &[never]].concat());
}
