//! The multiples of L = F(0, 0) in Δ(i, j) = F(pad(N), 0) ^ (16·gray(i) + j)·L: `docs/spec/pomd.md`.

use crate::block::{PomdBlock, Size};

/// The low bits of the factor, which j takes.
const J_BITS: usize = 4;

/// The doublings in the table: all that the longest inputs need, which take under 2^47 calls. A small device keeps
/// fewer, and makes a further one on the spot once in 256 steps. Elsewhere that call would push the chain's input out of
/// its registers.
const TABULATED: usize = J_BITS + if cfg!(small_device) { 8 } else { 47 };

/// 2^k·L for each small k.
#[derive(Clone)]
pub struct Multiples<S>([PomdBlock<S>; TABULATED]);

impl<S: Size> Multiples<S> {
    #[inline]
    pub fn new(l: PomdBlock<S>) -> Self {
        let mut doublings = [l; TABULATED];
        for k in 1..TABULATED {
            doublings[k] = PomdBlock(doublings[k - 1].0.double());
        }
        Self(doublings)
    }

    /// `j`·L, for a public `j` under 16.
    #[cfg_attr(favours_speed, inline(always))]
    pub fn times(&self, j: u8) -> PomdBlock<S> {
        let mut product = PomdBlock::ZERO;
        cpu::unroll!(J_BITS, |k| {
            if j >> k & 1 == 1 {
                product = product ^ self.0[k];
            }
        });
        product
    }

    /// Δ(i - 1, j) ^ Δ(i, j) = 16·2^ntz(i)·L, for i from 1.
    #[inline(always)]
    pub fn step(&self, i: u64) -> PomdBlock<S> {
        let k = J_BITS + i.trailing_zeros() as usize;
        if cfg!(small_device) && k >= TABULATED { self.far_doubling(k) } else { self.0[k] }
    }

    #[cold]
    #[inline(never)]
    fn far_doubling(&self, k: usize) -> PomdBlock<S> {
        PomdBlock((TABULATED..=k).fold(self.0[TABULATED - 1].0, |multiple, _| multiple.double()))
    }
}
