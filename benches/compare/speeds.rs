//! Tables of our schemes and the peers, side by side.

use crate::peers::{self, named};
use masked_aead_bench::{
    race::Race,
    subjects::{Operation, Subject},
    table::{Cell, Table, size},
    traffic::Traffic,
};

const SIZES: [usize; 4] = [64, 1500, 16384, 1 << 20];

fn speeds_of(race: &mut Race, title: &str, subjects: impl IntoIterator<Item = Subject>) -> Table {
    let mut table = Table::new(title, "scheme", ["library".to_owned()].into_iter().chain(SIZES.map(size)));
    for subject in subjects {
        let Some(jobs) = subject.jobs(SIZES.map(Operation::seal)) else { continue };
        let speeds = jobs.into_iter().zip(SIZES).map(|(job, len)| race.nanoseconds(job).speed(len).into());
        table.row(subject.name, [Cell::from(subject.family)].into_iter().chain(speeds));
    }
    table
}

/// Each of our schemes, and every peer.
pub fn messages(race: &mut Race) -> Table {
    let ours = [
        "Aes128Ocb3",
        "Aes256Ocb3",
        "Aes128Gocb1",
        "Aes128Gocb2",
        "Aes128Paead1",
        "Aes128Pauth",
        "Aes128Dae",
        "Aes128Daead",
        "Aes256Daead",
        "Opp4",
        "Opp6",
        "Mro4",
        "Mro6",
        "Mrs4",
        "Mrso4",
        "PomdSha256",
        "PomdSha512",
        "Lae1",
        "Lae2",
        "Lae3",
    ];
    speeds_of(
        race,
        "Sealing beside other libraries, in GB/s",
        ours.map(named).into_iter().chain(peers::all()),
    )
}

pub fn rustcrypto(race: &mut Race) -> Table {
    let subjects = peers::all().into_iter().filter(|subject| subject.family == "RustCrypto");
    speeds_of(race, "RustCrypto's crates, in GB/s", subjects)
}

pub fn packets(race: &mut Race) -> Table {
    const fn real(len: Option<usize>) -> Traffic {
        Traffic { len, header_len: 13 }
    }
    const TRAFFIC: [Traffic; 4] = [real(Some(61)), real(Some(573)), real(Some(1397)), real(None)];
    let ours =
        ["Aes128Ocb3", "Aes128Paead1", "Aes128Daead", "Opp4", "Mro4", "Mrs4", "PomdSha256", "PomdSha512"];
    let peers = [
        "intel-AES-128-GCM",
        "ring-AES-128-GCM",
        "AES-128-GCM",
        "gcrypt-AES-128-OCB",
        "AES-128-GCM-SIV",
        "gcrypt-AES-128-GCM-SIV",
        "ChaCha20-Poly1305",
        "AEGIS-128L",
        "AEGIS-128X2",
    ];
    let title = "Sealing packets beside other libraries, in nanoseconds each";
    let mut table =
        Table::new(title, "scheme", TRAFFIC.map(|it| Traffic { len: it.len, ..Traffic::MIXED }.label()));
    for name in ours.into_iter().chain(peers) {
        let singly: fn(Traffic) -> Operation = Operation::Packets;
        for (suffix, operation) in [("", singly), (" in batches", Operation::Batches)] {
            let Some(jobs) = named(name).jobs(TRAFFIC.map(operation)) else { continue };
            let each = |(job, traffic): (_, Traffic)| race.nanoseconds(job).per(traffic.count());
            table.row(&format!("{name}{suffix}"), jobs.into_iter().zip(TRAFFIC).map(each));
        }
    }
    table
}

/// Shapes that no target names, so that tuning cannot favour those that one does.
pub fn shapes(race: &mut Race, scheme: &str) -> Table {
    let headers = [0, 5, 8, 13, 16, 20, 40].map(|header_len| Traffic { header_len, ..Traffic::of(64) });
    let lengths = [1, 40, 100, 200, 576, 1400, 9000].map(Traffic::of);
    let columns = ["traffic", "packet", "open-packet", "batch", "open-batch", "batch against the loop"];
    let mut table = Table::new("Packets of other shapes, in nanoseconds each", "scheme", columns);
    let subjects = masked_aead_bench::subjects::ours().into_iter().filter(|subject| !subject.is_variant());
    for subject in subjects.filter(|subject| subject.name.to_lowercase().contains(&scheme.to_lowercase())) {
        for traffic in headers.into_iter().chain(lengths).chain([Traffic::MIXED]) {
            let operations =
                [Operation::Packets, Operation::OpenPackets, Operation::Batches, Operation::OpenBatches];
            let Some(jobs) = subject.jobs(operations.map(|operation| operation(traffic))) else { continue };
            let mut figures =
                Vec::from_iter(jobs.into_iter().map(|job| race.nanoseconds(job).per(traffic.count())));
            let [sealing, opening] = [0, 1].map(|index| figures[index].clone() / figures[index + 2].clone());
            figures.push(sealing.with(opening, f64::min));
            table.row(
                subject.name,
                [Cell::from(&*traffic.label())].into_iter().chain(figures.into_iter().map(Cell::from)),
            );
        }
    }
    table
}

pub fn key_setup(race: &mut Race) -> Table {
    let schemes = ["Ocb3", "Gocb1", "Paead1", "Daead"];
    let mut table =
        Table::new("Setting up an AES key, in cycles", "key", ["aws-lc GCM"].iter().chain(&schemes));
    for bits in [128, 256] {
        let names =
            [format!("AES-{bits}-GCM")].into_iter().chain(schemes.map(|scheme| format!("Aes{bits}{scheme}")));
        table
            .row(&format!("Aes{bits}"), names.map(|name| race.cycles(named(&name).job(Operation::KeySetup))));
    }
    table
}
