//! A batch of packets, stage by stage.
//!
//! One DAEAD packet waits for five cipher calls in turn. Here each of those is a stage over all the packets, and the
//! single calls of different packets share vectors.

use crate::{
    counter,
    synthetic::{Variant, decrypt, each_last_input, string_count},
};
use aes_kernels::{Block, Cipher};
use arrayvec::ArrayVec;
use masking::Field;
use mode::{Direction, GROUP, Job};
use pauth::Seed;

/// A header, a nonce and a message.
const MOST_STRINGS: usize = 3;

/// [`whole`](crate::synthetic::whole) on each of up to [`GROUP`] jobs.
#[inline(always)]
pub fn batch<F: Field, C: Cipher>(
    cipher: C,
    seed: &Seed,
    variant: Variant,
    direction: Direction,
    jobs: &mut [Job<'_>],
    tags: &mut [[u8; 16]],
) {
    if direction == Direction::Open {
        for job in &mut *jobs {
            decrypt(cipher, job);
        }
    }

    // PAuth of each string.
    let mut calls = ArrayVec::<Block, { MOST_STRINGS * GROUP }>::new();
    for job in &mut *jobs {
        each_last_input::<F, C>(
            cipher,
            seed,
            variant,
            direction,
            job,
            #[inline(always)]
            |input| calls.push(input),
        );
    }
    cipher.encrypt_all(&mut calls);

    // Each packet's sum of them, which in DAE is its tag.
    let mut outputs = &calls[..];
    let mut sums = ArrayVec::<Block, GROUP>::new();
    for job in &*jobs {
        let (own, later) = outputs.split_at(string_count(variant, job));
        sums.push(own.iter().fold(Block::ZERO, |sum, &output| sum ^ output));
        outputs = later;
    }
    if variant == Variant::Daead {
        close_vectors(cipher, seed, &mut sums);
    }

    for ((job, &sum), tag) in jobs.iter_mut().zip(&sums).zip(tags) {
        *tag = sum.bytes();
        if direction == Direction::Seal {
            counter::apply(cipher, sum, 0, job.buffer.reborrow());
        }
    }
}

/// [`Seed::close_vector`] on each sum.
#[inline(always)]
fn close_vectors<C: Cipher>(cipher: C, seed: &Seed, sums: &mut [Block]) {
    let mut first_calls = ArrayVec::<Block, GROUP>::new();
    for &sum in &*sums {
        first_calls.push(seed.vector_first_input(cipher, sum));
    }
    cipher.encrypt_all(&mut first_calls);
    for (sum, &first_output) in sums.iter_mut().zip(&first_calls) {
        *sum = first_output ^ seed.vector_last_block(cipher, *sum);
    }
    cipher.encrypt_all(sums);
}
