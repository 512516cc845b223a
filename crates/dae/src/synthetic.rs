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
        decrypt(cipher, job);
    }
    let mut sum = Block::ZERO;
    each_last_input::<F, C>(
        cipher,
        seed,
        variant,
        direction,
        job,
        #[inline(always)]
        |input| sum ^= cipher.encrypt(input),
    );
    let tag = if variant == Variant::Daead { seed.close_vector(cipher, sum) } else { sum };
    if direction == Direction::Seal {
        counter::apply(cipher, tag, 0, job.buffer.reborrow());
    }
    tag
}

/// Counter mode from the received tag.
#[inline(always)]
pub fn decrypt<C: Cipher>(cipher: C, job: &mut Job<'_>) {
    counter::apply(cipher, Block::at(job.received_tag, 0), 0, job.buffer.reborrow());
}

/// How many strings the tag covers.
#[inline(always)]
pub fn string_count(variant: Variant, job: &Job<'_>) -> usize {
    match variant {
        Variant::Dae => 1,
        Variant::Daead => 2 + usize::from(!job.nonce.is_empty()),
    }
}

/// Runs PAuth on each string that the tag covers, but for the last cipher call, whose input goes to `take`.
#[inline(always)]
pub fn each_last_input<F: Field, C: Cipher>(
    cipher: C,
    seed: &Seed,
    variant: Variant,
    direction: Direction,
    job: &mut Job<'_>,
    mut take: impl FnMut(Block),
) {
    let count = string_count(variant, job);
    let plaintext = if direction == Direction::Seal { job.buffer.get_in() } else { job.buffer.get_out() };
    if variant == Variant::Dae {
        return take(seed.last_input::<F, C>(cipher, seed.start(), plaintext));
    }
    let strings = [job.header, if job.nonce.is_empty() { plaintext } else { job.nonce }, plaintext];
    for index in 0..count {
        take(seed.numbered_input::<F, C>(cipher, FIRST_STRING + index as u8, strings[index]));
    }
}
