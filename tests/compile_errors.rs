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
    ("(_: masked_aead::chunked::Keyring<masked_aead::chunked::ChunkedAes256Ocb3>) {}", "name the AEAD here"),
    // Parts.
    ("(c: masked_aead::chunked::ChunkedMro6) { c.begin_parts(&[]); }", ""),
    (
        "(c: masked_aead::chunked::ChunkedAes256Ocb3) { c.begin_parts(&[]); }",
        "does not survive a repeated nonce",
    ),
    (
        "(c: masked_aead::chunked::ChunkedOpp6) { c.part_sealer(&[], &[]); }",
        "`ChunkedAes256Daead` or `ChunkedMro6`",
    ),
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

/// A mode, its instance's LFSR, b, k, n, t and |Π|, and the rule that those break.
const SIZES: &[(&str, &str, [usize; 5], &str)] = &[
    ("OppOver", "Lfsr256x64", [32, 16, 12, 32, 4], ""),
    ("MroOver", "Lfsr256x64", [32, 16, 12, 24, 4], ""),
    ("MrsOver", "Lfsr512x64", [64, 32, 24, 16, 0], ""),
    ("MrsoOver", "Lfsr512x64", [64, 24, 12, 32, 0], ""),
    ("MrsoOver", "Lfsr512x64", [64, 33, 12, 16, 0], ""),
    ("MroOver", "Lfsr256x64", [32, 15, 12, 16, 0], "k >= 16"),
    ("MroOver", "Lfsr256x64", [32, 16, 11, 16, 0], "n >= 12"),
    ("MroOver", "Lfsr256x64", [32, 16, 12, 15, 0], "t >= 16"),
    ("MroOver", "Lfsr128x64", [16, 16, 12, 16, 0], "b >= 32"),
    ("MroOver", "Lfsr256x64", [64, 16, 12, 16, 0], "as wide as the permutation"),
    ("MroOver", "Lfsr256x64", [32, 16, 12, 16, 5], "n + |PARAMETERS| + k <= b"),
    ("OppOver", "Lfsr256x64", [32, 16, 17, 16, 0], "n + |PARAMETERS| + k <= b"),
    ("OppOver", "Lfsr256x64", [32, 16, 12, 33, 0], "t <= b"),
    ("MroOver", "Lfsr256x64", [32, 16, 12, 25, 0], "t + 8 <= b"),
    ("MrsOver", "Lfsr512x64", [64, 32, 24, 16, 1], "max(n, t) + |PARAMETERS| + 8 + k <= b"),
    ("MrsoOver", "Lfsr512x64", [64, 25, 12, 32, 0], "max(n, t) + |PARAMETERS| + 8 + k <= b"),
    ("MrsoOver", "Lfsr512x64", [64, 16, 12, 33, 0], "t <= b - 32"),
    ("MrsOver", "Lfsr512x64", [64, 33, 12, 16, 0], "k <= 32"),
];

/// What Cargo's `command` says of a dependent crate with this `source`.
fn report(command: &str, features: &str, source: &str) -> String {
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
    fs::write(project.join("src/lib.rs"), PRELUDE.to_owned() + source).unwrap();

    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([command, "--offline", "--message-format=short", "--target-dir=target"]).current_dir(project);
    String::from_utf8(cargo.output().unwrap().stderr).unwrap()
}

/// Checks a dependent crate with a function on each line, and compares each line's errors with the case's.
fn check(features: &str, cases: &[(&str, &str)]) {
    let functions = cases.iter().enumerate().map(|(index, (code, _))| format!("\nfn case{index}{code}"));
    let report = report("check", features, &String::from_iter(functions));
    for (line, (code, expected)) in (2..).zip(cases) {
        let errors = String::from_iter(
            report.lines().filter(|error| error.starts_with(&format!("src/lib.rs:{line}:"))),
        );
        assert!(errors.contains(expected) && errors.is_empty() == expected.is_empty(), "{code}\n{report}");
    }
}

/// These rules are evaluated only in a build, and their errors name no line of the user's.
fn check_sizes() {
    for (mode, lfsr, [b, k, n, t, pi], rule) in SIZES {
        let source = format!(
            "use masked_aead::{{masking::*, opp_mro::hazmat::*}};
            #[derive(Default)] pub struct P;
            impl Permutation for P {{ type Block = [u8; {b}]; fn permute(&self, _: &mut [u8; {b}]) {{}} }}
            impl InvertiblePermutation for P {{ fn unpermute(&self, _: &mut [u8; {b}]) {{}} }}
            impl Instance for P {{
                type Lfsr = {lfsr}; type KeySize = U{k}; type NonceSize = U{n}; type TagSize = U{t};
                const PARAMETERS: &[u8] = &[0; {pi}];
            }}
            pub fn new() -> {mode}<P> {{ KeyInit::new(&Default::default()) }}"
        );
        let report = report("build", "'hazmat'", &source);
        assert!(report.contains(rule) && report.contains("error[") != rule.is_empty(), "{source}\n{report}");
    }
}

#[test]
fn on_the_command_line_of_cargo_check() {
    check("", &[CASES, HAZARDS].concat());
    let allowed = Vec::from_iter(HAZARDS.iter().map(|&(code, _)| (code, "")));
    let never = ("(m: Message<Aes128Paead1>) { masked_aead::gocb::Reader::new(m, 64); }", "Unverified");
    check("'hazmat'", &[CASES, &allowed, &[never]].concat());
    // In the same test, since they share the folder.
    check_sizes();
}
