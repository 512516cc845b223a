//! The speed targets: our throughput over a yardstick's, at the same message size.

use crate::peers::named;
use Timed::*;
use masked_aead_bench::{
    race::Race,
    subjects::Operation,
    table::{Cell, Table, size},
    traffic::Traffic,
};

#[derive(Clone, Copy)]
enum Timed {
    Seal,
    /// With as much associated data as message, counting the message alone.
    SealWithHeader,
    Open,
    Packet,
    OpenPacket,
    Batch,
    OpenBatch,
}

impl Timed {
    fn label(self) -> &'static str {
        match self {
            Seal => "seal",
            SealWithHeader => "seal+aad",
            Open => "open",
            Packet => "packet",
            OpenPacket => "open-packet",
            Batch => "batch",
            OpenBatch => "open-batch",
        }
    }

    /// Our operation, and the yardstick's, which always seals.
    fn operations(self, len: usize) -> [Operation; 2] {
        let traffic = Traffic::of(len);
        let ours = match self {
            Seal => Operation::seal(len),
            SealWithHeader => Operation::Seal { len, header_len: len },
            Open => Operation::Open(len),
            Packet => Operation::Packets(traffic),
            OpenPacket => Operation::OpenPackets(traffic),
            Batch => Operation::Batches(traffic),
            OpenBatch => Operation::OpenBatches(traffic),
        };
        [ours, ours.traffic().map_or(Operation::seal(len), Operation::Packets)]
    }
}

/// The scheme, its operations, the message's length, the yardstick, the floor and the goal.
type Target = (&'static str, &'static [Timed], usize, &'static str, f64, f64);

/// The floors are for a Zen 4 or a Zen 5, and the goals for a Zen 5.
const TARGETS: &[Target] = &[
    ("Opp4", &[Seal, Open], 16384, "AES-256-GCM", 0.88, 1.2),
    ("Opp6", &[Seal, Open], 16384, "AES-256-GCM", 0.66, 0.9),
    ("Opp4", &[Seal, Open], 1500, "ChaCha20-Poly1305", 1.9, 4.0),
    ("Opp4", &[Seal, Open], 64, "ChaCha20-Poly1305", 1.4, 2.2),
    ("Mro4", &[Seal, Open], 16384, "AES-256-GCM-SIV", 1.4, 3.2),
    ("Mro6", &[Seal, Open], 16384, "AES-256-GCM-SIV", 1.0, 2.4),
    ("Mro4", &[Seal, Open], 1500, "AES-256-GCM-SIV", 1.05, 2.0),
    ("Mrs4", &[Seal, Open], 16384, "ChaCha20-Poly1305", 0.52, 0.9),
    ("Mrso4", &[Seal, Open], 16384, "ChaCha20-Poly1305", 0.88, 1.6),
    ("Aes128Ocb3", &[Seal, Open], 16384, "AES-128-GCM", 1.7, 2.05),
    ("Aes256Ocb3", &[Seal, Open], 16384, "AES-256-GCM", 1.45, 1.65),
    ("Aes128Ocb3", &[Seal, Open], 1500, "AES-128-GCM", 1.7, 2.6),
    ("Aes128Ocb3", &[Seal, Open], 64, "AES-128-GCM", 2.0, 4.5),
    ("Aes128Gocb1", &[Seal, Open], 16384, "AES-128-GCM", 1.45, 1.72),
    ("Aes128Gocb2", &[Seal, Open], 16384, "AES-128-GCM", 1.35, 1.7),
    ("Aes128Paead1", &[Seal, Open], 16384, "AES-128-GCM", 1.4, 1.8),
    ("Aes128Paead2", &[Seal, Open], 16384, "AES-128-GCM", 1.4, 1.8),
    ("Aes128Paead1", &[Seal, Open], 1500, "AES-128-GCM", 1.3, 2.2),
    ("Aes128Paead1", &[Seal, Open], 64, "AES-128-GCM", 1.4, 3.2),
    ("Aes128Paead1/Type1", &[Seal], 16384, "AES-128-GCM", 1.05, 1.6),
    ("Aes128Paead1/Type2", &[Seal], 16384, "AES-128-GCM", 1.05, 1.8),
    ("Aes128Paead1/Type3", &[Seal], 16384, "AES-128-GCM", 1.05, 1.6),
    ("Aes128Paead1/Type4", &[Seal], 16384, "AES-128-GCM", 1.05, 1.6),
    ("Aes128Pauth", &[Seal], 16384, "AES-128-GCM", 1.4, 1.9),
    ("Aes128Dae", &[Seal, Open], 16384, "AES-128-GCM-SIV", 2.1, 5.3),
    ("Aes128Daead", &[Seal, Open], 16384, "AES-128-GCM-SIV", 2.0, 5.2),
    ("Aes128Dae", &[Seal, Open], 64, "AES-128-GCM-SIV", 1.5, 3.8),
    ("PomdSha256", &[Seal, SealWithHeader], 16384, "SHA-256", 0.42, 0.55),
    ("PomdSha256", &[Open], 16384, "SHA-256", 0.38, 0.55),
    ("PomdSha512", &[Seal, SealWithHeader, Open], 16384, "SHA-512", 0.4, 0.55),
    ("Lae2", &[Seal, Open], 16384, "ChaCha20-Poly1305", 0.17, 0.45),
    ("Lae2", &[Seal, Open], 1500, "ChaCha20-Poly1305", 0.18, 0.45),
    ("Lae3", &[Seal, Open], 16384, "ChaCha20-Poly1305", 0.033, 0.07),
    ("Lae1", &[Seal, Open], 16384, "ChaCha20-Poly1305", 0.024, 0.05),
    ("Aes128Ocb3", &[Seal, Open], 16384, "gcrypt-AES-128-OCB", 1.15, 1.45),
    ("Aes128Daead", &[Seal, Open], 16384, "gcrypt-AES-128-GCM-SIV", 1.15, 1.65),
    ("Mro4", &[Seal, Open], 16384, "gcrypt-AES-256-GCM-SIV", 0.85, 1.2),
    ("Opp4", &[Seal, Open], 16384, "openssl-ChaCha20-Poly1305", 2.2, 4.2),
    ("Aes128Ocb3", &[Packet], 64, "intel-AES-128-GCM", 1.2, 1.6),
    ("Aes128Ocb3", &[OpenPacket], 64, "intel-AES-128-GCM", 0.95, 1.3),
    ("Aes128Ocb3", &[Packet], 576, "intel-AES-128-GCM", 1.2, 1.7),
    ("Aes128Ocb3", &[Packet], 1400, "intel-AES-128-GCM", 1.3, 1.75),
    ("Aes128Ocb3", &[OpenPacket], 1400, "intel-AES-128-GCM", 1.15, 1.6),
    ("Aes256Ocb3", &[Packet], 1400, "intel-AES-256-GCM", 1.15, 1.5),
    ("Aes128Gocb1", &[Packet], 64, "intel-AES-128-GCM", 1.0, 1.5),
    ("Aes128Gocb1", &[Packet], 1400, "intel-AES-128-GCM", 1.1, 1.5),
    ("Aes128Paead1", &[Packet], 64, "intel-AES-128-GCM", 0.85, 1.2),
    ("Aes128Paead1", &[Packet], 1400, "intel-AES-128-GCM", 1.05, 1.4),
    ("Aes128Daead", &[Packet, OpenPacket], 64, "intel-AES-128-GCM", 0.33, 0.5),
    ("Aes128Daead", &[Packet, OpenPacket], 1400, "intel-AES-128-GCM", 0.52, 0.7),
    ("Opp4", &[Packet], 64, "ChaCha20-Poly1305", 1.5, 2.2),
    ("Opp4", &[OpenPacket], 64, "ChaCha20-Poly1305", 1.35, 2.0),
    ("Opp6", &[Packet], 64, "ChaCha20-Poly1305", 1.1, 1.6),
    ("Opp4", &[Packet], 1400, "ChaCha20-Poly1305", 2.5, 3.6),
    ("Opp4", &[OpenPacket], 1400, "ChaCha20-Poly1305", 2.2, 3.0),
    ("Mro4", &[Packet, OpenPacket], 64, "AES-256-GCM-SIV", 0.68, 1.0),
    ("Aes128Ocb3", &[Batch], 64, "intel-AES-128-GCM", 2.3, 4.5),
    ("Aes128Ocb3", &[OpenBatch], 64, "intel-AES-128-GCM", 2.0, 4.0),
    ("Aes128Ocb3", &[Batch, OpenBatch], 576, "intel-AES-128-GCM", 1.5, 2.6),
    ("Aes128Ocb3", &[Batch, OpenBatch], 1400, "intel-AES-128-GCM", 1.4, 2.1),
    ("Aes128Gocb1", &[Batch], 64, "intel-AES-128-GCM", 1.8, 3.5),
    ("Aes128Paead1", &[Batch], 64, "intel-AES-128-GCM", 1.4, 3.0),
    ("Aes128Daead", &[Batch, OpenBatch], 64, "intel-AES-128-GCM", 0.8, 1.8),
    ("Opp4", &[Batch, OpenBatch], 64, "ChaCha20-Poly1305", 2.7, 6.0),
    ("Opp6", &[Batch, OpenBatch], 64, "ChaCha20-Poly1305", 2.0, 4.5),
    ("Mro4", &[Batch, OpenBatch], 64, "AES-256-GCM-SIV", 1.5, 3.0),
    ("Mrs4", &[Batch, OpenBatch], 1400, "ChaCha20-Poly1305", 1.5, 2.8),
    ("PomdSha256", &[Batch, OpenBatch], 1400, "SHA-256", 0.75, 1.5),
    ("PomdSha512", &[Batch, OpenBatch], 1400, "SHA-512", 1.2, 2.5),
];

/// Races each target whose scheme contains `filter` against its yardstick, if that is installed.
pub fn table(race: &mut Race, filter: &str) -> Table {
    let columns =
        ["operation", "size", "GB/s", "yardstick", "it seals, GB/s", "ratio", "floor", "goal", "reaches"];
    let mut table = Table::new("Speed targets", "scheme", columns);
    for &(scheme, operations, len, yardstick, floor, goal) in TARGETS {
        for timed in operations.iter().filter(|_| scheme.to_lowercase().contains(&filter.to_lowercase())) {
            let [ours, theirs] = timed.operations(len);
            let Some(their_job) = (named(yardstick).try_job)(theirs) else { continue };
            let our_speed = race.nanoseconds(named(scheme).job(ours)).speed(len * ours.messages());
            let their_speed = race.nanoseconds(their_job).speed(len * theirs.messages());
            let ratio = our_speed.clone() / their_speed.clone();
            let measured = ratio.clone();
            let reaches = Cell::new(move |results| {
                let bars = [(goal, "goal"), (floor, "floor"), (0.0, "neither")];
                bars.iter()
                    .find(|(bar, _)| results.value(&measured) >= *bar)
                    .expect("it is positive")
                    .1
                    .to_owned()
            });
            let cells = [
                timed.label().into(),
                (&*size(len)).into(),
                our_speed.into(),
                yardstick.into(),
                their_speed.into(),
                ratio.into(),
                (&*floor.to_string()).into(),
                (&*goal.to_string()).into(),
                reaches,
            ];
            table.row(scheme, cells);
        }
    }
    table
}
