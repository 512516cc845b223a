//! What one family's paper measures, or one family's design claims.

use crate::plan::{Chosen, Plan};
use aes::Aes128;
use aes_kernels::{Block, Cipher, Keyed, with_cipher};
use cpu::Tier;
use masked_aead::{aead::Nonce, dae, gocb, opp_mro, pae};
use masked_aead_bench::{
    job::{Job, job, keyed},
    subjects::{Operation, random_read},
    table::{Cell, Table, size},
};
use std::hint::black_box;

pub fn key_setup(chosen: &Chosen, plan: &mut Plan) {
    let mut table = Table::new("Key setup, in cycles", "scheme", ["set up and wipe"]);
    for (subject, tier) in chosen.0.iter().filter(|(subject, _)| !subject.name.contains('/')) {
        // A key chooses its back end as it is set up, so the limit must hold while the job runs.
        let mut setup = subject.job(Operation::KeySetup);
        let tier = *tier;
        table.row(subject.name, [plan.race.cycles(Box::new(move |count| tier.limit(|| setup(count))))]);
    }
    plan.tables.push(table);
}

/// The GOCB paper's table V, and OPP.
pub fn random_reads(chosen: &Chosen, plan: &mut Plan) {
    const LENGTHS: [u64; 4] = [1 << 10, 1 << 20, 1 << 30, 1 << 40];
    let columns = ["in 1 KiB", "in 1 MiB", "in 1 GiB", "in 1 TiB"];
    let mut table = Table::new("Reading one block at a random index, in cycles per byte", "scheme", columns);
    let mut row = |name, block_len, read: fn(u64) -> Job| {
        if let Some(jobs) = chosen.jobs(name, || LENGTHS.map(read)) {
            table.row(name, jobs.map(|job| plan.race.cycles(job).per(block_len)));
        }
    };
    row("Aes128Ocb3", 16, random_read::<gocb::Aes128Ocb3, 16>);
    row("Aes128Gocb1", 16, random_read::<gocb::Aes128Gocb1, 16>);
    row("Aes128Gocb2", 16, random_read::<gocb::Aes128Gocb2, 16>);
    row("Opp4", 128, random_read::<opp_mro::Opp4, 128>);
    plan.tables.push(table);
}

/// The limit of a back end: its AES alone.
fn ecb(len: usize) -> Job {
    let key = Keyed::<Aes128>::new(&[7; 16].into());
    let mut blocks = vec![Block::ZERO; len / 16 + 4];
    let start = blocks.as_ptr().align_offset(64);
    job(move || {
        let blocks = black_box(&mut blocks[start..][..len / 16]);
        with_cipher!(key.forward(), |cipher| cipher.encrypt_all(blocks));
    })
}

pub fn against_ecb(chosen: &Chosen, plan: &mut Plan) {
    const LEN: usize = 16384;
    const SCHEMES: [&str; 4] = ["Aes128Ocb3", "Aes128Gocb1", "Aes128Gocb2", "Aes128Paead1"];
    let title = "Speed at 16 KiB on each AES back end, in percent of an ECB loop of the same width";
    let mut table = Table::new(title, "scheme", ["back end", "ECB's cycles per byte", "seal", "open"]);
    let backends = Tier::distinct(aes_kernels::backend);
    let limits = Vec::from_iter(backends.iter().map(|(tier, _)| plan.race.cycles(tier.limit(|| ecb(LEN)))));
    for (subject, best) in chosen.0.iter().filter(|(subject, _)| SCHEMES.contains(&subject.name)) {
        for ((tier, backend), ecb) in backends.iter().zip(&limits).filter(|((tier, _), _)| tier <= best) {
            let mut percent =
                |operation| ecb.clone() / plan.race.cycles(tier.limit(|| subject.job(operation))) * 100.0;
            let figures =
                [ecb.clone().per(LEN), percent(Operation::seal(LEN)), percent(Operation::Open(LEN))];
            table.row(subject.name, [Cell::from(*backend)].into_iter().chain(figures.map(Cell::from)));
        }
    }
    plan.tables.push(table);
}

/// The PAE paper's table 19.
pub fn header_vectors(chosen: &Chosen, plan: &mut Plan) {
    const COUNTS: [usize; 5] = [1, 2, 3, 4, 8];
    static HEADER: [u8; 512] = [0x5a; 512];
    let columns = ["plain".to_owned()].into_iter().chain(COUNTS.map(|count| format!("in {count}")));
    let mut table =
        Table::new("A 512-byte header as a vector of strings, in cycles per byte", "scheme", columns);
    macro_rules! row {
        ($module:ident :: $scheme:ident) => {
            let cut = |count: usize| {
                let cipher = keyed::<$module::$scheme>();
                let nonce = Nonce::<$module::$scheme>::default();
                let strings = Vec::from_iter(HEADER.chunks(HEADER.len().div_ceil(count)));
                job(move || cipher.encrypt_with_headers(black_box(&nonce), &strings, (&mut [][..]).into()))
            };
            let header_alone = Operation::Seal { len: 0, header_len: HEADER.len() };
            let plain = || masked_aead_bench::subjects::aead::<$module::$scheme>(header_alone);
            let jobs = || Vec::from_iter(plain().into_iter().chain(COUNTS.map(cut)));
            if let Some(jobs) = chosen.jobs(stringify!($scheme), jobs) {
                table.row(
                    stringify!($scheme),
                    jobs.into_iter().map(|job| plan.race.cycles(job).per(HEADER.len())),
                );
            }
        };
    }
    row!(pae::Aes128Paead1);
    row!(pae::Aes128Paead2);
    row!(dae::Aes128Daead);
    plan.tables.push(table);
}

/// The p-OMD paper's figure 7, and for contrast what a header costs in the other families.
pub fn pomd_headers(chosen: &Chosen, plan: &mut Plan) {
    const HEADERS: [usize; 5] = [4096, 8192, 16384, 24576, 32768];
    const SCHEMES: [&str; 4] = ["PomdSha256", "PomdSha512", "Opp4", "Aes128Ocb3"];
    let title = "Sealing 16 KiB against the associated data's length, in percent of the time without";
    let mut table = Table::new(title, "scheme", HEADERS.map(size));
    for (subject, tier) in chosen.0.iter().filter(|(subject, _)| SCHEMES.contains(&subject.name)) {
        let mut with = |header_len| {
            plan.race.cycles(tier.limit(|| subject.job(Operation::Seal { len: 16384, header_len })))
        };
        let without = with(0);
        table.row(subject.name, HEADERS.map(|header_len| with(header_len) / without.clone() * 100.0));
    }
    plan.tables.push(table);
}
