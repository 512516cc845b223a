//! DAE and DAEAD, on any back end: `docs/spec/pae-dae.md`. The tag is PAuth or VAuth of the plaintext, and is also the
//! IV of its encryption.

use crate::counter;
use aes_kernels::{Block, Cipher};
use masking::Field;
use mode::{Direction, Job};
use pauth::{FIRST_STRING, Seed};

/// What the tag covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    /// T = PAuth(M).
    Dae,
    /// T = VAuth(\[A, N, M\]), without N if it is empty.
    Daead,
}

/// Seals or opens a whole message, and returns its tag.
#[inline(always)]
pub fn whole<F: Field, C: Cipher>(
    cipher: C,
    seed: &Seed,
    variant: Variant,
    direction: Direction,
    job: &mut Job<'_>,
) -> Block {
    if direction == Direction::Open {
        counter::apply(cipher, Block::at(job.received_tag, 0), 0, job.buffer.reborrow());
    }
    let mut sum = Block::ZERO;
    each_string(
        variant,
        direction,
        job,
        #[inline(always)]
        |number, string| sum ^= cipher.encrypt(last_input::<F, C>(cipher, seed, number, string)),
    );
    let tag = if variant == Variant::Daead { seed.close_vector(cipher, sum) } else { sum };
    if direction == Direction::Seal {
        counter::apply(cipher, tag, 0, job.buffer.reborrow());
    }
    tag
}

/// How many strings the tag covers.
#[inline(always)]
pub fn string_count(variant: Variant, job: &Job<'_>) -> usize {
    match variant {
        Variant::Dae => 1,
        Variant::Daead => 2 + usize::from(!job.nonce.is_empty()),
    }
}

/// Gives `take` each string that the tag covers, and the number that goes before it, if any.
#[inline(always)]
pub fn each_string(
    variant: Variant,
    direction: Direction,
    job: &mut Job<'_>,
    mut take: impl FnMut(Option<u8>, &[u8]),
) {
    let count = string_count(variant, job);
    let plaintext = if direction == Direction::Seal { job.buffer.get_in() } else { job.buffer.get_out() };
    if variant == Variant::Dae {
        return take(None, plaintext);
    }
    let strings = [job.header, if job.nonce.is_empty() { plaintext } else { job.nonce }, plaintext];
    for index in 0..count {
        take(Some(FIRST_STRING + index as u8), strings[index]);
    }
}

/// Runs PAuth on such a string, but for the last cipher call, whose input it returns.
#[inline(always)]
pub fn last_input<F: Field, C: Cipher>(cipher: C, seed: &Seed, number: Option<u8>, string: &[u8]) -> Block {
    match number {
        Some(number) => seed.numbered_input::<F, C>(cipher, number, string),
        None => seed.last_input::<F, C>(cipher, seed.start(), string),
    }
}
