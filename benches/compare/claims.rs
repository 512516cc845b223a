//! The papers' headline results, measured again.

use crate::peers::named;
use lanes::cpu::Tier;
use masked_aead::gocb::{Aes128Gocb1, Aes128Gocb2, Aes128Ocb3};
use masked_aead_bench::{
    subjects::{Operation, random_read},
    table::{Table, figure},
    timing::{Job, race_patiently},
};

fn seal(name: &str, len: usize, header_len: usize) -> Job {
    (named(name).job)(Operation::Seal(header_len), len).expect("all can seal")
}

pub fn table() -> Table {
    let pair = |first, second, len| [seal(first, len, 0), seal(second, len, 0)];
    let field = |name| pair(name, "Aes128Paead1", 2048);
    let read = |ours: fn(u64) -> Job| [ours(1 << 20), random_read::<Aes128Ocb3>(1 << 20)];
    let free_header = |name| [seal(name, 16384, 16384), seal(name, 16384, 0)];
    let portable = Tier::Portable.limit(|| seal("Lae2", 1500, 0));
    let rows = [
        ("OPP4 against AES-256-GCM, 16 KiB", "1.87", pair("Opp4", "AES-256-GCM", 16384)),
        ("OPP4 against ChaCha20-Poly1305, 16 KiB", "3.80", pair("Opp4", "ChaCha20-Poly1305", 16384)),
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
        ("LAE2 against its portable back end, 1500 B", "", [seal("Lae2", 1500, 0), portable]),
    ];
    let (labels, jobs): (Vec<_>, Vec<_>) =
        rows.into_iter().map(|(claim, paper, jobs)| ((claim, paper), jobs)).unzip();
    let times = race_patiently(jobs.into_iter().flatten());
    let mut table = Table::new("The papers' claims", "times as fast", ["in the paper", "here"]);
    for ((claim, paper), times) in labels.into_iter().zip(times.chunks(2)) {
        table.text_row(claim, [paper, &figure(times[1] / times[0])]);
    }
    table
}
