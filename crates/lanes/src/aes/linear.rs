//! Masks that are linear in the bits of the block's number: Gray codes and counters.
//!
//! Block i, from 1, gets base(i with its low five bits cleared) ^ offset(i mod 32). Groups here run from 32k + 1 to
//! 32k + 32, so that they stay aligned with the data. The last block of each therefore has a base of its own.

use super::{BATCH, Block, Cipher, Vector, WIDEST, kernels::Masks};

/// The blocks in a group.
pub const GROUP: usize = 32;

/// offset(1) to offset(31), then zeros: offset(0), and room for a vector to overhang.
#[derive(Clone)]
#[repr(align(64))]
pub struct Offsets([[u8; 16]; GROUP + WIDEST]);

impl Offsets {
    /// From offset(1), offset(2), offset(4), offset(8) and offset(16), as little-endian integers.
    #[inline(always)]
    pub const fn spanning(basis: [u128; 5]) -> Self {
        let (mut offsets, mut index) = ([[0; 16]; GROUP + WIDEST], 1);
        while index < GROUP {
            let rest = u128::from_le_bytes(offsets[((index & (index - 1)) + GROUP - 1) % GROUP]);
            offsets[index - 1] = (rest ^ basis[index.trailing_zeros() as usize]).to_le_bytes();
            index += 1;
        }
        Self(offsets)
    }

    /// offset(`index` mod 32).
    #[inline(always)]
    pub fn at(&self, index: u64) -> Block {
        self.0[(index as usize).wrapping_sub(1) % GROUP].into()
    }
}

/// One such family of masks.
pub trait Progression {
    /// Its offsets.
    fn offsets(&self) -> &Offsets;

    /// The base of the group that follows `done` blocks, a multiple of 32.
    fn base<C: Cipher>(&mut self, cipher: C, done: u64) -> Block;

    /// At the end of a group whose base was `base`: the base of its last block, number `done`, and of the next group.
    fn cross<C: Cipher>(&mut self, cipher: C, base: Block, done: u64) -> (Block, Block);

    /// What turns these values into masks.
    #[inline(always)]
    fn finish<C: Cipher>(&self, _cipher: C, values: C::Vector) -> C::Vector {
        values
    }
}

/// A progression's masks, in sequence.
pub struct Linear<P> {
    progression: P,
    done: u64,
    base: Block,
}

impl<P: Progression> Linear<P> {
    /// From block `done` + 1 on.
    #[inline(always)]
    pub fn new<C: Cipher>(cipher: C, mut progression: P, done: u64) -> Self {
        Self { base: progression.base(cipher, done - done % GROUP as u64), progression, done }
    }

    /// The next `N` vectors, of which the last has `count` blocks. They do not pass the end of the group.
    #[inline(always)]
    fn take<C: Cipher, const N: usize>(&mut self, cipher: C, count: usize) -> [C::Vector; N] {
        let (base, place) = (self.base, self.done as usize % GROUP);
        let place = if N == 1 { place } else { place - place % (N * C::Vector::BLOCKS) };
        let mut masks = [cipher.splat(base); N];
        self.done += ((N - 1) * C::Vector::BLOCKS + count) as u64;
        if self.done.is_multiple_of(GROUP as u64) {
            let last;
            (last, self.base) = self.progression.cross(cipher, base, self.done);
            masks[N - 1] = cipher.splat(last) ^ cipher.keep(cipher.splat(last ^ base), count - 1);
        }
        let offsets = self.progression.offsets().0[place..].as_flattened();
        for (index, mask) in masks.iter_mut().enumerate() {
            *mask = self.progression.finish(cipher, *mask ^ cipher.load(&offsets[index * C::Vector::LEN..]));
        }
        masks
    }
}

impl<C: Cipher, P: Progression> Masks<C> for Linear<P> {
    #[inline(always)]
    fn is_aligned(&self) -> bool {
        (self.done as usize).is_multiple_of(BATCH * C::Vector::BLOCKS)
    }

    #[inline(always)]
    fn batch(&mut self, cipher: C) -> [C::Vector; BATCH] {
        self.take(cipher, C::Vector::BLOCKS)
    }

    #[inline(always)]
    fn vector(&mut self, cipher: C, remaining: usize) -> (C::Vector, usize) {
        let count = remaining.min(C::Vector::BLOCKS - self.done as usize % C::Vector::BLOCKS);
        (self.take::<C, 1>(cipher, count)[0], count)
    }
}
