//! Turns the files in tests/vectors into a Rust table, since a device has no files to read.
//!
//! tests/vectors/README.md explains the fields.

use serde_json::Value;
use std::{env, fs, path::Path};

const FILES: [&str; 8] = ["opp-mro", "opp-short-tags", "gocb", "pae", "dae", "pomd", "lae-spring", "chunked"];

/// Their rows are also checked in batches. Each type that is listed takes seconds to compile.
const BATCHED: [&str; 3] = ["Opp<6, U32>", "Mro6", "Ocb3<Aes128, U12, U16>"];

fn main() {
    let files = FILES.map(|name| {
        let path = format!("../../vectors/{name}.jsonl");
        println!("cargo::rerun-if-changed={path}");
        let text = fs::read_to_string(path).unwrap();
        let rows = text.lines().map(|line| serde_json::from_str(line).unwrap());
        let vectors: String = (1..).zip(rows).filter_map(|(line, row)| vector(line, &row)).collect();
        format!("File {{ name: {name:?}, lines: {}, vectors: &[\n{vectors}] }}", text.lines().count())
    });
    let table = Path::new(&env::var("OUT_DIR").unwrap()).join("files.rs");
    fs::write(table, format!("&[{}]", files.join(",\n"))).unwrap();
}

/// The source of a `Vector`, unless the row needs more than the common traits.
fn vector(line: usize, row: &Value) -> Option<String> {
    if row.get("fstr").is_some() || row.get("header_lens").is_some() {
        return None;
    }
    let (key, message_len) = (bytes(row, "key"), row["msg_len"].as_u64().unwrap_or(0));
    let case = if let Some(suite) = row["suite"].as_str() {
        format!(
            "Case::Chunked(chunked::check::<{}>, chunked::Known {{
                key: &{key:?}, salt: &{:?}, context: &{:?}, commitment: &{:?}, message_len: {message_len},
                sealed_sha256: {:?} }})",
            suite_type(suite)?,
            bytes(row, "salt"),
            bytes(row, "context"),
            bytes(row, "commitment"),
            bytes(row, "sealed_sha256"),
        )
    } else if let Some(longest) = row["sweep"].as_u64() {
        // The sweeps of MACs and of DAE are the only ones with no associated data.
        if bytes(row, "nonce").is_empty() {
            return None;
        }
        format!(
            "Case::Sweep(schemes::with_key::<{}>, schemes::Sweep {{
                key: &{key:?}, nonce: &{:?}, longest: {longest}, sha256: {:?} }})",
            scheme_type(row),
            bytes(row, "nonce"),
            bytes(row, "sweep_sha256"),
        )
    } else {
        let scheme = scheme_type(row);
        let check = match row.get("nonce") {
            None => "check_mac",
            Some(_) if BATCHED.contains(&scheme.as_str()) => "check_aead_and_batch",
            Some(_) => "check_aead",
        };
        format!(
            "Case::Message(schemes::{check}::<{scheme}>, schemes::Known {{
                key: &{key:?}, nonce: &{:?}, associated_len: {}, message_len: {message_len},
                ciphertext_sha256: {:?}, tag: &{:?} }})",
            bytes(row, "nonce"),
            row["aad_len"],
            bytes(row, "ct_sha256"),
            bytes(row, "tag"),
        )
    };
    Some(format!("Vector {{ line: {line}, case: {case} }},\n"))
}

/// Empty if the field is absent.
fn bytes(row: &Value, field: &str) -> Vec<u8> {
    hex::decode(row[field].as_str().unwrap_or("")).unwrap()
}

fn scheme_type(row: &Value) -> String {
    let aes = format!("Aes{}", 8 * bytes(row, "key").len());
    let nonce = format!("U{}", bytes(row, "nonce").len());
    let tag = format!("U{}", row["tag_len"]);
    let rounds = &row["rounds"];
    let field = row["field"].as_str().unwrap_or("");
    match row["scheme"].as_str().unwrap() {
        "opp" => format!("Opp<{rounds}, {tag}>"),
        "mro" => format!("Mro{rounds}"),
        "mrs" => format!("Mrs{rounds}"),
        "mrso" => format!("Mrso{rounds}"),
        "mro-mac" => format!("Mro{rounds}Mac"),
        "mrs-mac" => format!("Mrs{rounds}Mac"),
        "ocb3" => format!("Ocb3<{aes}, {nonce}, {tag}>"),
        "gocb1" => format!("Gocb1<{aes}, {tag}>"),
        "gocb2" => format!("Gocb2<{aes}, {tag}>"),
        "pauth" => format!("Pauth<{aes}, {field}>"),
        "paead1" => format!("Paead1<{aes}, {tag}, {field}>"),
        "paead2" => format!("Paead2<{aes}, {tag}, {field}>"),
        "dae" => format!("Dae<{aes}, {field}>"),
        "daead" => format!("Daead<{aes}, {nonce}, {field}>"),
        "pomd-sha256" => format!("Pomd<Sha256, {nonce}, {tag}>"),
        "pomd-sha512" => format!("Pomd<Sha512, {nonce}, {tag}>"),
        "lae1" => format!("Lae1With<{tag}>"),
        "lae2" => format!("Lae2With<{tag}>"),
        "lae3" => format!("Lae3With<{tag}>"),
        "lae1-mac" => "Lae1Mac".into(),
        other => panic!("no type for the scheme {other}"),
    }
}

fn suite_type(suite: &str) -> Option<&'static str> {
    match suite {
        "AEAD_AES_128_OCB_TAGLEN128" => Some("Ocb3<Aes128>"),
        "AEAD_AES_256_OCB_TAGLEN128" => Some("Ocb3<Aes256>"),
        "MASKED_AEAD_OPP6" => Some("Opp<6>"),
        "MASKED_AEAD_MRO6" => Some("Mro6"),
        // These are a user's own suites, over another crate's AEAD.
        "AEAD_AES_128_GCM" | "AEAD_AES_256_GCM" => None,
        other => panic!("no type for the suite {other}"),
    }
}
