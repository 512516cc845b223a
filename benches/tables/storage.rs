//! `storage`'s keys, beside the typed cipher whose bytes they write.

use crate::plan::{Chosen, Plan};
use masked_aead::{
    chunked::ChunkedAes256Ocb3,
    storage::{Keys, Scheme},
};
use masked_aead_bench::{
    job::{job, keyed},
    streams::{STREAM_LEN, stream},
    table::Table,
};
use std::io::Write;

const SCHEME: &str = "Aes256Ocb3";

fn keys(numbers: std::ops::Range<usize>) -> Keys {
    Keys::from_text(String::from_iter(numbers.map(|number| format!("{number:064x}\n"))))
        .expect("they are keys")
}

fn seal(keys: &Keys, message: &[u8], output: &mut dyn Write) {
    let mut writer = keys.writer(Scheme::Ocb3, b"", output).unwrap();
    writer.write_all(message).unwrap();
    writer.finish().unwrap();
}

pub fn streams(chosen: &Chosen, plan: &mut Plan) {
    let mut table = Table::new("Streams of 1 MiB, in GB/s", "", ["`Keys`", "`ChunkedAes256Ocb3`", "ratio"]);
    let pairs = chosen.jobs(SCHEME, || {
        let (keys, cipher) = (&*Box::leak(keys(0..1).into()), &*Box::leak(keyed::<ChunkedAes256Ocb3>()));
        let seal_typed = |message: &[u8], output: &mut dyn Write| {
            let mut writer = cipher.writer(b"", output).unwrap();
            writer.write_all(message).unwrap();
            writer.finish().unwrap();
        };
        (
            stream(|message, output| seal(keys, message, output), |sealed| keys.reader(b"", sealed).unwrap()),
            stream(seal_typed, |sealed| cipher.reader(b"", sealed).unwrap()),
        )
    });
    if let Some((erased, typed)) = pairs {
        for (name, jobs) in [("write", [erased.seal, typed.seal]), ("read", [erased.open, typed.open])] {
            let [erased, typed] = jobs.map(|job| plan.race.nanoseconds(job).speed(STREAM_LEN));
            table.row(name, [erased.clone(), typed.clone(), erased / typed]);
        }
    }
    plan.tables.push(table);
}

pub fn key_search(chosen: &Chosen, plan: &mut Plan) {
    const COUNTS: [usize; 4] = [1, 16, 256, 4096];
    let mut table = Table::new("Finding a message's key, in µs", "keys", COUNTS);
    let search = |count: usize| {
        let mut sealed = Vec::new();
        seal(&keys(count - 1..count), b"", &mut sealed);
        let keys = keys(0..count);
        job(move || keys.object(b"", &sealed, sealed.len() as u64).unwrap())
    };
    if let Some(jobs) = chosen.jobs(SCHEME, || COUNTS.map(search)) {
        table.row("it is the last", jobs.map(|job| plan.race.nanoseconds(job).per(1000)));
    }
    plan.tables.push(table);
}
