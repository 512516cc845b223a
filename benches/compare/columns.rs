//! `storage`'s columns, beside a loop of ring's AES-256-GCM with counted nonces that packs its cells in the same way.

use masked_aead::storage::{Keys, Packed};
use masked_aead_bench::{
    job::{Job, job},
    race::Race,
    table::Table,
};
use ring::aead::{AES_256_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use std::hint::black_box;

/// Too many lengths for a branch predictor to learn.
const COUNT: usize = 100_000;

fn rows() -> impl Iterator<Item = [u8; 8]> {
    (0u64..).map(u64::to_be_bytes)
}

/// Values of 8 to 40 bytes, in no order.
fn values(count: usize) -> &'static [&'static [u8]] {
    let mut rng = fastrand::Rng::with_seed(1);
    let lens = Vec::from_iter((0..count).map(|_| rng.usize(8..=40)));
    let mut bytes = &*vec![7; lens.iter().sum()].leak();
    Vec::from_iter(lens.into_iter().map(|len| bytes.split_off(..len).expect("there is room for all"))).leak()
}

fn gcm(values: &'static [&[u8]]) -> Job {
    let key = LessSafeKey::new(UnboundKey::new(&AES_256_GCM, &[7; 32]).expect("it has 32 bytes"));
    job(move || {
        let (mut cells, mut offsets) = (Vec::new(), vec![0]);
        for (row, value) in rows().zip(values) {
            let mut nonce = [0; 12];
            nonce[4..].copy_from_slice(&row);
            cells.extend_from_slice(&nonce);
            let start = cells.len();
            cells.extend_from_slice(value);
            let tag = key.seal_in_place_separate_tag(
                Nonce::assume_unique_for_key(nonce),
                Aad::from(row),
                &mut cells[start..],
            );
            cells.extend_from_slice(tag.expect("it is short").as_ref());
            offsets.push(cells.len());
        }
        (cells, offsets)
    })
}

fn ours(values: &'static [&[u8]]) -> [(&'static str, Job); 4] {
    let keys = Keys::generate().expect("the system has random bytes");
    let (random, fixed) = &*Box::leak(Box::new((keys.column(b""), keys.deterministic_column(b""))));
    let seal_random = move || random.encrypt_all(rows().zip(black_box(values))).unwrap();
    let seal_fixed = move || fixed.encrypt_all(black_box(values)).unwrap();
    let (cells, fixed_cells): (Packed, Packed) = (seal_random(), seal_fixed());
    [
        ("randomised, sealing", job(seal_random)),
        ("randomised, opening", job(move || random.decrypt_all(rows().zip(cells.iter())).unwrap())),
        ("deterministic, sealing", job(seal_fixed)),
        ("deterministic, opening", job(move || fixed.decrypt_all(fixed_cells.iter()).unwrap())),
    ]
}

pub fn table(race: &mut Race, count: Option<usize>) -> Table {
    let count = count.unwrap_or(COUNT);
    let mut table = Table::new("Values of 8 to 40 bytes", "", ["ns each", "times as fast as GCM"]);
    let values = values(count);
    let yardstick = race.nanoseconds(gcm(values)).per(count);
    for (name, job) in ours(values) {
        let time = race.nanoseconds(job).per(count);
        table.row(name, [time.clone(), yardstick.clone() / time]);
    }
    table.row("a loop of ring's GCM, sealing", [yardstick.into(), masked_aead_bench::table::Cell::from("")]);
    table
}
