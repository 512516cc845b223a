//! Calls of Mem that do not fill a stride, gathered so that they run side by side.
//!
//! One permutation alone keeps the CPU waiting, and several take little longer than one. So a mode first *asks* for
//! every call whose input it knows: a header's blocks, a message's leftover blocks, its tail, perhaps its tag. They run
//! together, and the mode then takes the *answers* in the same order. A batch does the same with the calls of many
//! packets, so a lane belongs to a call and not to a packet, and any mix of lengths fills them all.
//!
//! An answer is P's output, without Mem's outer mask. A hash adds that mask to its sum when it asks, the counter still
//! has its one δ, and OPP steps through its masks a second time.

use super::{permuter::Permuter, rows::Rows};
use crate::{
    backend::{Queue, Row},
    blake2b::{BLOCK_LEN, FORWARD, INVERSE},
    key::Permutation,
};
use core::ops::Range;
use mode::Job;

/// The most calls that one message asks for: `lanes` for its header, as many for its message, and its tag.
pub const fn room_for_one(lanes: usize) -> usize {
    2 * lanes + 1
}

/// The packets that a batch of OPP or MRO works on at once. More would fill the lanes no better, and take more stack.
pub const fn packets_at_once(lanes: usize) -> usize {
    if lanes > 8 { lanes } else { 8 }
}

/// The calls that may then wait: a header's, a tail's and a tag's for each packet.
pub const fn room_for_batch(lanes: usize) -> usize {
    3 * packets_at_once(lanes)
}

/// Up to `ROOM` calls of Mem and of its inverse.
pub struct Calls<R, const ROOM: usize>(Queue<Rows<R>, ROOM>);

impl<R: Row, const ROOM: usize> Calls<R, ROOM> {
    /// Not always inlined: unoptimised, its large temporaries would stay in the caller's frame.
    #[inline]
    pub fn new() -> Self {
        Self(Queue::new())
    }

    /// Asks for P(`block` ^ `mask`). Mem is that answer ^ `mask`.
    #[inline(always)]
    pub fn ask(&mut self, mask: Rows<R>, block: Rows<R>) {
        self.0.push_front(block ^ mask);
    }

    /// The same with P's inverse.
    #[inline(always)]
    pub fn ask_inverse(&mut self, mask: Rows<R>, block: Rows<R>) {
        self.0.push_back(block ^ mask);
    }

    /// Makes the calls.
    #[inline(always)]
    pub fn run<L: Permuter<N, Row = R>, const N: usize>(
        &mut self,
        lanes: L,
        p: Permutation,
    ) -> Answers<'_, R> {
        const { assert!(N > 1 && ROOM >= N) };
        let [forward, inverse] = self.0.drain();
        lanes.permute_all::<INVERSE>(p, inverse);
        lanes.permute_all::<FORWARD>(p, forward);
        Answers { forward, inverse }
    }
}

/// The results, each direction's in the order in which they were asked for.
#[must_use]
pub struct Answers<'c, R> {
    forward: &'c [Rows<R>],
    inverse: &'c [Rows<R>],
}

impl<R: Row> Answers<'_, R> {
    #[inline(always)]
    pub fn take(&mut self) -> Rows<R> {
        let [first, rest @ ..] = self.forward else { unreachable!("it was asked for") };
        self.forward = rest;
        *first
    }

    #[inline(always)]
    pub fn take_inverse(&mut self) -> Rows<R> {
        let [rest @ .., first] = self.inverse else { unreachable!("it was asked for") };
        self.inverse = rest;
        *first
    }

    /// An answer that was left over would mean that a block has gone unencrypted or unauthenticated.
    #[inline(always)]
    pub fn assert_drained(self) {
        assert!(self.forward.is_empty() && self.inverse.is_empty());
    }
}

/// The blocks of an input of `len` bytes that wait: those after its strides, a short one included.
#[inline(always)]
pub fn leftover<const N: usize>(len: usize) -> usize {
    (len % (N * BLOCK_LEN)).div_ceil(BLOCK_LEN)
}

/// The jobs from `first` on whose calls fit `ROOM`, if each asks for no more than `calls_of` says.
#[inline(always)]
pub fn span<const N: usize, const ROOM: usize>(
    jobs: &[Job<'_>],
    first: usize,
    calls_of: impl Fn(&Job<'_>) -> usize,
) -> Range<usize> {
    const { assert!(ROOM >= room_for_one(N)) };
    let mut count = calls_of(&jobs[first]);
    let mut end = first + 1;
    while end < jobs.len() && count + calls_of(&jobs[end]) <= ROOM {
        count += calls_of(&jobs[end]);
        end += 1;
    }
    first..end
}
