//! A mode's tag as a streaming MAC.

use crate::{AsMac, Depth, Dit, HasDepth, LastChunk, Secret, carry::Carry};
use core::mem::{ManuallyDrop, needs_drop};

/// A key, and a message in progress. It lives in a [`SecretKey`](crate::SecretKey), whose drop wipes both.
pub struct Mac<M: AsMac> {
    mode: M,
    /// A reset wipes it here. A drop leaves that to the owner, which would otherwise do it a second time.
    run: ManuallyDrop<Secret<Run<M>>>,
}

struct Run<M: AsMac> {
    /// Started on first use, so that a reset costs no cipher call.
    state: Option<M::State<'static>>,
    carry: Carry<M::Chunk>,
}

impl<M: AsMac> Mac<M> {
    const FRESH: Secret<Run<M>> = Secret::new(Run { state: None, carry: Carry::new(LastChunk::Held) });

    /// Before any input.
    #[inline]
    pub const fn new(mode: M) -> Self {
        const { assert!(!needs_drop::<Run<M>>()) };
        Self { mode, run: ManuallyDrop::new(Self::FRESH) }
    }

    /// The key, for building it in place.
    pub fn mode_mut(&mut self) -> &mut M {
        &mut self.mode
    }

    /// Absorbs a piece of any size.
    #[inline]
    pub fn update(&mut self, piece: &[u8]) {
        let _dit = Dit::set();
        let mode = &self.mode;
        let Run { state, carry } = &mut **self.run;
        carry.push(piece, |chunks| mode.absorb(state.get_or_insert_with(|| mode.start_mac()), chunks));
    }

    /// Returns the tag. Only a reset or a drop may follow.
    #[inline]
    pub fn tag(&mut self) -> M::Tag {
        let _dit = Dit::set();
        let mode = &self.mode;
        let Run { state, carry } = &mut **self.run;
        mode.tag(state.get_or_insert_with(|| mode.start_mac()), carry.held())
    }

    /// Returns the tag, and resets.
    #[inline]
    pub fn finish(&mut self) -> M::Tag {
        let tag = self.tag();
        self.reset();
        tag
    }

    /// Forgets the input.
    #[inline]
    pub fn reset(&mut self) {
        *self.run = Self::FRESH;
    }
}

impl<M: AsMac> HasDepth for Mac<M> {
    #[inline]
    fn depth(&self) -> Depth {
        self.mode.depth_of_mac()
    }
}

impl<M: AsMac> Clone for Run<M> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), carry: self.carry.clone() }
    }
}

impl<M: AsMac + Clone> Clone for Mac<M> {
    #[inline]
    fn clone(&self) -> Self {
        Self { mode: self.mode.clone(), run: self.run.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.mode.clone_from(&source.mode);
        *self.run = Secret::clone(&source.run);
    }
}
