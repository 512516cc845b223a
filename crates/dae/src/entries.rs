//! The entries: every way from the generic public types into compiled code, besides PAuth's own. Each picks the back
//! end, and runs one function of `synthetic.rs`, `batches.rs` or `counter.rs` in it.

use crate::{
    batches, counter,
    synthetic::{self, Variant},
};
use aes_kernels::{Block, Engine, with_cipher};
use mode::{Buf, Direction, Job};
use pauth::Seed;

pauth::field_entries! {
    /// One entry serves both directions, since they are the same two passes in a different order.
    pub fn whole<F>(
        engine: Engine<'_>,
        seed: &Seed,
        variant: Variant,
        direction: Direction,
        job: &mut Job<'_>,
    ) -> [u8; 16] {
        with_cipher!(engine, |cipher| synthetic::whole::<F, _>(cipher, seed, variant, direction, job).bytes())
    }

    pub fn batch<F>(
        engine: Engine<'_>,
        seed: &Seed,
        variant: Variant,
        direction: Direction,
        jobs: &mut [Job<'_>],
        tags: &mut [[u8; 16]],
    ) {
        with_cipher!(engine, |cipher| batches::batch::<F, _>(cipher, seed, variant, direction, jobs, tags))
    }
}

/// Encrypts or decrypts the message from byte `offset`.
#[inline(never)]
pub fn counter(engine: Engine<'_>, tag: &[u8], offset: u64, buffer: &mut Buf<'_, '_>) {
    with_cipher!(engine, |cipher| counter::apply(cipher, Block::at(tag, 0), offset, buffer.reborrow()))
}
