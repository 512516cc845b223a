//! The entries: every way from the generic public types into compiled code.
//!
//! An [`Engine`] hides the cipher's type and the key's size, so for our three generators these functions are not
//! generic. They are compiled here, once, with this crate's optimisation level and not the user's. Each picks the back
//! end, and runs one function of `offset_codebook.rs` or `batches.rs` in it.

use crate::{
    aes_rounds::AesRounds,
    batches,
    generator::{Generator, Sizes},
    ocb3_masks::Ocb3Masks,
    offset_codebook::{self, State},
};
use aes_kernels::{Engine, with_cipher};
use mode::{Buf, Direction, Job};

/// A generator's entries.
pub trait Entries: Generator {
    /// Whether `batch` may be called.
    const HAS_BATCH: bool = false;

    fn new(engine: Engine<'_>, sizes: Sizes) -> Self;
    fn seal_whole(&self, engine: Engine<'_>, job: &mut Job<'_>) -> [u8; 16];
    fn open_whole(&self, engine: Engine<'_>, job: &mut Job<'_>) -> [u8; 16];

    // A message in stages.
    fn start(&self, engine: Engine<'_>, nonce: &[u8]) -> State<Self>;
    fn absorb(&self, engine: Engine<'_>, state: &mut State<Self>, blocks: &[u8]);
    fn end_header(&self, engine: Engine<'_>, state: &mut State<Self>, rest: &[u8]);
    fn seal(&self, engine: Engine<'_>, state: &mut State<Self>, buffer: &mut Buf<'_, '_>);
    fn open(&self, engine: Engine<'_>, state: &mut State<Self>, buffer: &mut Buf<'_, '_>);
    fn tag(&self, engine: Engine<'_>, state: &mut State<Self>) -> [u8; 16];

    fn batch(&self, _: Engine<'_>, _: Direction, _: &mut [Job<'_>], _tags: &mut [[u8; 16]]) {
        unreachable!("this generator has no batch");
    }
}

/// The bodies of the entries. Default methods would be shorter, but those are compiled only where they are used.
macro_rules! generator_entries {
    () => {
        #[inline(never)]
        fn new(engine: Engine<'_>, sizes: Sizes) -> Self {
            with_cipher!(engine, |cipher| Self::derive(cipher, sizes))
        }

        #[inline(never)]
        fn seal_whole(&self, engine: Engine<'_>, job: &mut Job<'_>) -> [u8; 16] {
            with_cipher!(engine, |cipher| offset_codebook::whole(cipher, self, Direction::Seal, job).bytes())
        }

        #[inline(never)]
        fn open_whole(&self, engine: Engine<'_>, job: &mut Job<'_>) -> [u8; 16] {
            with_cipher!(engine, |cipher| offset_codebook::whole(cipher, self, Direction::Open, job).bytes())
        }

        #[inline(never)]
        fn start(&self, engine: Engine<'_>, nonce: &[u8]) -> State<Self> {
            with_cipher!(engine, |cipher| State::new(self.cursor(cipher, nonce)))
        }

        #[inline(never)]
        fn absorb(&self, engine: Engine<'_>, state: &mut State<Self>, blocks: &[u8]) {
            with_cipher!(engine, |cipher| state.absorb(cipher, self, blocks))
        }

        #[inline(never)]
        fn end_header(&self, engine: Engine<'_>, state: &mut State<Self>, rest: &[u8]) {
            with_cipher!(engine, |cipher| state.end_header(cipher, self, rest))
        }

        #[inline(never)]
        fn seal(&self, engine: Engine<'_>, state: &mut State<Self>, buffer: &mut Buf<'_, '_>) {
            with_cipher!(engine, |cipher| state.crypt(cipher, self, Direction::Seal, buffer.reborrow()))
        }

        #[inline(never)]
        fn open(&self, engine: Engine<'_>, state: &mut State<Self>, buffer: &mut Buf<'_, '_>) {
            with_cipher!(engine, |cipher| state.crypt(cipher, self, Direction::Open, buffer.reborrow()))
        }

        #[inline(never)]
        fn tag(&self, engine: Engine<'_>, state: &mut State<Self>) -> [u8; 16] {
            with_cipher!(engine, |cipher| state.tag(cipher, self).bytes())
        }
    };
    (with batches) => {
        generator_entries!();

        const HAS_BATCH: bool = true;

        #[inline(never)]
        fn batch(
            &self,
            engine: Engine<'_>,
            direction: Direction,
            jobs: &mut [Job<'_>],
            tags: &mut [[u8; 16]],
        ) {
            // The direction is tested for each packet, which costs less than a second copy of the code.
            with_cipher!(engine, |cipher| batches::batch(cipher, self, direction, jobs, tags))
        }
    };
}

impl Entries for Ocb3Masks {
    generator_entries!(with batches);
}

impl Entries for AesRounds<1> {
    generator_entries!(with batches);
}

impl Entries for AesRounds<2> {
    generator_entries!(with batches);
}

/// These alone stay generic, and are compiled in the user's crate.
#[cfg(feature = "hazmat")]
impl<G: crate::custom::MaskGenerator> Entries for crate::custom::Custom<G> {
    generator_entries!();
}
