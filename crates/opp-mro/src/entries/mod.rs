//! The steps that `keys/` strings together. By default each is its function of `plain/`, which is all that a user's
//! instance has. BLAKE2b's key chooses for itself, in `entries/blake2b.rs`.
//!
//! None is inlined, so that its frame lies below its caller's, where a drop clears it.

mod blake2b;

use crate::plain::{
    self, Invertible, Keyed,
    blocks::Lengths,
    mem::{self, RunOf},
};
use mode::{Buf, Depth, Direction, HasDepth, Job};

/// How a sponge's tag then encrypts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encryption {
    /// In MRS.
    Duplex,
    /// In MRSO.
    Counter,
}

/// One of the four.
#[derive(Clone, Copy)]
pub enum Scheme {
    Opp,
    Mro,
    Sponge(Encryption),
}

/// All that needs only P's forward direction.
pub trait Entries: Keyed + HasDepth + Sized {
    /// Whether [`batch`](Self::batch) may be called.
    fn gains_from_batch(&self) -> bool {
        false
    }

    fn batch(&self, _: Scheme, _: Direction, _: &mut [Job<'_>], _tags: &mut [Self::Tag]) {
        unreachable!("this instance has no batch");
    }

    fn depth_of_batch(&self) -> Depth {
        self.depth()
    }

    #[inline(never)]
    fn first_mask(&self, nonce: &[u8]) -> Self::Mask {
        mem::first_mask(self, nonce)
    }

    #[inline(never)]
    fn mro_whole(&self, direction: Direction, job: &mut Job<'_>) -> Self::Tag {
        plain::mro::whole(self, direction, job)
    }

    #[inline(never)]
    fn mro_absorb(&self, run: &mut RunOf<Self>, string: &[u8]) {
        plain::mro::absorb(self, run, string);
    }

    #[inline(never)]
    fn mro_tag(&self, first_mask: &Self::Mask, sum: &Self::Block, lengths: Lengths) -> Self::Tag {
        plain::mro::abs_lengths(self, first_mask, sum, lengths)
    }

    /// From block `first` on.
    #[inline(never)]
    fn mro_counter(&self, first_mask: &Self::Mask, tag: &[u8], first: u64, buffer: &mut Buf<'_, '_>) {
        plain::mro::enc_or_dec(self, &plain::mro::counter_mask(*first_mask), tag, first, buffer.reborrow());
    }

    #[inline(never)]
    fn mrs_whole(&self, direction: Direction, job: &mut Job<'_>) -> Self::Tag {
        plain::mrs::whole(self, direction, job)
    }

    #[inline(never)]
    fn mrs_start(&self, nonce: &[u8]) -> Self::Block {
        plain::mrs::start(self, nonce)
    }

    #[inline(never)]
    fn mrs_absorb(&self, sponge: &mut Self::Block, string: &[u8]) {
        plain::mrs::absorb(self, sponge, string);
    }

    #[inline(never)]
    fn mrs_tag(&self, sponge: &mut Self::Block, lengths: Lengths) -> Self::Tag {
        plain::mrs::abs_lengths(self, sponge, lengths)
    }

    #[inline(never)]
    fn mrs_duplex(&self, direction: Direction, tag: &[u8], buffer: &mut Buf<'_, '_>) {
        plain::mrs::enc_or_dec(self, direction, tag, buffer.reborrow());
    }

    #[inline(never)]
    fn mrso_whole(&self, direction: Direction, job: &mut Job<'_>) -> Self::Tag {
        plain::mrso::whole(self, direction, job)
    }

    #[inline(never)]
    fn mrso_counter(&self, start: &Self::Block, tag: &[u8], buffer: &mut Buf<'_, '_>) {
        plain::mro::enc_or_dec(self, &plain::mrso::counter_mask(self, start), tag, 0, buffer.reborrow());
    }
}

/// OPP's.
pub trait OppEntries: Entries + Invertible {
    #[inline(never)]
    fn opp_whole(&self, direction: Direction, job: &mut Job<'_>) -> Self::Tag {
        plain::opp::whole(self, direction, job)
    }

    #[inline(never)]
    fn opp_header(&self, run: &mut RunOf<Self>, header: &[u8]) {
        plain::opp::abs_header(self, run, header);
    }

    #[inline(never)]
    fn opp_message(&self, direction: Direction, run: &mut RunOf<Self>, buffer: &mut Buf<'_, '_>) {
        plain::opp::enc_or_dec(self, direction, run, buffer.reborrow());
    }

    #[inline(never)]
    fn opp_tag(&self, header: &RunOf<Self>, message: &RunOf<Self>) -> Self::Tag {
        plain::opp::abs_checksum(self, header, message)
    }
}
