//! PAEAD's entries: every way from the generic public types into compiled code. Each picks the back end, and runs one
//! function of `encryption.rs` or `batches.rs` in it.
//!
//! The variant is a value in [`Constants`], which is tested once for each call, so one entry serves PAEAD1 and PAEAD2.

use crate::{
    batches,
    encryption::{Constants, Core, State},
};
use aes_kernels::{Block, Cipher, Engine, with_cipher};
use mode::{Buf, Direction, Job};

pauth::field_entries! {
    pub fn constants<F>(engine: Engine<'_>, core: Core, fstr: Block) -> Constants {
        with_cipher!(engine, |cipher| Constants::new::<F, _>(cipher, core, fstr))
    }

    pub fn seal_whole<F>(engine: Engine<'_>, constants: &Constants, job: &mut Job<'_>) -> [u8; 16] {
        with_cipher!(engine, |cipher| constants.whole::<F, _>(cipher, Direction::Seal, job).bytes())
    }

    pub fn open_whole<F>(engine: Engine<'_>, constants: &Constants, job: &mut Job<'_>) -> [u8; 16] {
        with_cipher!(engine, |cipher| constants.whole::<F, _>(cipher, Direction::Open, job).bytes())
    }

    pub fn batch<F>(
        engine: Engine<'_>,
        constants: &Constants,
        direction: Direction,
        jobs: &mut [Job<'_>],
        tags: &mut [[u8; 16]],
    ) {
        with_cipher!(engine, |cipher| batches::batch::<F, _>(cipher, constants, direction, jobs, tags))
    }

    pub fn start<F>(engine: Engine<'_>, constants: &Constants, nonce: &[u8]) -> State {
        with_cipher!(engine, |cipher| constants.start::<F, _>(cipher, nonce))
    }

    pub fn middle_blocks<F>(
        engine: Engine<'_>,
        constants: &Constants,
        state: &mut State,
        direction: Direction,
        blocks: &mut Buf<'_, '_>,
    ) {
        with_cipher!(engine, |cipher| constants.middle_blocks::<F, _>(cipher, state, direction, blocks.reborrow()))
    }

    /// Ends the message, and returns its share of the tag.
    pub fn finish<F>(
        engine: Engine<'_>,
        constants: &Constants,
        state: &State,
        direction: Direction,
        rest: &mut Buf<'_, '_>,
    ) -> Block {
        with_cipher!(engine, |cipher| cipher.encrypt(constants.tag_input::<F, _>(cipher, *state, direction, rest.reborrow())))
    }
}
