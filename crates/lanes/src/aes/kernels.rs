//! The three loops that all the block-cipher modes are made of. Each takes whole blocks.

use super::{BATCH, Block, Cipher, Vector, WIDEST};
use crate::{Buf, bytes::take};

/// A mask for each block in turn.
pub trait Masks<C: Cipher> {
    /// Whether [`batch`](Self::batch) may come next.
    #[inline(always)]
    fn is_aligned(&self) -> bool {
        true
    }

    /// The next batch.
    fn batch(&mut self, cipher: C) -> [C::Vector; BATCH];

    /// The next masks and their number, which is at least 1 and at most the `remaining` blocks.
    fn vector(&mut self, cipher: C, remaining: usize) -> (C::Vector, usize);
}

/// Runs `body` on each batch, and then on each remaining vector, with its masks and its length in bytes. The last
/// vectors do not depend on each other, so the CPU overlaps them.
///
/// With `ahead`, masks are made a batch early, beside the rounds. That pays only if the registers have room for them.
macro_rules! for_each {
    ($cipher:ident, $source:ident, $len:expr, ahead = $ahead:expr, |$masks:ident, $step:ident| $body:block) => {
        loop {
            let $step = BATCH * C::Vector::LEN;
            if $source.is_aligned() && $len >= $step {
                let mut next = $source.batch($cipher);
                loop {
                    let ($masks, more) = (next, $len >= 2 * $step);
                    if more && $ahead {
                        next = $source.batch($cipher);
                    }
                    $body
                    if !more {
                        break;
                    } else if !$ahead {
                        next = $source.batch($cipher);
                    }
                }
            }
            if $len < 16 {
                break;
            }
            let (mask, count) = $source.vector($cipher, $len / 16);
            let ($masks, $step) = ([mask], 16 * count);
            $body
        }
    };
}

/// A whole batch, or up to one vector, XOR `masks`.
#[inline(always)]
fn load_masked<C: Cipher, const N: usize>(
    cipher: C,
    bytes: &[u8],
    mut masks: [C::Vector; N],
) -> [C::Vector; N] {
    for (index, mask) in masks.iter_mut().enumerate() {
        *mask = *mask
            ^ if N == 1 { cipher.load_part(bytes) } else { cipher.load(&bytes[index * C::Vector::LEN..]) };
    }
    masks
}

#[inline(always)]
fn store<V: Vector, const N: usize>(vectors: [V; N], bytes: &mut [u8]) {
    for (index, vector) in vectors.into_iter().enumerate() {
        if N == 1 { vector.store_part(bytes) } else { vector.store(&mut bytes[index * V::LEN..]) }
    }
}

/// Adds in the blocks that lie within `len` bytes.
#[inline(always)]
fn add<C: Cipher, const N: usize>(cipher: C, sum: &mut C::Vector, vectors: [C::Vector; N], len: usize) {
    for vector in vectors {
        *sum = *sum ^ if N == 1 && C::Vector::BLOCKS > 1 { cipher.keep(vector, len / 16) } else { vector };
    }
}

#[inline(always)]
fn zeros<C: Cipher, const N: usize>(cipher: C, _like: &[C::Vector; N]) -> [C::Vector; N] {
    [cipher.splat(Block::ZERO); N]
}

/// Y_i = E(X_i ^ mask_i) ^ mask_i, or the same with D. Returns the XOR of the X_i if `SUM_INPUT`, and else of the Y_i.
#[inline(always)]
pub fn masked_crypt<C: Cipher, const INVERSE: bool, const SUM_INPUT: bool>(
    cipher: C,
    source: &mut impl Masks<C>,
    mut blocks: Buf<'_, '_>,
) -> Block {
    let mut sum = cipher.splat(Block::ZERO);
    for_each!(cipher, source, blocks.len(), ahead = false, |masks, len| {
        let mut step = take(&mut blocks, len);
        if SUM_INPUT {
            for input in load_masked(cipher, step.get_in(), zeros(cipher, &masks)) {
                sum = sum ^ input;
            }
        }
        let outputs = cipher.crypt::<_, INVERSE>(load_masked(cipher, step.get_in(), masks), masks);
        if !SUM_INPUT {
            add(cipher, &mut sum, outputs, len);
        }
        store(outputs, step.get_out());
    });
    sum.fold()
}

/// The XOR of E(X_i ^ mask_i).
#[inline(always)]
pub fn masked_sum<C: Cipher>(cipher: C, source: &mut impl Masks<C>, mut blocks: &[u8]) -> Block {
    let mut sum = cipher.splat(Block::ZERO);
    for_each!(cipher, source, blocks.len(), ahead = C::Vector::BLOCKS == WIDEST, |masks, len| {
        let step;
        (step, blocks) = blocks.split_at(len);
        let outputs = cipher.crypt::<_, false>(load_masked(cipher, step, masks), zeros(cipher, &masks));
        add(cipher, &mut sum, outputs, len);
    });
    sum.fold()
}

/// Y_i = X_i ^ E(mask_i).
#[inline(always)]
pub fn counter<C: Cipher>(cipher: C, source: &mut impl Masks<C>, mut blocks: Buf<'_, '_>) {
    for_each!(cipher, source, blocks.len(), ahead = C::Vector::BLOCKS == WIDEST, |masks, len| {
        let mut step = take(&mut blocks, len);
        let inputs = load_masked(cipher, step.get_in(), zeros(cipher, &masks));
        store(cipher.crypt::<_, false>(masks, inputs), step.get_out());
    });
}
