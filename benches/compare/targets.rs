//! The speed targets: our throughput over a yardstick's, at the same message size.

use crate::peers::named;
use Timed::{Open, Seal, SealWithHeader};
use masked_aead_bench::{
    subjects::Operation,
    table::{Table, figure, size},
    timing::race_patiently,
};

#[derive(Clone, Copy)]
enum Timed {
    Seal,
    /// With as much associated data as message, counting the message alone.
    SealWithHeader,
    Open,
}

impl Timed {
    fn label(self) -> &'static str {
        match self {
            Seal => "seal",
            SealWithHeader => "seal+aad",
            Open => "open",
        }
    }

    fn operation(self, len: usize) -> Operation {
        match self {
            Seal => Operation::Seal(0),
            SealWithHeader => Operation::Seal(len),
            Open => Operation::Open,
        }
    }
}

const BOTH: &[Timed] = &[Seal, Open];

/// The scheme, its operations, the message's length, the yardstick, the floor and the goal.
type Target = (&'static str, &'static [Timed], usize, &'static str, f64, f64);

/// Set for a Zen 4 core with AVX-512.
const TARGETS: &[Target] = &[
    ("Opp4", BOTH, 16384, "AES-256-GCM", 0.88, 1.2),
    ("Opp6", BOTH, 16384, "AES-256-GCM", 0.66, 0.9),
    ("Opp4", BOTH, 1500, "ChaCha20-Poly1305", 1.9, 3.0),
    ("Opp4", BOTH, 64, "ChaCha20-Poly1305", 1.4, 2.2),
    ("Mro4", BOTH, 16384, "AES-256-GCM-SIV", 1.4, 1.8),
    ("Mro6", BOTH, 16384, "AES-256-GCM-SIV", 1.0, 1.3),
    ("Mro4", BOTH, 1500, "AES-256-GCM-SIV", 1.05, 1.5),
    ("Mrs4", BOTH, 16384, "ChaCha20-Poly1305", 0.52, 0.7),
    ("Mrso4", BOTH, 16384, "ChaCha20-Poly1305", 0.88, 1.2),
    ("Aes128Ocb3", BOTH, 16384, "AES-128-GCM", 1.7, 1.95),
    ("Aes256Ocb3", BOTH, 16384, "AES-256-GCM", 1.45, 1.65),
    ("Aes128Ocb3", BOTH, 1500, "AES-128-GCM", 1.7, 2.6),
    ("Aes128Ocb3", BOTH, 64, "AES-128-GCM", 2.0, 3.2),
    ("Aes128Gocb1", BOTH, 16384, "AES-128-GCM", 1.45, 1.72),
    ("Aes128Gocb2", BOTH, 16384, "AES-128-GCM", 1.35, 1.58),
    ("Aes128Paead1", BOTH, 16384, "AES-128-GCM", 1.4, 1.8),
    ("Aes128Paead2", BOTH, 16384, "AES-128-GCM", 1.4, 1.8),
    ("Aes128Paead1", BOTH, 1500, "AES-128-GCM", 1.3, 2.2),
    ("Aes128Paead1", BOTH, 64, "AES-128-GCM", 1.4, 2.2),
    ("Aes128Paead1/Type1", &[Seal], 16384, "AES-128-GCM", 1.05, 1.6),
    ("Aes128Paead1/Type2", &[Seal], 16384, "AES-128-GCM", 1.05, 1.6),
    ("Aes128Paead1/Type3", &[Seal], 16384, "AES-128-GCM", 1.05, 1.6),
    ("Aes128Paead1/Type4", &[Seal], 16384, "AES-128-GCM", 1.05, 1.6),
    ("Aes128Pauth", &[Seal], 16384, "AES-128-GCM", 1.4, 1.9),
    ("Aes128Dae", BOTH, 16384, "AES-128-GCM-SIV", 2.1, 2.6),
    ("Aes128Daead", BOTH, 16384, "AES-128-GCM-SIV", 2.0, 2.6),
    ("Aes128Dae", BOTH, 64, "AES-128-GCM-SIV", 1.5, 2.5),
    ("PomdSha256", &[Seal, SealWithHeader], 16384, "SHA-256", 0.42, 0.5),
    ("PomdSha256", &[Open], 16384, "SHA-256", 0.38, 0.47),
    ("PomdSha512", &[Seal, SealWithHeader, Open], 16384, "SHA-512", 0.4, 0.55),
    ("Lae2", BOTH, 16384, "ChaCha20-Poly1305", 0.18, 0.35),
    ("Lae2", BOTH, 1500, "ChaCha20-Poly1305", 0.18, 0.35),
    ("Lae3", BOTH, 16384, "ChaCha20-Poly1305", 0.035, 0.07),
    ("Lae1", BOTH, 16384, "ChaCha20-Poly1305", 0.025, 0.05),
];

/// Races each target whose scheme contains `filter` against its yardstick.
pub fn table(filter: &str) -> Table {
    let targets = TARGETS.iter().filter(|row| row.0.to_lowercase().contains(&filter.to_lowercase()));
    let rows: Vec<_> = targets.flat_map(|target| target.1.iter().map(move |timed| (target, timed))).collect();
    let times = race_patiently(rows.iter().flat_map(|&(&(scheme, _, len, yardstick, ..), timed)| {
        let jobs =
            [(named(scheme).job)(timed.operation(len), len), (named(yardstick).job)(Operation::Seal(0), len)];
        jobs.map(|job| job.expect("every target can be timed"))
    }));

    let columns =
        ["operation", "size", "GB/s", "yardstick", "it seals, GB/s", "ratio", "floor", "goal", "reaches"];
    let mut table = Table::new("Speed targets", "scheme", columns);
    for ((&(scheme, _, len, yardstick, floor, goal), timed), times) in rows.into_iter().zip(times.chunks(2)) {
        let ratio = times[1] / times[0];
        let reached = [(goal, "goal"), (floor, "floor")].into_iter().find(|&(bar, _)| ratio >= bar);
        let [ours, theirs] = [0, 1].map(|index| figure(len as f64 / times[index]));
        let [floor, goal] = [floor, goal].map(|bar| bar.to_string());
        let reached = reached.map_or("neither", |(_, bar)| bar);
        table.text_row(
            scheme,
            [timed.label(), &size(len), &ours, yardstick, &theirs, &figure(ratio), &floor, &goal, reached],
        );
    }
    table
}
