//! A mode's tag as a streaming MAC.

use crate::{Authenticate, LastChunk, Secret, carry::Carry};

/// A MAC here is its AEAD's tag under an all-zero nonce and no header.
const NONCE: [u8; 16] = [0; 16];

/// A key, and a message in progress.
pub struct Mac<M: Authenticate> {
    mode: M,
    run: Secret<Run<M>>,
}

struct Run<M: Authenticate> {
    /// Started on first use, so that a reset costs no cipher call.
    state: Option<M::State<'static>>,
    carry: Carry<M::Chunk>,
}

impl<M: Authenticate> Mac<M> {
    const FRESH: Secret<Run<M>> = Secret::new(Run { state: None, carry: Carry::new(LastChunk::Held) });

    /// Before any input.
    #[inline]
    pub const fn new(mode: M) -> Self {
        Self { mode, run: Self::FRESH }
    }

    /// The key, for building it in place.
    pub fn mode_mut(&mut self) -> &mut M {
        &mut self.mode
    }

    /// Absorbs a piece of any size.
    #[inline]
    pub fn update(&mut self, piece: &[u8]) {
        let mode = &self.mode;
        let Run { state, carry } = &mut *self.run;
        carry.push(piece, |chunks| mode.absorb(state.get_or_insert_with(|| mode.start(&NONCE, &[])), chunks));
    }

    /// Returns the tag, and resets.
    #[inline]
    pub fn finish(&mut self) -> M::Tag {
        let mode = &self.mode;
        let Run { state, carry } = &mut *self.run;
        let tag = mode.tag(state.get_or_insert_with(|| mode.start(&NONCE, &[])), carry.held());
        self.reset();
        tag
    }

    /// Forgets the input.
    #[inline]
    pub fn reset(&mut self) {
        self.run = Self::FRESH;
    }
}

impl<M: Authenticate> From<M> for Mac<M> {
    fn from(mode: M) -> Self {
        Self::new(mode)
    }
}

impl<M: Authenticate + Clone> Clone for Mac<M> {
    fn clone(&self) -> Self {
        let run = Secret::new(Run { state: self.run.state.clone(), carry: self.run.carry.clone() });
        Self { mode: self.mode.clone(), run }
    }
}
