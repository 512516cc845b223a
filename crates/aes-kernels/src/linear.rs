//! Masks that are linear in the bits of the block's number: Gray codes and counters.
//!
//! Such a mask splits in two. Block i, from 1, gets base(i with its low five bits cleared) ^ offset(i mod 32). The 32
//! offsets stand in a table, so a vector of masks costs one load and one XOR, and the base changes once in 32 blocks.
//!
//! Numbers start at 1, so the blocks that share a base, 32k to 32k + 31, are out of step with the data by one. A *run*
//! here is therefore 32k + 1 to 32k + 32, and its last block has a base of its own.

use crate::{BLOCK_LEN, Block, Cipher, Masks, STRIDE, WIDEST};
use cpu::unrolled;

/// The low bits of a block's number, which the offsets cover.
pub const RUN_BITS: usize = 5;
/// The blocks in a run.
pub const RUN: usize = 1 << RUN_BITS;

/// The offsets in the order in which a run uses them: offset(1) to offset(31), and then offset(0), which is zero.
/// Further zeros let a vector overhang the end.
#[derive(Clone)]
#[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), repr(align(64)))]
pub struct Offsets([[u8; BLOCK_LEN]; RUN + WIDEST]);

impl Offsets {
    /// From offset(1), offset(2), offset(4), offset(8) and offset(16), as little-endian integers.
    #[inline]
    pub const fn spanning(basis: [u128; RUN_BITS]) -> Self {
        let mut offsets = [[0; BLOCK_LEN]; RUN + WIDEST];
        let mut number = 1u64;
        while number < RUN as u64 {
            // By linearity, offset(i) is that of its lowest one bit XOR that of the others, which is already known.
            let lowest_bit = number.trailing_zeros() as usize;
            let other_bits = number & (number - 1);
            let others = u128::from_le_bytes(offsets[Self::place_of(other_bits)]);
            offsets[Self::place_of(number)] = (basis[lowest_bit] ^ others).to_le_bytes();
            number += 1;
        }
        Self(offsets)
    }

    #[inline(always)]
    const fn place_of(number: u64) -> usize {
        (number as usize).wrapping_sub(1) % RUN
    }

    /// offset(`number` mod 32).
    #[inline(always)]
    pub fn at(&self, number: u64) -> Block {
        self.0[Self::place_of(number)].into()
    }
}

/// The bases on each side of the end of a run.
pub struct Crossing {
    /// That of the run's last block.
    pub last: Block,
    /// That of the next run's other blocks.
    pub next: Block,
}

/// One such family of masks.
pub trait Progression {
    /// Its offsets.
    fn offsets(&self) -> &Offsets;

    /// The base of the run that follows `done` blocks, a multiple of 32.
    fn base<C: Cipher>(&mut self, cipher: C, done: u64) -> Block;

    /// Leaves a run whose base was `base`, and whose last block has the number `done`.
    fn cross<C: Cipher>(&mut self, cipher: C, base: Block, done: u64) -> Crossing;

    /// What turns base ^ offset into a mask, if it is not one already.
    #[inline(always)]
    fn finish<C: Cipher, const N: usize>(&self, _cipher: C, values: [C::Vector; N]) -> [C::Vector; N] {
        values
    }
}

/// A progression's masks, in sequence.
pub struct Linear<P> {
    progression: P,
    /// The blocks that have had their masks.
    done: u64,
    base: Block,
}

impl<P: Progression> Linear<P> {
    /// From block `done` + 1 on.
    #[inline(always)]
    pub fn new<C: Cipher>(cipher: C, mut progression: P, done: u64) -> Self {
        let base = progression.base(cipher, done - done % RUN as u64);
        Self { progression, done, base }
    }

    /// Moves on by `blocks`, which do not pass the end of the run. Returns the bases of their last vector, which holds
    /// `in_last_vector` of them.
    #[inline(always)]
    fn advance<C: Cipher>(&mut self, cipher: C, blocks: usize, in_last_vector: usize) -> C::Vector {
        let base = self.base;
        self.done += blocks as u64;
        if !self.done.is_multiple_of(RUN as u64) {
            return cipher.splat(base);
        }
        let Crossing { last, next } = self.progression.cross(cipher, base, self.done);
        self.base = next;
        // `last` in every place, and then `base` again in all places before the last block's.
        cipher.splat(last) ^ cipher.keep(cipher.splat(last ^ base), in_last_vector - 1)
    }

    /// The masks of the blocks from `place` on in the run.
    #[inline(always)]
    fn masks_at<C: Cipher, const N: usize>(
        &self,
        cipher: C,
        mut bases: [C::Vector; N],
        place: usize,
    ) -> [C::Vector; N] {
        let offsets = self.progression.offsets().0.as_flattened();
        unrolled!(for index in 0..N {
            bases[index] = bases[index] ^ cipher.load(offsets, (place + index * C::BLOCKS) * BLOCK_LEN);
        });
        self.progression.finish(cipher, bases)
    }
}

impl<C: Cipher, P: Progression> Masks<C> for Linear<P> {
    type Window = ();

    /// A stride that starts at a multiple of its length stays within a run.
    #[inline(always)]
    fn is_aligned(&self) -> bool {
        (self.done as usize).is_multiple_of(STRIDE * C::BLOCKS)
    }

    #[inline(always)]
    fn window(&self, _: C) {}

    #[inline(always)]
    fn stride(&mut self, cipher: C, (): &mut ()) -> [C::Vector; STRIDE] {
        let blocks = STRIDE * C::BLOCKS;
        // Rounding down changes nothing, but shows the compiler that the loads are in bounds.
        let place = self.done as usize % RUN / blocks * blocks;
        let mut bases = cpu::repeat::<_, STRIDE>(cipher.splat(self.base));
        bases[STRIDE - 1] = self.advance(cipher, blocks, C::BLOCKS);
        self.masks_at(cipher, bases, place)
    }

    #[inline(always)]
    fn vector(&mut self, cipher: C, remaining: usize) -> (C::Vector, usize) {
        let place = self.done as usize % RUN;
        // A vector that starts out of step is cut short, so that the next is in step.
        let count = remaining.min(C::BLOCKS - place % C::BLOCKS);
        let bases = self.advance(cipher, count, count);
        (self.masks_at(cipher, [bases], place)[0], count)
    }
}
