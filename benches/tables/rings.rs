//! What rings and parts add to the cost of `chunked`.

use crate::plan::{Chosen, Plan};
use masked_aead::chunked::{Aes256Daead, Aes256Ocb3, CHUNK_LEN, Chunked, Keyring, MisuseResistant, Mro6};
use masked_aead_bench::{
    job::{Job, job, keyed},
    subjects::{Operation, aead},
    table::Table,
};
use std::thread;

fn open_in_a_ring_of(count: u32) -> Job {
    let key = |id: u32| id.to_le_bytes().into_iter().cycle().take(32).collect();
    let ring_of = |id| Keyring::<Aes256Ocb3>::new(id, &key(id));
    let ring = (1..count).fold(ring_of(0), |ring, id| ring.with_key(id, &key(id)).unwrap());
    // The records name keys from all over the ring.
    let record = |turn: u32| ring_of(turn * 61 % count).encrypt(&[0; 100][..]).unwrap();
    let records = Vec::from_iter((0..16).map(record));
    let mut turn = 0;
    job(move || {
        turn = (turn + 1) % records.len();
        ring.decrypt(&records[turn][..]).unwrap()
    })
}

pub fn by_size(chosen: &Chosen, plan: &mut Plan) {
    let mut table =
        Table::new("Opening a ring's record of 100 bytes, in cycles", "suite", ["1 key", "1,000 keys"]);
    if let Some(jobs) = chosen.jobs("Aes256Ocb3", || [1, 1000].map(open_in_a_ring_of)) {
        table.row("Aes256Ocb3", jobs.map(|job| plan.race.cycles(job)));
    }
    plan.tables.push(table);
}

const PART_LEN: usize = 5 << 20;
/// Each thread seals so many, which hides the time that it takes to start.
const PARTS: usize = 4;

fn seal_parts<S: MisuseResistant<Aead: Sync> + 'static>(threads: usize) -> Job {
    let cipher = keyed::<Chunked<S>>();
    let sealer = cipher.part_sealer(b"", &cipher.begin_parts(b"").unwrap()).unwrap();
    let part = vec![0x5a; PART_LEN];
    job(move || {
        let work = || (0..PARTS).for_each(|_| _ = std::hint::black_box(sealer.seal_part(0, &part)));
        thread::scope(|scope| {
            (1..threads).for_each(|_| _ = scope.spawn(work));
            work();
        });
    })
}

pub fn parts(chosen: &Chosen, plan: &mut Plan) {
    let columns = ["the AEAD on 16 KiB", "one thread", "two threads"];
    let mut table = Table::new("Sealing parts of 5 MiB, in GB/s", "suite", columns);
    fn jobs<S: MisuseResistant<Aead: Sync> + 'static>() -> [Job; 3] {
        [aead::<S::Aead>(Operation::seal(CHUNK_LEN)).unwrap(), seal_parts::<S>(1), seal_parts::<S>(2)]
    }
    for (name, jobs) in [("Aes256Daead", jobs::<Aes256Daead> as fn() -> _), ("Mro6", jobs::<Mro6>)] {
        if let Some(jobs) = chosen.jobs(name, jobs) {
            let lengths = [CHUNK_LEN, PARTS * PART_LEN, 2 * PARTS * PART_LEN];
            table.row(
                name,
                jobs.into_iter().zip(lengths).map(|(job, len)| plan.race.nanoseconds(job).speed(len)),
            );
        }
    }
    plan.tables.push(table);
}
