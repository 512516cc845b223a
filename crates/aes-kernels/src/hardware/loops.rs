//! The three loops that all the block-cipher modes are made of. [`run`] is the loop, and a [`Step`] is its body.

use super::{Aes, ENCRYPT, Vector};
use crate::{BLOCK_LEN, Block, Cipher, Masks, STRIDE, WIDEST};
use cpu::{Buf, bytes::take, unrolled};

/// In vectors, as [`STRIDE`] is.
const HALF_STRIDE: usize = STRIDE / 2;

/// Whole blocks that are still to do, and what to do with them.
pub trait Step {
    /// Whether it needs its masks again after the rounds, which leaves no registers for the next stride's.
    const HOLDS_MASKS: bool;

    /// The bytes that remain.
    fn remaining(&self) -> usize;

    /// Does the next `len` bytes, and returns their share of the checksum. They fill `N` vectors, or for `N` = 1 at
    /// least part of one.
    fn step<V: Vector, const N: usize>(&mut self, aes: Aes<'_, V>, masks: [V; N], len: usize) -> V;
}

/// Does all the blocks, and returns their checksum.
///
/// A short input stays in its caller's kernel, with its state in registers. The strides are a kernel of their own,
/// since they are most of the code and every caller can share them.
#[inline(always)]
pub fn run<'a, V: Vector, M: Masks<Aes<'a, V>>, S: Step>(
    aes: Aes<'a, V>,
    mut masks: M,
    mut work: S,
) -> (Block, M) {
    cpu::subroutine!({
        if work.remaining() >= STRIDE * V::LEN {
            // An out-parameter: a returned value would force the short path's result through memory too.
            let mut result = None;
            let slot = &mut result;
            cpu::enter!(aes.token, *slot = Some(run_long(aes, masks, work)));
            return result.expect("the kernel has filled it");
        }
        let mut sum = aes.splat(Block::ZERO);
        while work.remaining() >= BLOCK_LEN {
            sum = sum ^ one_vector(aes, &mut masks, &mut work);
        }
        (sum.fold(), masks)
    })
}

#[inline(always)]
fn run_long<'a, V: Vector, M: Masks<Aes<'a, V>>, S: Step>(
    aes: Aes<'a, V>,
    mut masks: M,
    mut work: S,
) -> (Block, M) {
    cpu::align_frame();
    let mut sum = aes.splat(Block::ZERO);
    while work.remaining() >= BLOCK_LEN {
        if masks.is_aligned() && work.remaining() >= STRIDE * V::LEN {
            sum = strides(aes, &mut masks, &mut work, sum);
            if work.remaining() >= HALF_STRIDE * V::LEN {
                sum = sum ^ half_stride(aes, &mut masks, &mut work);
            }
        } else {
            sum = sum ^ one_vector(aes, &mut masks, &mut work);
        }
    }
    (sum.fold(), masks)
}

/// Up to a vector of blocks. One such step does not wait for another, so the CPU overlaps them.
#[inline(always)]
fn one_vector<'a, V: Vector>(aes: Aes<'a, V>, masks: &mut impl Masks<Aes<'a, V>>, work: &mut impl Step) -> V {
    let (mask, count) = masks.vector(aes, work.remaining() / BLOCK_LEN);
    let terms = work.step(aes, [mask], count * BLOCK_LEN);
    if count == V::BLOCKS { terms } else { aes.keep(terms, count) }
}

/// All the whole strides, of which there is at least one.
#[inline(always)]
fn strides<'a, V: Vector, S: Step>(
    aes: Aes<'a, V>,
    masks: &mut impl Masks<Aes<'a, V>>,
    work: &mut S,
    mut sum: V,
) -> V {
    let stride_len = STRIDE * V::LEN;
    // Masks that are made a stride early overlap with the rounds. That pays only if the registers have room for them.
    let looks_ahead = V::BLOCKS == WIDEST && !S::HOLDS_MASKS;

    let mut window = masks.window(aes);
    let mut next = masks.stride(aes, &mut window);
    loop {
        let current = next;
        let is_last = work.remaining() < 2 * stride_len;
        if looks_ahead && !is_last {
            next = masks.stride(aes, &mut window);
        }
        sum = sum ^ work.step(aes, current, stride_len);
        if is_last {
            return sum;
        }
        if !looks_ahead {
            next = masks.stride(aes, &mut window);
        }
    }
}

/// Half a stride, after the last whole one. On Zen 4, six single vectors take longer than a stride of eight.
#[inline(always)]
fn half_stride<'a, V: Vector>(
    aes: Aes<'a, V>,
    masks: &mut impl Masks<Aes<'a, V>>,
    work: &mut impl Step,
) -> V {
    let mut vectors = [aes.splat(Block::ZERO); HALF_STRIDE];
    unrolled!(for index in 0..HALF_STRIDE {
        let count;
        (vectors[index], count) = masks.vector(aes, work.remaining() / BLOCK_LEN - index * V::BLOCKS);
        debug_assert_eq!(count, V::BLOCKS, "masks that are aligned come in whole vectors");
    });
    work.step(aes, vectors, HALF_STRIDE * V::LEN)
}

/// Y = E(X ^ mask) ^ mask, or the same with D.
pub struct MaskedCrypt<'i, 'o, const DECRYPTS: bool, const SUMS_INPUTS: bool>(pub Buf<'i, 'o>);

impl<const DECRYPTS: bool, const SUMS_INPUTS: bool> Step for MaskedCrypt<'_, '_, DECRYPTS, SUMS_INPUTS> {
    const HOLDS_MASKS: bool = true;

    #[inline(always)]
    fn remaining(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn step<V: Vector, const N: usize>(&mut self, aes: Aes<'_, V>, masks: [V; N], len: usize) -> V {
        let mut blocks = take(&mut self.0, len);
        let inputs = load(aes, blocks.get_in());
        let input_sum = sum_of(inputs);
        let outputs = aes.crypt::<N, DECRYPTS>(xor(inputs, masks), masks);
        store(outputs, blocks.get_out());
        if SUMS_INPUTS { input_sum } else { sum_of(outputs) }
    }
}

/// The sum of E(X ^ mask).
pub struct MaskedSum<'a>(pub &'a [u8]);

impl Step for MaskedSum<'_> {
    const HOLDS_MASKS: bool = false;

    #[inline(always)]
    fn remaining(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn step<V: Vector, const N: usize>(&mut self, aes: Aes<'_, V>, masks: [V; N], len: usize) -> V {
        let inputs = load(aes, &self.0[..len]);
        self.0 = &self.0[len..];
        sum_of(aes.crypt::<N, ENCRYPT>(xor(inputs, masks), [aes.splat(Block::ZERO); N]))
    }
}

/// Y = X ^ E(mask), with no checksum.
pub struct Counter<'i, 'o>(pub Buf<'i, 'o>);

impl Step for Counter<'_, '_> {
    const HOLDS_MASKS: bool = false;

    #[inline(always)]
    fn remaining(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn step<V: Vector, const N: usize>(&mut self, aes: Aes<'_, V>, masks: [V; N], len: usize) -> V {
        let mut blocks = take(&mut self.0, len);
        let outputs = aes.crypt::<N, ENCRYPT>(masks, load(aes, blocks.get_in()));
        store(outputs, blocks.get_out());
        aes.splat(Block::ZERO)
    }
}

/// E on each block, in place: a stage of a batch of packets.
#[inline(always)]
pub fn encrypt_all<V: Vector>(aes: Aes<'_, V>, mut blocks: &mut [u8]) {
    #[inline(always)]
    fn encrypt<'b, V: Vector, const N: usize>(aes: Aes<'_, V>, blocks: &'b mut [u8]) -> &'b mut [u8] {
        let (these, rest) = blocks.split_at_mut(blocks.len().min(N * V::LEN));
        store(aes.crypt::<N, ENCRYPT>(load(aes, these), [aes.splat(Block::ZERO); N]), these);
        rest
    }

    while blocks.len() >= STRIDE * V::LEN {
        blocks = encrypt::<V, STRIDE>(aes, blocks);
    }
    while !blocks.is_empty() {
        blocks = encrypt::<V, 1>(aes, blocks);
    }
}

/// `N` whole vectors, or up to one.
#[inline(always)]
fn load<V: Vector, const N: usize>(aes: Aes<'_, V>, bytes: &[u8]) -> [V; N] {
    let mut vectors = [aes.splat(Block::ZERO); N];
    unrolled!(for index in 0..N {
        vectors[index] =
            if N == 1 { V::load_part(aes.token, bytes) } else { aes.load(bytes, index * V::LEN) };
    });
    vectors
}

/// `N` whole vectors, or up to one.
#[inline(always)]
fn store<V: Vector, const N: usize>(vectors: [V; N], bytes: &mut [u8]) {
    unrolled!(for index in 0..N {
        if N == 1 { vectors[index].store_part(bytes) } else { vectors[index].store(bytes, index * V::LEN) }
    });
}

#[inline(always)]
fn xor<V: Vector, const N: usize>(mut vectors: [V; N], others: [V; N]) -> [V; N] {
    unrolled!(for index in 0..N {
        vectors[index] = vectors[index] ^ others[index];
    });
    vectors
}

#[inline(always)]
fn sum_of<V: Vector, const N: usize>(vectors: [V; N]) -> V {
    let mut sum = vectors[0];
    unrolled!(for index in 0..N {
        if index > 0 {
            sum = sum ^ vectors[index];
        }
    });
    sum
}
