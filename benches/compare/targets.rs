//! The speed targets of `targets.tsv`: our throughput over a yardstick's, at the same message size.
//!
//! The floors hold on any x86-64 CPU with AVX2, and the goals are for the best.

use crate::peers::{implementations_of, named};
use cpu::Tier;
use masked_aead_bench::{
    race::{Figure, Race},
    subjects::{Operation, Subject},
    table::{Cell, Table, size},
    traffic::Traffic,
};

/// A group, a scheme, its operations, the message's lengths, the yardstick, the floor and the goal.
type Row = (String, String, String, String, String, f64, f64);

/// Our operation, and the yardstick's, which seals unless it is ourselves.
fn operations(name: &str, len: usize, yardstick: &str) -> [Operation; 2] {
    let (seal, mut traffic) = (Operation::seal(len), Traffic::of(len));
    // As in `13:packet`.
    let (header_len, name) = name.split_once(':').unwrap_or(("", name));
    traffic.header_len = header_len.parse().unwrap_or(traffic.header_len);
    let packets = Operation::Packets(traffic);
    match name {
        "seal" => [seal, seal],
        "open" => [Operation::Open(len), seal],
        "packet" => [packets, packets],
        "open-packet" => [Operation::OpenPackets(traffic), packets],
        "batch" => [Operation::Batches(traffic), packets],
        "open-batch" if yardstick == "itself" => {
            [Operation::OpenBatches(traffic), Operation::OpenPackets(traffic)]
        }
        "open-batch" => [Operation::OpenBatches(traffic), packets],
        "key" => [Operation::NewKey(len); 2],
        "many-keys" => [Operation::ManyKeys(len); 2],
        "once" => [Operation::Once(len), seal],
        _ => panic!("no operation is named {name}"),
    }
}

/// A yardstick is the fastest of these.
fn contenders(yardstick: &str, ours: Subject) -> Vec<Subject> {
    match yardstick {
        "itself" => vec![ours],
        "GCM-128" => implementations_of("AES-128-GCM"),
        "GCM-256" => implementations_of("AES-256-GCM"),
        "GCM-SIV" => implementations_of("AES-128-GCM-SIV"),
        "ChaCha" => implementations_of("ChaCha20-Poly1305"),
        "SHA-256" | "SHA-512" => vec![named(&format!("aws-lc-{yardstick}"))],
        _ => implementations_of(yardstick),
    }
}

/// Races each target whose group or scheme contains `filter` against its yardstick, if that is installed.
pub fn table(race: &mut Race, filter: &str, tier: Tier) -> Table {
    let columns = ["operation", "size", "GB/s", "yardstick", "its GB/s", "ratio", "floor", "goal", "reaches"];
    let mut table = Table::new("Speed targets", "scheme", columns);
    let mut rows = csv::ReaderBuilder::new().delimiter(b'\t').from_reader(&include_bytes!("targets.tsv")[..]);
    for row in rows.deserialize::<Row>() {
        let (group, scheme, names, lengths, yardstick, floor, goal) = row.expect("the file is ours");
        if !format!("{group} {scheme}").to_lowercase().contains(&filter.to_lowercase()) {
            continue;
        }
        let lengths = lengths.split(',').map(|len| len.parse().expect("it is a number"));
        for (len, name) in lengths.flat_map(|len| names.split(',').map(move |name| (len, name))) {
            let [ours, theirs] = operations(name, len, &yardstick);
            let mut speed = |subject: Subject, operation: Operation| {
                // Some jobs set keys up as they run.
                let mut job = tier.limit(|| (subject.try_job)(operation))?;
                let job = Box::new(move |count| tier.limit(|| job(count)));
                Some(race.nanoseconds(job).speed(len * operation.messages()))
            };
            let our_speed = speed(named(&scheme), ours).expect("the scheme has this operation");
            let speeds =
                contenders(&yardstick, named(&scheme)).into_iter().filter_map(|peer| speed(peer, theirs));
            let Some(their_speed) = speeds.reduce(|best, other| best.with(other, f64::max)) else { continue };
            let ratio = our_speed.clone() / their_speed.clone();
            let cells = [
                name.into(),
                (&*size(len)).into(),
                our_speed.into(),
                (&*yardstick).into(),
                their_speed.into(),
                ratio.clone().into(),
                (&*floor.to_string()).into(),
                (&*goal.to_string()).into(),
                highest_bar(ratio, floor, goal),
            ];
            table.row(&scheme, cells);
        }
    }
    table
}

fn highest_bar(ratio: Figure, floor: f64, goal: f64) -> Cell {
    Cell::new(move |results| match results.value(&ratio) {
        ratio if ratio >= goal => "goal".into(),
        ratio if ratio >= floor => "floor".into(),
        _ => "neither".into(),
    })
}
