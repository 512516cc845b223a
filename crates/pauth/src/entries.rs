//! PAuth's entries, for input that comes in stages. Each picks the back end, and runs `construction.rs` in it.

use crate::{Run, Seed};
use aes_kernels::{Block, Cipher, Engine, with_cipher};

crate::field_entries! {
    /// See [`Seed::new`].
    pub fn seed<F>(engine: Engine<'_>, seed: Block) -> Seed {
        with_cipher!(engine, |cipher| Seed::new::<F, _>(cipher, seed))
    }

    /// See [`Run::absorb`].
    pub fn absorb<F>(engine: Engine<'_>, run: &mut Run, blocks: &[u8]) {
        with_cipher!(engine, |cipher| run.absorb::<F, _>(cipher, blocks))
    }

    /// The PAuth of `run` followed by `rest`.
    pub fn finish<F>(engine: Engine<'_>, seed: &Seed, run: &Run, rest: &[u8]) -> Block {
        with_cipher!(engine, |cipher| cipher.encrypt(seed.last_input::<F, _>(cipher, *run, rest)))
    }

    /// See [`Seed::sum_strings`].
    pub fn sum_strings<F>(engine: Engine<'_>, seed: &Seed, first: u8, strings: &[&[u8]]) -> Block {
        with_cipher!(engine, |cipher| seed.sum_strings::<F, _>(cipher, first, strings))
    }
}

/// See [`Seed::start_numbered`].
#[inline(never)]
pub fn start_numbered<'s>(engine: Engine<'_>, seed: &Seed, number: u8, string: &'s [u8]) -> (Run, &'s [u8]) {
    with_cipher!(engine, |cipher| seed.start_numbered(cipher, number, string))
}

/// See [`Seed::close_vector`].
#[inline(never)]
pub fn close_vector(engine: Engine<'_>, seed: &Seed, sum: Block) -> Block {
    with_cipher!(engine, |cipher| seed.close_vector(cipher, sum))
}
