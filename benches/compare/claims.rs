//! The papers' headline results, measured again.

use crate::peers::named;

use masked_aead::gocb::{Aes128Gocb1, Aes128Gocb2, Aes128Ocb3};
use masked_aead_bench::{
    subjects::{Operation, random_read},
    table::{Table, figure},
    timing::{Job, race_patiently},
};

use std::{env, process::Command};

fn seal(name: &str, len: usize, header_len: usize) -> Job {
    (named(name).job)(Operation::Seal(header_len), len).expect("all can seal")
}

pub fn table() -> Table {
    let pair = |first, second, len| [seal(first, len, 0), seal(second, len, 0)];
    let field = |name| pair(name, "Aes128Paead1", 2048);
    let read = |ours: fn(u64) -> Job| [ours(1 << 20), random_read::<Aes128Ocb3>(1 << 20)];
    let free_header = |name| [seal(name, 16384, 16384), seal(name, 16384, 0)];

    let rows = [
        ("OPP4 against AES-128-GCM, 16 KiB", "1.87", pair("Opp4", "AES-128-GCM", 16384)),
        ("OPP4 against AES-256-GCM, 16 KiB", "1.87", pair("Opp4", "AES-256-GCM", 16384)),
        ("OPP4 against ChaCha20-Poly1305, 16 KiB", "3.80", pair("Opp4", "ChaCha20-Poly1305", 16384)),
        ("MRO4 against AES-128-GCM-SIV, 16 KiB", "1.10", pair("Mro4", "AES-128-GCM-SIV", 16384)),
        ("MRO4 against AES-256-GCM-SIV, 16 KiB", "1.10", pair("Mro4", "AES-256-GCM-SIV", 16384)),
        ("PAE1 against OCB3, 2 KiB", "0.85", pair("Aes128Paead1", "Aes128Ocb3", 2048)),
        ("PAE1 over Type1 against Type0, 2 KiB", "under 1", field("Aes128Paead1/Type1")),
        ("PAE1 over Type2 against Type0, 2 KiB", "under 1", field("Aes128Paead1/Type2")),
        ("PAE1 over Type3 against Type0, 2 KiB", "under 1", field("Aes128Paead1/Type3")),
        ("PAE1 over Type4 against Type0, 2 KiB", "0.88", field("Aes128Paead1/Type4")),
        ("GOCB A1's random reads against OCB3's, in 1 MiB", "1.26", read(random_read::<Aes128Gocb1>)),
        ("GOCB A2's random reads against OCB3's, in 1 MiB", "1.19", read(random_read::<Aes128Gocb2>)),
        ("p-OMD SHA-256 with 16 KiB of associated data against none", "about 1", free_header("PomdSha256")),
        ("p-OMD SHA-512 with 16 KiB of associated data against none", "about 1", free_header("PomdSha512")),
        ("LAE2 against AES-256-GCM with AES-NI, 1500 B", "", pair("Lae2", "AES-256-GCM", 1500)),
    ];
    let (labels, jobs): (Vec<_>, Vec<_>) =
        rows.into_iter().map(|(claim, paper, jobs)| ((claim, paper), jobs)).unzip();
    let times = race_patiently(jobs.into_iter().flatten());
    let mut table = Table::new("The papers' claims", "times as fast", ["in the paper", "here"]);
    for ((claim, paper), times) in labels.into_iter().zip(times.chunks(2)) {
        table.text_row(claim, [paper, &figure(times[1] / times[0])]);
    }
    if let Some(ratio) = lae_without_aes_ni() {
        table.text_row("LAE2 against AES-256-GCM without AES-NI, 1500 B", ["1.15", &ratio]);
    }
    table
}

/// aws-lc reads its mask of CPU features once, so that race needs a process of its own.
fn lae_without_aes_ni() -> Option<String> {
    const WITHOUT_AES_NI: &str = "~0x200000000000000";
    cfg!(target_arch = "x86_64").then(|| {
        let mut child = Command::new(env::current_exe().expect("this program has a path"));
        let output = child
            .arg("lae-baseline")
            .env("OPENSSL_ia32cap", WITHOUT_AES_NI)
            .output()
            .expect("it can run again");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    })
}

/// What that process prints.
pub fn lae_baseline() -> String {
    let times = race_patiently([seal("Lae2", 1500, 0), seal("AES-256-GCM", 1500, 0)]);
    figure(times[1] / times[0])
}
