//! Masks alone.

use crate::plan::{Chosen, Plan};
use aes::Aes128;
use aes_kernels::{Block, Cipher, Keyed, Masks, STRIDE, with_cipher};
use masked_aead::masking::{Be128, Double, Field, Gray, Lfsr128x64, Type0, Type1, Type2, Type3, Type4};
use masked_aead_bench::{
    job::{Job, job},
    subjects::random_indices,
    table::Table,
};
use std::hint::black_box;

/// The masks that each job makes.
const COUNT: usize = 1024;

/// Each mask from the one before.
fn stepping<T: Copy + 'static>(mut mask: T, step: impl Fn(T) -> T + 'static) -> Job {
    job(move || mask = (0..COUNT).fold(mask, |mask, _| step(mask)))
}

fn random() -> Vec<u64> {
    random_indices(1 << 30).take(COUNT).collect()
}

/// Each mask from its index.
fn direct<T>(mask_at: impl Fn(u64) -> T + 'static) -> Job {
    let indices = random();
    job(move || indices.iter().for_each(|&index| drop(black_box(mask_at(index)))))
}

/// `ROUNDS` AES rounds on an index. A block at a time, like the other generators.
fn aes_rounds<const ROUNDS: usize>(indices: Vec<u64>) -> Job {
    let (key, round_keys) = (Keyed::<Aes128>::new(&[7; 16].into()), [Block::from_le(9); ROUNDS]);
    job(move || {
        let (indices, round_keys) = (&indices, black_box(&round_keys));
        with_cipher!(key.forward(), |cipher| {
            for &index in indices {
                let mut state = cipher.splat(Block::from_le(index.into()));
                for &key in round_keys {
                    [state] = cipher.round([state], cipher.splat(key));
                }
                black_box(cipher.first(state));
            }
        });
    })
}

/// The GOCB paper's table I.
pub fn generators(chosen: &Chosen, plan: &mut Plan) {
    let mut table = Table::new(
        "One 16-byte mask, in cycles",
        "generator",
        ["in sequence", "at a random index under 2^30"],
    );
    let (x, lfsr) = (Be128::from_bytes([7; 16]), Lfsr128x64::from_words([7; 2]));
    let (table_of_x, counting) = (move || Gray::new(x), || (0..COUNT as u64).collect());
    let gray = || {
        let (first, second) = (table_of_x(), table_of_x());
        let in_sequence = move || first.after(0).take(COUNT).for_each(|mask| _ = black_box(mask));
        vec![job(in_sequence), direct(move |index| second.at(index))]
    };
    let rows: [(_, _, &dyn Fn() -> _); 6] = [
        ("doubling", "Aes128Ocb3", &|| {
            vec![stepping(x, Be128::double), direct(|index| Type0::jump(black_box(7), index))]
        }),
        ("Gray", "Aes128Ocb3", &gray),
        ("LFSR 128/64", "Aes128Ocb3", &|| {
            vec![stepping(lfsr, |mask| mask.step()), direct(move |index| lfsr.jump(index))]
        }),
        ("aes1", "Aes128Gocb1", &|| [counting(), random()].map(aes_rounds::<1>).into()),
        ("aes2", "Aes128Gocb2", &|| [counting(), random()].map(aes_rounds::<2>).into()),
        ("aes4", "Aes128Gocb2", &|| [counting(), random()].map(aes_rounds::<4>).into()),
    ];
    for (name, scheme, jobs) in rows {
        if let Some(jobs) = chosen.jobs(scheme, jobs) {
            table.row(name, jobs.into_iter().map(|job| plan.race.cycles(job).per(COUNT)));
        }
    }
    plan.tables.push(table);
}

fn field<F: Field>() -> Vec<Job> {
    #[inline(always)]
    fn strides<F: Field, C: Cipher>(cipher: C) {
        let mut masks = cipher.powers::<F>(black_box(Block::from_le(7)));
        let mut window = masks.window(cipher, cipher.splat(Block::ZERO));
        for _ in 0..COUNT / (STRIDE * C::BLOCKS) {
            let seed = masks.seed(cipher, &mut window, cipher.splat(Block::ZERO));
            black_box(&masks.stride(cipher, seed));
        }
    }
    let key = Keyed::<Aes128>::new(&[7; 16].into());
    vec![stepping(7, F::double), job(move || with_cipher!(key.forward(), |cipher| strides::<F, _>(cipher)))]
}

/// The PAE paper's table 15.
pub fn fields(chosen: &Chosen, plan: &mut Plan) {
    let mut table = Table::new("One tower-field mask, in cycles", "field", ["singly", "in vectors"]);
    let fields: [fn() -> Vec<Job>; 5] =
        [field::<Type0>, field::<Type1>, field::<Type2>, field::<Type3>, field::<Type4>];
    for (number, jobs) in fields.into_iter().enumerate() {
        if let Some(jobs) = chosen.jobs("Aes128Paead1", jobs) {
            table.row(&format!("Type{number}"), jobs.into_iter().map(|job| plan.race.cycles(job).per(COUNT)));
        }
    }
    plan.tables.push(table);
}
