//! Messages in pieces, on threads, and far larger than the caches.

use crate::Chosen;
use masked_aead::{
    aead::{AeadInOut, KeyInit, Nonce, inout::InOutBuf},
    dae::{Aes128Dae, Aes128Daead},
    gocb::{Aes128Gocb1, Aes128Gocb2, Aes128Ocb3},
    lae_spring::{Lae1, Lae2, Lae3},
    opp_mro::{
        Mro4, Opp4, Opp6,
        staged::{Incremental, Parallel},
    },
    pae::{Aes128Paead1, Aes128Paead2},
    pomd::{PomdSha256, PomdSha512},
};
use masked_aead_bench::{
    subjects::{Buffer, Operation, aead, keyed},
    table::{Table, size},
    timing::{Job, job, race_for},
};
use rayon::prelude::*;
use std::hint::black_box;

/// For each scheme, a row of what `$figures` makes of its `$jobs`.
macro_rules! rows {
    ($table:ident, $chosen:ident, $jobs:ident, $figures:expr, [$($scheme:ident)+]) => {$(
        if let Some(jobs) = $chosen.jobs(stringify!($scheme), $jobs::<$scheme>) {
            $table.row(stringify!($scheme), $figures(jobs));
        }
    )+};
}

const PIECE: usize = 16 << 10;
const PIECES_LEN: usize = 16 * PIECE;

/// Both go from one buffer to another.
fn whole_and_in_pieces<S: Incremental + AeadInOut + KeyInit + 'static>() -> Vec<Job> {
    let parts =
        || (keyed::<S>(), Nonce::<S>::default(), Buffer::new(PIECES_LEN, 0), Buffer::new(PIECES_LEN, 1));
    let (cipher, nonce, input, mut output) = parts();
    let whole =
        job(move || cipher.encrypt_inout_detached(&nonce, &[], InOutBuf::new(&input, &mut output).unwrap()));
    let (cipher, nonce, input, mut output) = parts();
    let in_pieces = job(move || {
        let (mut encryptor, mut written) = (cipher.start(&nonce, &[]).unwrap().encryptor(), 0);
        for piece in input.chunks(PIECE) {
            written += encryptor.update(piece, &mut output[written..]).unwrap();
        }
        encryptor.finish().1
    });
    vec![whole, in_pieces]
}

pub fn pieces(chosen: &Chosen) -> Vec<Table> {
    let columns = ["one call, GB/s", "pieces, GB/s", "percent"];
    let mut table = Table::new("Sealing 256 KiB in pieces of 16 KiB", "scheme", columns);
    let figures = |mut jobs: Vec<Job>| {
        let times = race_for(&mut jobs, 100, 2e5);
        [PIECES_LEN as f64 / times[0], PIECES_LEN as f64 / times[1], 100.0 * times[0] / times[1]]
    };
    rows!(table, chosen, whole_and_in_pieces, figures, [
        Opp4 Opp6 Aes128Ocb3 Aes128Gocb1 Aes128Gocb2 Aes128Paead1 Aes128Paead2 PomdSha256 PomdSha512 Lae1 Lae2 Lae3
    ]);
    vec![table]
}

const THREADED_LEN: usize = 64 << 20;

fn alone_and_threaded<S: Parallel + AeadInOut + KeyInit + 'static>() -> Vec<Job> {
    let (cipher, nonce, mut data) = (keyed::<S>(), Nonce::<S>::default(), Buffer::new(THREADED_LEN, 0));
    let threaded = job(move || cipher.start(&nonce, &[]).unwrap().par_encrypt((&mut *data).into()).unwrap());
    vec![aead::<S>(Operation::Seal(0), THREADED_LEN).expect("an AEAD seals"), threaded]
}

fn copy(len: usize, threaded: bool) -> Job {
    let (from, mut to) = (Buffer::new(len, 0), Buffer::new(len, 1));
    job(move || {
        let (share, to) = (len / rayon::current_num_threads(), black_box(&mut *to));
        if threaded {
            to.par_chunks_mut(share)
                .zip(from.par_chunks(share))
                .for_each(|(to, from)| to.copy_from_slice(from));
        } else {
            to.copy_from_slice(&from);
        }
    })
}

pub fn threads(chosen: &Chosen) -> Vec<Table> {
    let columns = [
        "1 thread, GB/s".to_owned(),
        format!("{} threads, GB/s", rayon::current_num_threads()),
        "gain".to_owned(),
    ];
    let mut table = Table::new("Sealing 64 MiB on threads", "scheme", columns);
    let figures = |mut jobs: Vec<Job>| {
        let times = race_for(&mut jobs, 30, 2e5);
        [THREADED_LEN as f64 / times[0], THREADED_LEN as f64 / times[1], times[0] / times[1]]
    };
    rows!(table, chosen, alone_and_threaded, figures, [
        Opp4 Opp6 Mro4 Lae2 Aes128Ocb3 Aes128Gocb1 Aes128Gocb2 Aes128Paead1 Aes128Paead2 Aes128Dae Aes128Daead
    ]);
    if !table.is_empty() {
        table.row("a plain copy", figures(vec![copy(THREADED_LEN, false), copy(THREADED_LEN, true)]));
    }
    vec![table]
}

pub fn scaling(chosen: &Chosen) -> Vec<Table> {
    const LENGTHS: [usize; 4] = [1 << 20, 16 << 20, 128 << 20, 1 << 30];
    let mut table = Table::new("Sealing from 1 MiB to 1 GiB, in GB/s", "scheme", LENGTHS.map(size));
    let speed = |len: usize, job: Job| len as f64 / race_for(&mut [job], ((64 << 20) / len).max(1), 2e5)[0];
    let is_variant =
        |name: &str| name.contains('/') || name.starts_with("Aes") && !name.starts_with("Aes128");
    for (subject, tier) in chosen.0.iter().filter(|(subject, _)| !is_variant(subject.name)) {
        let seal = |len| tier.limit(|| (subject.job)(Operation::Seal(0), len)).expect("all can seal");
        table.row(subject.name, LENGTHS.map(|len| speed(len, seal(len))));
    }
    table.row("a plain copy", LENGTHS.map(|len| speed(len, copy(len, false))));
    vec![table]
}
