//! Messages in pieces, on threads, and far larger than the caches.

use crate::plan::{Chosen, Plan};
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
    job::{Job, job, keyed},
    subjects::{Buffer, Operation},
    table::{Cell, Table, figure, size},
    timing::race_for,
};
use rayon::prelude::*;
use std::{cell::RefCell, hint::black_box, rc::Rc};

/// For each scheme, a row of what `$figures` makes of its `$jobs`.
macro_rules! rows {
    ($table:ident, $chosen:ident, $jobs:ident, $figures:expr, [$($scheme:ident)+]) => {$(
        if let Some(jobs) = $chosen.jobs(stringify!($scheme), $jobs::<$scheme>) {
            $table.row(stringify!($scheme), $figures(jobs));
        }
    )+};
}

const PIECE_LENS: [usize; 3] = [1000, 1500, 16 << 10];

/// For each length, one call and one further piece of a message without end. Both go from one buffer to another.
fn whole_and_in_pieces<S: Incremental + AeadInOut + KeyInit + 'static>() -> [[Job; 2]; 3] {
    let cipher: &S = Box::leak(keyed());
    PIECE_LENS.map(|len| {
        let nonce = Nonce::<S>::default();
        let input: &[u8] = Box::leak(Box::new(Buffer::new(len, 0)));
        let mut output = Buffer::new(len, 1);
        let whole = job(move || {
            cipher.encrypt_inout_detached(&nonce, &[], InOutBuf::new(input, &mut output).unwrap())
        });

        let mut encryptor = cipher.start(&Nonce::<S>::default(), &[]).unwrap().encryptor();
        let mut output = Buffer::new(len + 128, 1);
        [whole, job(move || encryptor.update(input, &mut output).unwrap())]
    })
}

pub fn pieces(chosen: &Chosen, plan: &mut Plan) {
    let title = "Speed in pieces, in percent of one call of a piece's size";
    let mut table = Table::new(title, "scheme", PIECE_LENS.map(size));
    let mut figures = |jobs: [[Job; 2]; 3]| {
        jobs.map(|[whole, piece]| plan.race.nanoseconds(whole) / plan.race.nanoseconds(piece) * 100.0)
    };
    rows!(table, chosen, whole_and_in_pieces, figures, [
        Opp4 Opp6 Aes128Ocb3 Aes128Gocb1 Aes128Gocb2 Aes128Paead1 Aes128Paead2 PomdSha256 PomdSha512 Lae1 Lae2 Lae3
    ]);
    plan.tables.push(table);
}

const THREADED_LEN: usize = 64 << 20;

thread_local! {
    /// All the jobs share it, since it does not fit a cache anyway.
    static LARGE: Rc<RefCell<Buffer>> = Rc::new(RefCell::new(Buffer::new(THREADED_LEN, 0)));
}

fn on_large<R>(mut operation: impl FnMut(&mut [u8]) -> R + 'static) -> Job {
    let data = LARGE.with(Rc::clone);
    job(move || operation(&mut data.borrow_mut()))
}

fn alone_and_threaded<S: Parallel + AeadInOut + KeyInit + 'static>() -> [Job; 2] {
    let cipher: &S = Box::leak(keyed());
    let start = || cipher.start(&Nonce::<S>::default(), &[]).unwrap();
    [
        on_large(move |data| start().encrypt(data.into()).unwrap()),
        on_large(move |data| start().par_encrypt(data.into()).unwrap()),
    ]
}

fn copies() -> [Job; 2] {
    let from: &[u8] = Box::leak(Box::new(Buffer::new(THREADED_LEN, 1)));
    let share = THREADED_LEN / rayon::current_num_threads();
    [
        on_large(|to| black_box(to).copy_from_slice(from)),
        on_large(move |to| {
            to.par_chunks_mut(share)
                .zip(from.par_chunks(share))
                .for_each(|(to, from)| to.copy_from_slice(from))
        }),
    ]
}

pub fn threads(chosen: &Chosen, plan: &mut Plan) {
    let threaded = format!("{} threads, GB/s", rayon::current_num_threads());
    let mut table = Table::new("Sealing 64 MiB on threads", "scheme", ["1 thread, GB/s", &threaded, "gain"]);
    let mut figures = |jobs: [Job; 2]| {
        let [alone, threaded] = jobs.map(|job| plan.race.nanoseconds(job));
        [alone.clone().speed(THREADED_LEN), threaded.clone().speed(THREADED_LEN), alone / threaded]
    };
    rows!(table, chosen, alone_and_threaded, figures, [
        Opp4 Opp6 Mro4 Lae2 Aes128Ocb3 Aes128Gocb1 Aes128Gocb2 Aes128Paead1 Aes128Paead2 Aes128Dae Aes128Daead
    ]);
    if !table.is_empty() {
        table.row("a plain copy", figures(copies()));
    }
    plan.tables.push(table);
}

pub fn scaling(chosen: &Chosen, plan: &mut Plan) {
    const LENGTHS: [usize; 4] = [1 << 20, 16 << 20, 128 << 20, 1 << 30];
    let mut table = Table::new("Sealing from 1 MiB to 1 GiB, in GB/s", "scheme", LENGTHS.map(size));
    // These buffers cannot all exist at once, and each sample is long. So here alone the cells do not take turns.
    let speed = |len: usize, job: Job| {
        let nanoseconds = race_for(&mut [job], ((256 << 20) / len).clamp(2, 100), 2e5)[0];
        Cell::from(&*figure(len as f64 / nanoseconds))
    };
    for (subject, tier) in chosen.0.iter().filter(|(subject, _)| !subject.is_variant()) {
        eprintln!("Timing {}", subject.name);
        table.row(
            subject.name,
            LENGTHS.map(|len| speed(len, tier.limit(|| subject.job(Operation::seal(len))))),
        );
    }
    let copy = |len| {
        let from = Buffer::new(len, 0);
        let mut to = Buffer::new(len, 1);
        job(move || black_box(&mut *to).copy_from_slice(&from))
    };
    table.row("a plain copy", LENGTHS.map(|len| speed(len, copy(len))));
    plan.tables.push(table);
}
