//! What one family's paper measures, or one family's design claims.

use crate::Chosen;
use aes::Aes128;
use lanes::{
    aes::{BATCH, Block, Cipher, Keyed, Vector},
    cpu::Tier,
    with_cipher,
};
use masked_aead::{dae, gocb, pae};
use masked_aead_bench::{
    subjects::{Buffer, Operation, keyed, random_read},
    table::{Table, figure, size},
    timing::{Job, cycles, job},
};
use std::hint::black_box;

pub fn key_setup(chosen: &Chosen) -> Vec<Table> {
    let mut table = Table::new("Key setup, in cycles", "scheme", ["set up and wipe"]);
    let subjects: Vec<_> = chosen.0.iter().filter(|(subject, _)| !subject.name.contains('/')).collect();
    for (subject, tier) in subjects {
        table.row(subject.name, tier.limit(|| cycles(subject.key_setup.map(|job| job()))));
    }
    vec![table]
}

/// The GOCB paper's table V.
pub fn random_reads(chosen: &Chosen) -> Vec<Table> {
    const LENGTHS: [u64; 4] = [1 << 10, 1 << 20, 1 << 30, 1 << 40];
    let columns = ["in 1 KiB", "in 1 MiB", "in 1 GiB", "in 1 TiB"];
    let mut table = Table::new("Reading one block at a random index, in cycles per byte", "scheme", columns);
    let mut row = |name, read: fn(u64) -> Job| {
        if let Some(jobs) = chosen.jobs(name, || LENGTHS.map(read).into()) {
            table.row(name, cycles(jobs).into_iter().map(|cost| cost / 16.0));
        }
    };
    row("Aes128Ocb3", random_read::<gocb::Aes128Ocb3>);
    row("Aes128Gocb1", random_read::<gocb::Aes128Gocb1>);
    row("Aes128Gocb2", random_read::<gocb::Aes128Gocb2>);
    vec![table]
}

/// The limit of a back end: its AES alone.
fn ecb(len: usize) -> Job {
    #[inline(always)]
    fn encrypt<C: Cipher>(cipher: C, data: &mut [u8]) {
        let zeros = [cipher.splat(Block::ZERO); BATCH];
        for batch in data.chunks_exact_mut(BATCH * C::Vector::LEN) {
            let mut vectors = zeros;
            for (vector, bytes) in vectors.iter_mut().zip(batch.chunks_exact(C::Vector::LEN)) {
                *vector = cipher.load(bytes);
            }
            vectors = cipher.crypt::<BATCH, false>(vectors, zeros);
            for (vector, bytes) in vectors.iter().zip(batch.chunks_exact_mut(C::Vector::LEN)) {
                vector.store(bytes);
            }
        }
    }
    let (key, mut data) = (Keyed::<Aes128>::new(&[7; 16].into()), Buffer::new(len, 0));
    job(move || {
        let data = black_box(&mut *data);
        with_cipher!(key.forward(), |cipher| encrypt(cipher, data));
    })
}

pub fn against_ecb(chosen: &Chosen) -> Vec<Table> {
    const LEN: usize = 16384;
    const SCHEMES: [&str; 4] = ["Aes128Ocb3", "Aes128Gocb1", "Aes128Gocb2", "Aes128Paead1"];
    let title = "Speed at 16 KiB on each AES back end, in percent of an ECB loop of the same width";
    let mut table = Table::new(title, "scheme", ["back end", "ECB's cycles per byte", "seal", "open"]);
    for (subject, best) in chosen.0.iter().filter(|(subject, _)| SCHEMES.contains(&subject.name)) {
        for (tier, backend) in Tier::distinct(subject.backend).into_iter().filter(|(tier, _)| tier <= best) {
            let ours = |operation| (subject.job)(operation, LEN).expect("an AEAD has both");
            let costs = cycles(tier.limit(|| [ecb(LEN), ours(Operation::Seal(0)), ours(Operation::Open)]));
            let figures = [costs[0] / LEN as f64, 100.0 * costs[0] / costs[1], 100.0 * costs[0] / costs[2]];
            table.text_row(subject.name, [backend.to_owned()].into_iter().chain(figures.map(figure)));
        }
    }
    vec![table]
}

/// The PAE paper's table 19.
pub fn header_vectors(chosen: &Chosen) -> Vec<Table> {
    const COUNTS: [usize; 5] = [1, 2, 3, 4, 8];
    static HEADER: [u8; 512] = [0x5a; 512];
    let columns = ["plain".to_owned()].into_iter().chain(COUNTS.map(|count| format!("in {count}")));
    let mut table =
        Table::new("A 512-byte header as a vector of strings, in cycles per byte", "scheme", columns);
    macro_rules! row {
        ($module:ident :: $scheme:ident) => {
            let cut = |count: usize| {
                let (cipher, strings) =
                    (keyed::<$module::$scheme>(), Vec::from_iter(HEADER.chunks(512usize.div_ceil(count))));
                job(move || {
                    cipher.encrypt_with_headers(black_box(&[0; 16].into()), &strings, (&mut [][..]).into())
                })
            };
            let plain = || masked_aead_bench::subjects::aead::<$module::$scheme>(Operation::Seal(512), 0);
            if let Some(jobs) =
                chosen.jobs(stringify!($scheme), || plain().into_iter().chain(COUNTS.map(cut)).collect())
            {
                table.row(stringify!($scheme), cycles(jobs).into_iter().map(|cost| cost / 512.0));
            }
        };
    }
    row!(pae::Aes128Paead1);
    row!(pae::Aes128Paead2);
    row!(dae::Aes128Daead);
    vec![table]
}

/// The p-OMD paper's figure 7, and for contrast what a header costs in the other families.
pub fn pomd_headers(chosen: &Chosen) -> Vec<Table> {
    const HEADERS: [usize; 6] = [0, 4096, 8192, 16384, 24576, 32768];
    const SCHEMES: [&str; 4] = ["PomdSha256", "PomdSha512", "Opp4", "Aes128Ocb3"];
    let title = "Sealing 16 KiB against the associated data's length, in percent of the time without";
    let mut table = Table::new(title, "scheme", HEADERS[1..].iter().copied().map(size));
    for (subject, tier) in chosen.0.iter().filter(|(subject, _)| SCHEMES.contains(&subject.name)) {
        let costs = cycles(
            tier.limit(|| HEADERS.map(|len| (subject.job)(Operation::Seal(len), 16384).expect("an AEAD"))),
        );
        table.row(subject.name, costs[1..].iter().map(|cost| 100.0 * cost / costs[0]));
    }
    vec![table]
}
