//! The modes over the examples' permutations, beside what those permutations allow.

#[allow(unused, reason = "only its instance is used")]
#[path = "../../crates/opp-mro/examples/over_ascon.rs"]
mod over_ascon;
#[allow(unused, reason = "only its instance is used")]
#[path = "../../crates/opp-mro/examples/over_keccak.rs"]
mod over_keccak;

use crate::plan::{Chosen, Plan};
use masked_aead::{
    aead::{AeadInOut, KeyInit},
    opp_mro::hazmat::{Checked, MroOver, MrsOver, MrsoOver},
};
use masked_aead_bench::{
    job::{Job, job},
    subjects::{Operation, sealing},
    table::Table,
};
use over_ascon::Ascon;
use over_keccak::KeccakF1600;
use std::hint::black_box;

const LEN: usize = 16 << 10;

/// MRS encrypts this much less than a block with each call.
const CAPACITY: usize = 32;

fn seal(cipher: impl AeadInOut + 'static) -> Job {
    let seal = move |header: &[u8], data: &mut [u8]| {
        cipher.encrypt_inout_detached(&Default::default(), header, data.into()).unwrap()
    };
    sealing(Operation::seal(LEN), seal).expect("it is a sealing")
}

pub fn against_bare(chosen: &Chosen, plan: &mut Plan) {
    if !chosen.0.iter().any(|(subject, _)| subject.family == "opp-mro") {
        return;
    }
    let title = "Sealing 16 KiB over other permutations, in cycles per byte";
    let mut table =
        Table::new(title, "instance", ["the mode", "the bare permutation", "percent of its speed"]);
    let (mut lanes, mut words) = ([0; 25], [0; 5]);
    let keccak = keccak::Keccak::new();
    let keccak = plan.race.cycles(job(move || keccak.with_f1600(|f1600| f1600(black_box(&mut lanes)))));
    let ascon = plan.race.cycles(job(move || ascon::permute12(black_box(&mut words))));

    // Each mode passes over the message twice.
    let key = &[7; 32].into();
    let over_ascon = MroOver::<Ascon>::with_lfsr(&[7; 16].into(), Checked::new().expect("it is fit"));
    let rows = [
        ("MRO, Keccak-f[1600]", seal(MroOver::<KeccakF1600>::new(key)), &keccak, [200, 200]),
        ("MRS, Keccak-f[1600]", seal(MrsOver::<KeccakF1600>::new(key)), &keccak, [200, 200 - CAPACITY]),
        ("MRSO, Keccak-f[1600]", seal(MrsoOver::<KeccakF1600>::new(key)), &keccak, [200, 200]),
        ("MRO, Ascon-p[12]", seal(over_ascon), &ascon, [40, 40]),
    ];
    for (name, job, call, [first_pass, second_pass]) in rows {
        let mode = plan.race.cycles(job).per(LEN);
        let bare = call.clone().per(first_pass) + call.clone().per(second_pass);
        table.row(name, [mode.clone(), bare.clone(), bare / mode * 100.0]);
    }
    plan.tables.push(table);
}
