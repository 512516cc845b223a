//! PAEAD's entries: every way from the generic public types into compiled code. Each picks the back end, and runs one
//! function of `encryption.rs` or `stages.rs` in it.
//!
//! The variant is a value in [`Constants`], which is tested once for each call, so one entry serves PAEAD1 and PAEAD2.

use crate::{
    encryption::{Constants, Core, State},
    stages,
};
use aes_kernels::{Block, Cipher, Engine, dispatch};
use mode::{Buf, Direction, Job};

pauth::entries! {
    pub fn constants<F>(engine: Engine<'_>, core: Core, fstr: Block) -> Constants {
        dispatch!(engine, |cipher| Constants::new::<F, _>(cipher, core, fstr))
    }

    pub fn seal_whole<F>(engine: Engine<'_>, constants: &Constants, job: &mut Job<'_>) -> [u8; 16] {
        dispatch!(engine, |cipher| constants.whole::<F, _>(cipher, Direction::Seal, job).bytes())
    }

    pub fn open_whole<F>(engine: Engine<'_>, constants: &Constants, job: &mut Job<'_>) -> [u8; 16] {
        dispatch!(engine, |cipher| constants.whole::<F, _>(cipher, Direction::Open, job).bytes())
    }

    pub fn batch<F>(
        engine: Engine<'_>,
        constants: &Constants,
        direction: Direction,
        jobs: &mut [Job<'_>],
        tags: &mut [[u8; 16]],
    ) {
        dispatch!(engine, |cipher| stages::batch::<F, _>(cipher, constants, direction, jobs, tags))
    }

    pub fn start<F>(engine: Engine<'_>, constants: &Constants, nonce: &[u8]) -> State {
        dispatch!(engine, |cipher| constants.start::<F, _>(cipher, nonce))
    }

    pub fn middle_blocks<F>(
        engine: Engine<'_>,
        constants: &Constants,
        state: &mut State,
        direction: Direction,
        blocks: &mut Buf<'_, '_>,
    ) {
        dispatch!(engine, |cipher| constants.middle_blocks::<F, _>(cipher, state, direction, blocks.reborrow()))
    }

    /// Ends the message, and returns its share of the tag.
    pub fn finish<F>(
        engine: Engine<'_>,
        constants: &Constants,
        state: &State,
        direction: Direction,
        rest: &mut Buf<'_, '_>,
    ) -> Block {
        dispatch!(engine, |cipher| cipher.encrypt(constants.tag_input::<F, _>(cipher, *state, direction, rest.reborrow())))
    }
}
