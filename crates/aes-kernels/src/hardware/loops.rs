//! The three loops that all the block-cipher modes are made of. [`run`] is the loop, and a [`Step`] is its body.

use super::{Aes, ENCRYPT, Vector};
use crate::{BLOCK_LEN, Block, Cipher, Masks, STRIDE, WIDEST};
use core::sync::atomic::{Ordering, compiler_fence};
use cpu::{Buf, bytes::take, unroll};

/// In vectors, as [`STRIDE`] is.
const HALF_STRIDE: usize = STRIDE / 2;

/// Whole blocks that are still to do, and what to do with them.
pub trait Step {
    /// Whether it needs its masks again after the rounds, which leaves no registers for the next stride's.
    const HOLDS_MASKS: bool;
    /// Whether it runs D.
    const DECRYPTS: bool = false;

    /// The bytes that remain.
    fn remaining(&self) -> usize;

    /// Does the next `len` bytes, and returns their share of the checksum. They fill `N` vectors, or for `N` = 1 at
    /// least part of one. `IS_WHITENED` says that the masks have the cipher's [`whitening`](Aes::whitening) in them.
    fn step<V: Vector, const N: usize, const IS_WHITENED: bool>(
        &mut self,
        aes: Aes<'_, V>,
        masks: [V; N],
        len: usize,
    ) -> V;
}

/// Does all the blocks, and returns their checksum.
///
/// A short input stays in its caller's kernel, with its state in registers. The strides are a kernel of their own,
/// since they are most of the code and every caller can share them.
#[cfg_attr(favours_speed, inline(always))]
pub fn run<'a, V: Vector, M: Masks<Aes<'a, V>>, S: Step>(
    aes: Aes<'a, V>,
    mut masks: M,
    mut work: S,
) -> (Block, M) {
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
fn one_vector<'a, V: Vector, S: Step>(
    aes: Aes<'a, V>,
    masks: &mut impl Masks<Aes<'a, V>>,
    work: &mut S,
) -> V {
    let (mask, count) = masks.vector(aes, work.remaining() / BLOCK_LEN);
    let terms = work.step::<V, 1, false>(aes, [mask], count * BLOCK_LEN);
    if count == V::BLOCKS { terms } else { aes.keep(terms, count) }
}

/// All the whole strides, of which there is at least one.
#[inline(always)]
fn strides<'a, V: Vector, M: Masks<Aes<'a, V>>, S: Step>(
    aes: Aes<'a, V>,
    masks: &mut M,
    work: &mut S,
    mut sum: V,
) -> V {
    let stride_len = STRIDE * V::LEN;
    // A core sees little more than one stride ahead, so the rounds would wait for a seed that is made just before them.
    // Making it a stride early pays only if the registers have room for it.
    let looks_ahead = M::HAS_SMALL_SEED || V::BLOCKS == WIDEST && !S::HOLDS_MASKS;

    let mut window = masks.window(aes);
    let mut seed = masks.seed(aes, &mut window, addend::<V, M, S>(aes));
    loop {
        let is_last = work.remaining() < 2 * stride_len;
        let current = seed;
        if looks_ahead && !is_last {
            seed = masks.seed(aes, &mut window, addend::<V, M, S>(aes));
        }
        let current = masks.stride(aes, current);
        sum = sum
            ^ match M::HAS_SMALL_SEED {
                true => work.step::<V, STRIDE, true>(aes, current, stride_len),
                false => work.step::<V, STRIDE, false>(aes, current, stride_len),
            };
        if is_last {
            return sum;
        }
        if !looks_ahead {
            seed = masks.seed(aes, &mut window, addend::<V, M, S>(aes));
        }
    }
}

/// Whitening a small seed saves an XOR for each vector.
#[inline(always)]
fn addend<'a, V: Vector, M: Masks<Aes<'a, V>>, S: Step>(aes: Aes<'a, V>) -> V {
    if M::HAS_SMALL_SEED { aes.whitening(S::DECRYPTS) } else { aes.splat(Block::ZERO) }
}

/// The vectors with the cipher's whitening in them, unless the masks will bring that.
#[inline(always)]
fn whitened<V: Vector, const N: usize>(
    aes: Aes<'_, V>,
    decrypts: bool,
    masks_have_it: bool,
    vectors: [V; N],
) -> [V; N] {
    if masks_have_it { vectors } else { xor(vectors, [aes.whitening(decrypts); N]) }
}

/// Half a stride, after the last whole one. On Zen 4, six single vectors take longer than a stride of eight.
#[inline(always)]
fn half_stride<'a, V: Vector, S: Step>(
    aes: Aes<'a, V>,
    masks: &mut impl Masks<Aes<'a, V>>,
    work: &mut S,
) -> V {
    let mut vectors = [aes.splat(Block::ZERO); HALF_STRIDE];
    unroll!(HALF_STRIDE, |index| {
        let (mask, count) = masks.vector(aes, work.remaining() / BLOCK_LEN - index * V::BLOCKS);
        debug_assert_eq!(count, V::BLOCKS, "masks that are aligned come in whole vectors");
        vectors[index] = mask;
    });
    work.step::<V, HALF_STRIDE, false>(aes, vectors, HALF_STRIDE * V::LEN)
}

/// Y = E(X ^ mask) ^ mask, or the same with D.
pub struct MaskedCrypt<'i, 'o, const DECRYPTS: bool, const SUMS_INPUTS: bool>(pub Buf<'i, 'o>);

impl<const DECRYPTS: bool, const SUMS_INPUTS: bool> Step for MaskedCrypt<'_, '_, DECRYPTS, SUMS_INPUTS> {
    const HOLDS_MASKS: bool = true;
    const DECRYPTS: bool = DECRYPTS;

    #[inline(always)]
    fn remaining(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn step<V: Vector, const N: usize, const IS_WHITENED: bool>(
        &mut self,
        aes: Aes<'_, V>,
        masks: [V; N],
        len: usize,
    ) -> V {
        let mut blocks = take(&mut self.0, len);
        let inputs = whitened(aes, DECRYPTS, IS_WHITENED, load(aes, blocks.get_in()));
        // Adding the whitening once more takes it out of the masks.
        let in_masks = if IS_WHITENED { aes.whitening(DECRYPTS) } else { aes.splat(Block::ZERO) };
        let outputs = aes.crypt::<N, DECRYPTS>(xor(inputs, masks), masks, in_masks);
        if SUMS_INPUTS && N > 1 && !V::HAS_32_REGISTERS {
            // This makes the compiler load the inputs again, where it would spill them.
            compiler_fence(Ordering::SeqCst);
        }
        let sum = sum_of(if SUMS_INPUTS { load(aes, blocks.get_in()) } else { outputs });
        store(outputs, blocks.get_out());
        sum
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
    fn step<V: Vector, const N: usize, const IS_WHITENED: bool>(
        &mut self,
        aes: Aes<'_, V>,
        masks: [V; N],
        len: usize,
    ) -> V {
        let inputs = whitened(aes, ENCRYPT, IS_WHITENED, load(aes, &self.0[..len]));
        self.0 = &self.0[len..];
        let zero = aes.splat(Block::ZERO);
        sum_of(aes.crypt::<N, ENCRYPT>(xor(inputs, masks), [zero; N], zero))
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
    fn step<V: Vector, const N: usize, const IS_WHITENED: bool>(
        &mut self,
        aes: Aes<'_, V>,
        masks: [V; N],
        len: usize,
    ) -> V {
        let mut blocks = take(&mut self.0, len);
        let masks = whitened(aes, ENCRYPT, IS_WHITENED, masks);
        let outputs = aes.crypt::<N, ENCRYPT>(masks, load(aes, blocks.get_in()), aes.splat(Block::ZERO));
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
        store(aes.encrypt_vectors::<N>(load(aes, these)), these);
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
    unroll!(N, |index| {
        vectors[index] =
            if N == 1 { V::load_part(aes.token, bytes) } else { aes.load(bytes, index * V::LEN) };
    });
    vectors
}

/// `N` whole vectors, or up to one.
#[inline(always)]
fn store<V: Vector, const N: usize>(vectors: [V; N], bytes: &mut [u8]) {
    unroll!(N, |index| {
        if N == 1 { vectors[index].store_part(bytes) } else { vectors[index].store(bytes, index * V::LEN) }
    });
}

#[inline(always)]
fn xor<V: Vector, const N: usize>(mut vectors: [V; N], others: [V; N]) -> [V; N] {
    unroll!(N, |index| {
        vectors[index] = vectors[index] ^ others[index];
    });
    vectors
}

#[inline(always)]
fn sum_of<V: Vector, const N: usize>(vectors: [V; N]) -> V {
    let mut sum = vectors[0];
    unroll!(N, |index| {
        if index > 0 {
            sum = sum ^ vectors[index];
        }
    });
    sum
}
