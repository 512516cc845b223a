//! Calls of Mem that do not fill a stride, gathered so that they run side by side.
//!
//! One permutation alone keeps the CPU waiting, and several take little longer than one. So a mode first *asks* for
//! every call whose input it knows: a header's blocks, a message's leftover blocks, its tail, perhaps its tag. They run
//! together, and the mode then takes the *answers* in the same order. A batch does the same with the calls of many
//! packets, so a lane belongs to a call and not to a packet, and any mix of lengths fills them all.
//!
//! An answer is P's output, without Mem's outer mask. A hash adds that mask to its sum when it asks, the counter still
//! has its one δ, and OPP keeps the masks of its blocks in a queue of their own.
//!
//! With one lane nothing gains from waiting, so there the modes make each call at once, and ask for none.

use crate::{
    backend::{BLOCK_LEN, Row},
    block::Rows,
    permutation::{Permutation, Permuter},
};
use arrayvec::ArrayVec;
use core::ops::Range;
use mode::Job;

/// The most calls that wait at once. It is a multiple of every back end's lanes, and more than one packet can ask for:
/// `N` for its header, `N` for its message, and its tag. A small device has one lane.
const CAPACITY: usize = if cpu::IS_SMALL_DEVICE { 0 } else { 48 };

// A batch's tags all wait together.
const _: () = assert!(cpu::IS_SMALL_DEVICE || CAPACITY >= mode::GROUP);

/// Blocks that wait their turn.
pub type Waiting<R> = ArrayVec<Rows<R>, CAPACITY>;

/// Takes [`Waiting`] blocks in the order in which they came, and empties the queue when it is dropped. `ArrayVec`'s own
/// `drain` keeps so much more state that it slows a short message by a tenth.
pub struct InOrder<'w, R> {
    waiting: &'w mut Waiting<R>,
    taken: usize,
}

impl<'w, R: Row> InOrder<'w, R> {
    #[inline(always)]
    pub fn new(waiting: &'w mut Waiting<R>) -> Self {
        Self { waiting, taken: 0 }
    }

    #[inline(always)]
    pub fn take(&mut self) -> Rows<R> {
        self.taken += 1;
        self.waiting[self.taken - 1]
    }
}

impl<R> Drop for InOrder<'_, R> {
    #[inline(always)]
    fn drop(&mut self) {
        self.waiting.clear();
    }
}

/// Calls of Mem, or of its inverse.
pub struct Calls<R, const INVERTS: bool>(Waiting<R>);

impl<R: Row, const INVERTS: bool> Calls<R, INVERTS> {
    /// Not always inlined: unoptimised, its large temporaries would stay in the caller's frame.
    #[inline]
    pub fn new() -> Self {
        Self(Waiting::new())
    }

    /// Asks for P(`block` ^ `mask`). Mem is that answer ^ `mask`.
    #[inline(always)]
    pub fn ask(&mut self, mask: Rows<R>, block: Rows<R>) {
        self.0.push(block ^ mask);
    }

    /// Makes the calls, and returns their answers.
    #[inline(always)]
    pub fn run<L: Permuter<N, Row = R>, const N: usize>(
        &mut self,
        lanes: L,
        p: Permutation,
    ) -> InOrder<'_, R> {
        if N > 1 {
            lanes.permute_all::<INVERTS>(p, &mut self.0);
        }
        InOrder::new(&mut self.0)
    }
}

/// The blocks of an input of `len` bytes that wait: those after its strides, a short one included.
#[inline(always)]
pub fn leftover<const N: usize>(len: usize) -> usize {
    if N == 1 { 0 } else { (len % (N * BLOCK_LEN)).div_ceil(BLOCK_LEN) }
}

/// The jobs from `first` on whose calls can all wait at once, if each asks for no more than `calls_of` says.
#[inline(always)]
pub fn span(jobs: &[Job<'_>], first: usize, calls_of: impl Fn(&Job<'_>) -> usize) -> Range<usize> {
    let mut count = calls_of(&jobs[first]);
    let mut end = first + 1;
    while end < jobs.len() && count + calls_of(&jobs[end]) <= CAPACITY {
        count += calls_of(&jobs[end]);
        end += 1;
    }
    first..end
}
