//! Masks that are linear in the bits of the block's number: Gray codes and counters.
//!
//! Such a mask splits in two. Block i, from 1, gets base(i with its low five bits cleared) ^ offset(i mod 32). The
//! offsets stand in a table, so a vector of masks costs one load and one XOR, and the base changes once in 32 blocks.
//! The table is part of a key, so it has only the first 16. By linearity the others differ from those by offset(16).
//!
//! Numbers start at 1, so the blocks that share a base, 32k to 32k + 31, are out of step with the data by one. A *run*
//! here is therefore 32k + 1 to 32k + 32, and its last block has a base of its own.

use crate::{BLOCK_LEN, Block, Cipher, Masks, STRIDE, WIDEST, add_to_each};
use cpu::unroll;

/// The low bits of a block's number, which the offsets cover.
pub const RUN_BITS: usize = 5;
/// The blocks in a run.
pub const RUN: usize = 1 << RUN_BITS;

/// Half of a run.
const HALF: usize = RUN / 2;

/// offset(1) to offset(16). Zeros after them let a vector overhang the end.
#[derive(Clone)]
#[repr(align(16))]
pub struct Offsets([[u8; BLOCK_LEN]; HALF + WIDEST - 1]);

impl Offsets {
    /// From offset(1), offset(2), offset(4), offset(8) and offset(16).
    #[inline(always)]
    pub const fn spanning(basis: [Block; RUN_BITS]) -> Self {
        let mut offsets = [[0; BLOCK_LEN]; _];
        let mut number = 1;
        while number <= HALF {
            let mut bit = 0;
            let mut offset = 0;
            while bit < RUN_BITS {
                offset ^= basis[bit].le() * (number >> bit & 1) as u128;
                bit += 1;
            }
            offsets[number - 1] = offset.to_le_bytes();
            number += 1;
        }
        Self(offsets)
    }

    /// offset(`number` mod 32).
    #[inline(always)]
    pub fn at(&self, number: u64) -> Block {
        let place = (number as usize).wrapping_sub(1) % RUN;
        Block::new(self.0[place % HALF]) ^ self.of_half(place)
    }

    /// offset(`number`), if the table has it. That spares a short packet the sum of two.
    #[inline(always)]
    pub fn tabulated(&self, number: u64) -> Option<Block> {
        let is_tabulated = (1..=HALF as u64).contains(&number);
        if is_tabulated { Some(self.0[number as usize - 1].into()) } else { None }
    }

    /// offset(16).
    #[inline(always)]
    fn middle(&self) -> Block {
        self.0[HALF - 1].into()
    }

    /// offset(16) from the middle of a run on, and zero before. The table has both, so this takes no branch.
    #[inline(always)]
    fn of_half(&self, place: usize) -> Block {
        self.0[HALF - place / HALF].into()
    }
}

/// How the bases at the end of a run differ from the run's own.
pub struct Crossing {
    /// That of the run's last block.
    pub to_last: Block,
    /// That of the next run's other blocks.
    pub to_next: Block,
}

/// One such family of masks.
pub trait Progression {
    /// Its offsets.
    fn offsets(&self) -> &Offsets;

    /// The base of the run that follows `done` blocks, a multiple of 32.
    fn base<C: Cipher>(&mut self, cipher: C, done: u64) -> Block;

    /// Leaves the run whose last block has the number `done`.
    fn cross<C: Cipher>(&mut self, cipher: C, done: u64) -> Crossing;

    /// Whether base ^ offset is not yet a mask.
    const HASHES: bool = false;

    /// If so, the masks that these values give, each XOR `addend`.
    #[inline(always)]
    fn hash<C: Cipher, const N: usize>(
        &self,
        _: C,
        values: [C::Vector; N],
        _addend: C::Vector,
    ) -> [C::Vector; N] {
        values
    }
}

/// What a stride's masks are made from.
#[derive(Clone, Copy)]
pub struct Bases<V> {
    first: V,
    /// That of the second half's vectors, if the stride is a whole run.
    second: V,
    /// That of the last vector.
    last: V,
    /// The first block's, in its half.
    place: usize,
    addend: V,
}

/// A progression's masks, in sequence.
pub struct Linear<P> {
    progression: P,
    /// The blocks that have had their masks.
    done: u64,
    /// The run's base, XOR offset(16) in its second half. A whole vector here would cost each short packet a spill.
    base: Block,
}

impl<P: Progression> Linear<P> {
    /// From block `done` + 1 on.
    #[inline(always)]
    pub fn new<C: Cipher>(cipher: C, mut progression: P, done: u64) -> Self {
        let place = done as usize % RUN;
        let mut base = progression.base(cipher, done - place as u64);
        if place >= HALF {
            base ^= progression.offsets().middle();
        }
        Self { progression, done, base }
    }

    /// Moves `base` on by `blocks`, which do not pass the end of a half. Returns the bases of their last vector, which
    /// holds `in_last_vector` of them.
    #[inline(always)]
    fn advance<C: Cipher>(
        &mut self,
        cipher: C,
        base: &mut C::Vector,
        blocks: usize,
        in_last_vector: usize,
    ) -> C::Vector {
        let old = *base;
        self.done += blocks as u64;
        if !self.done.is_multiple_of(HALF as u64) {
            return old;
        }
        *base = old ^ cipher.splat(self.progression.offsets().middle());
        if !self.done.is_multiple_of(RUN as u64) {
            return old;
        }
        let Crossing { to_last, to_next } = self.progression.cross(cipher, self.done);
        *base = *base ^ cipher.splat(to_next);
        // Only the last block changes. Its offset is zero: the table's offset(16) cancels the one in `base`.
        let to_last = cipher.splat(to_last);
        old ^ to_last ^ cipher.keep(to_last, in_last_vector - 1)
    }

    /// The next `count` masks, which end with their vector or before.
    #[inline(always)]
    fn take<C: Cipher>(&mut self, cipher: C, count: usize) -> C::Vector {
        let offsets = self.offsets_at(cipher, self.done as usize);
        let mut base = cipher.splat(self.base);
        let bases = self.advance(cipher, &mut base, count, count);
        self.base = cipher.first(base);
        self.progression.hash(cipher, [bases ^ offsets], cipher.splat(Block::ZERO))[0]
    }

    /// What of a stride's `addend` goes into its bases. A hash adds it itself, at its end.
    #[inline(always)]
    fn early<C: Cipher>(cipher: C, addend: C::Vector) -> C::Vector {
        if P::HASHES { cipher.splat(Block::ZERO) } else { addend }
    }

    /// A vector of offsets, from this `place` in a half on.
    #[inline(always)]
    fn offsets_at<C: Cipher>(&self, cipher: C, place: usize) -> C::Vector {
        cipher.load(self.progression.offsets().0.as_flattened(), place % HALF * BLOCK_LEN)
    }
}

impl<C: Cipher, P: Progression> Masks<C> for Linear<P> {
    /// The base, in every lane and with the addend in it, so that a stride spends no instruction on either.
    type Window = C::Vector;
    type Seed = Bases<C::Vector>;
    type Next = ();

    /// A stride that starts at a multiple of its length is a run, a half, or part of one.
    #[inline(always)]
    fn is_aligned(&self) -> bool {
        (self.done as usize).is_multiple_of(STRIDE * C::BLOCKS)
    }

    #[inline(always)]
    fn window(&self, cipher: C, addend: C::Vector) -> C::Vector {
        cipher.splat(self.base) ^ Self::early(cipher, addend)
    }

    #[inline(always)]
    fn seed(&mut self, cipher: C, base: &mut C::Vector, addend: C::Vector) -> Self::Seed {
        let blocks = HALF.min(STRIDE * C::BLOCKS);
        // Rounding down changes nothing, but shows the compiler which loads these are, and where a half ends.
        self.done -= self.done % (STRIDE * C::BLOCKS) as u64;
        let place = self.done as usize % HALF;

        let first = *base;
        if STRIDE * C::BLOCKS > HALF {
            self.advance(cipher, base, HALF, C::BLOCKS);
        }
        let second = *base;
        let last = self.advance(cipher, base, blocks, C::BLOCKS);
        // Only what follows the strides reads this, so the compiler moves it out of their loop.
        self.base = cipher.first(*base ^ Self::early(cipher, addend));
        Bases { first, second, last, place, addend }
    }

    #[inline(always)]
    fn stride(
        &self,
        cipher: C,
        Bases { first, second, last, place, addend }: Self::Seed,
    ) -> [C::Vector; STRIDE] {
        let mut bases = cpu::repeat::<_, STRIDE>(last);
        unroll!(STRIDE, |index| {
            if index + 1 < STRIDE {
                bases[index] = if index * C::BLOCKS < HALF { first } else { second };
            }
            bases[index] = bases[index] ^ self.offsets_at(cipher, place + index * C::BLOCKS);
        });
        self.progression.hash(cipher, bases, addend)
    }

    #[inline(always)]
    fn again(
        &self,
        cipher: C,
        seed: Self::Seed,
        masks: [C::Vector; STRIDE],
        change: C::Vector,
    ) -> [C::Vector; STRIDE] {
        if P::HASHES {
            return add_to_each(masks, change);
        }
        let [first, second, last] = add_to_each([seed.first, seed.second, seed.last], change);
        self.stride(cipher, Bases { first, second, last, ..seed })
    }

    #[inline(always)]
    fn has_whole_vector(&self) -> bool {
        (self.done as usize).is_multiple_of(C::BLOCKS)
    }

    #[inline(always)]
    fn whole_vector(&mut self, cipher: C) -> C::Vector {
        self.take(cipher, C::BLOCKS)
    }

    #[inline(always)]
    fn vector(&mut self, cipher: C, remaining: usize) -> (C::Vector, usize) {
        // A vector that starts out of step is cut short, so that the next is in step.
        let count = remaining.min(C::BLOCKS - self.done as usize % C::BLOCKS);
        (self.take(cipher, count), count)
    }

    #[inline(always)]
    fn finish(self) {}
}
