//! The three loops that all the block-cipher modes are made of. [`run`] is the loop, and a [`Step`] is its body.

use super::{Aes, ENCRYPT, HALF_STRIDE, PAIR, Vector};
use crate::{BLOCK_LEN, Block, Cipher, Masks, STRIDE, WIDEST, add_to_each};
use core::{
    mem::MaybeUninit,
    sync::atomic::{Ordering, compiler_fence},
};
use cpu::{Buf, bytes::take, unroll};

/// Whole blocks that are still to do, and what to do with them.
pub trait Step {
    /// Whether it needs its masks again after the rounds, which leaves no registers for the next stride's.
    const HOLDS_MASKS: bool;
    /// Whether it runs D.
    const DECRYPTS: bool = false;

    /// The bytes that remain.
    fn remaining(&self) -> usize;

    /// Does the next `len` bytes, and returns their share of the checksum. They fill `N` vectors, or for `N` = 1 at
    /// least part of one.
    ///
    /// The masks go in together with round keys: `whitened` are the masks XOR the cipher's
    /// [`whitening`](Aes::whitening), and `with_last_key` makes them XOR its last round key.
    fn step<V: Vector, const N: usize>(
        &mut self,
        aes: Aes<'_, V>,
        whitened: [V; N],
        with_last_key: impl FnOnce() -> [V; N],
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
    masks: M,
    work: S,
) -> (Block, M::Next) {
    if work.remaining() >= STRIDE * V::LEN {
        // A returned value would force the short path's result through memory too. An `Option` in this slot costs a
        // Zen 4 up to 25 ns a call, probably by forwarding its `None` to a later load.
        let mut result = MaybeUninit::uninit();
        let slot = &mut result;
        cpu::enter!(aes.token, _ = slot.write(run_long(aes, masks, work)));
        // SAFETY: `enter!` has run its body, which filled the slot.
        return unsafe { result.assume_init() };
    }
    run_short(aes, masks, work, aes.splat(Block::ZERO))
}

/// Less than a stride, which it adds to `sum`. One step does not wait for another, so the CPU overlaps them.
#[cfg_attr(favours_speed, inline(always))]
fn run_short<'a, V: Vector, M: Masks<Aes<'a, V>>, S: Step>(
    aes: Aes<'a, V>,
    mut masks: M,
    mut work: S,
    mut sum: V,
) -> (Block, M::Next) {
    if masks.has_whole_vector() {
        while work.remaining() >= PAIR * V::LEN {
            sum = sum ^ whole_vectors::<V, S, PAIR>(aes, &mut masks, &mut work);
        }
        // `one_vector` would do, but a short packet feels the instructions that find its length.
        if V::BLOCKS > 1 && work.remaining() >= V::LEN {
            sum = sum ^ whole_vectors::<V, S, 1>(aes, &mut masks, &mut work);
        }
    }
    while work.remaining() >= BLOCK_LEN {
        sum = sum ^ one_vector(aes, &mut masks, &mut work);
    }
    (sum.fold(), masks.finish())
}

/// At least a stride.
#[inline(always)]
fn run_long<'a, V: Vector, M: Masks<Aes<'a, V>>, S: Step>(
    aes: Aes<'a, V>,
    mut masks: M,
    mut work: S,
) -> (Block, M::Next) {
    cpu::align_frame();
    let mut sum = aes.splat(Block::ZERO);
    while !masks.is_aligned() {
        sum = sum ^ one_vector(aes, &mut masks, &mut work);
    }
    if work.remaining() >= STRIDE * V::LEN {
        sum = strides(aes, &mut masks, &mut work, sum);
    }
    // On Zen 4, six single vectors take longer than a stride of eight.
    if work.remaining() >= HALF_STRIDE * V::LEN {
        sum = sum ^ whole_vectors::<V, S, HALF_STRIDE>(aes, &mut masks, &mut work);
    }
    run_short(aes, masks, work, sum)
}

/// Up to a vector of blocks.
#[cfg_attr(favours_speed, inline(always))]
fn one_vector<'a, V: Vector, S: Step>(
    aes: Aes<'a, V>,
    masks: &mut impl Masks<Aes<'a, V>>,
    work: &mut S,
) -> V {
    let (mask, count) = masks.vector(aes, work.remaining() / BLOCK_LEN);
    let terms = step_with(aes, work, [mask], count * BLOCK_LEN);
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
    let looks_ahead = V::BLOCKS == WIDEST && !S::HOLDS_MASKS;

    let whitening = aes.whitening(S::DECRYPTS);
    // Adding the whitening once more takes it out.
    let to_last_key = whitening ^ aes.last_key(S::DECRYPTS);

    let mut window = masks.window(aes, whitening);
    let mut seed = masks.seed(aes, &mut window, whitening);
    loop {
        let is_last = work.remaining() < 2 * stride_len;
        let current = seed;
        if looks_ahead && !is_last {
            seed = masks.seed(aes, &mut window, whitening);
        }
        let whitened = masks.stride(aes, current);
        let terms = work.step(
            aes,
            whitened,
            #[inline(always)]
            || masks.again(aes, current, whitened, to_last_key),
            stride_len,
        );
        sum = sum ^ terms;
        if is_last {
            return sum;
        }
        if !looks_ahead {
            seed = masks.seed(aes, &mut window, whitening);
        }
    }
}

/// Fewer vectors than a stride, which share their loads of the round keys.
#[cfg_attr(favours_speed, inline(always))]
fn whole_vectors<'a, V: Vector, S: Step, const N: usize>(
    aes: Aes<'a, V>,
    masks: &mut impl Masks<Aes<'a, V>>,
    work: &mut S,
) -> V {
    let mut vectors = [aes.splat(Block::ZERO); N];
    unroll!(N, |index| vectors[index] = masks.whole_vector(aes));
    step_with(aes, work, vectors, N * V::LEN)
}

/// A step with bare masks.
#[inline(always)]
fn step_with<V: Vector, S: Step, const N: usize>(
    aes: Aes<'_, V>,
    work: &mut S,
    masks: [V; N],
    len: usize,
) -> V {
    let whitened = add_to_each(masks, aes.whitening(S::DECRYPTS));
    work.step(
        aes,
        whitened,
        #[inline(always)]
        || add_to_each(masks, aes.last_key(S::DECRYPTS)),
        len,
    )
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
    fn step<V: Vector, const N: usize>(
        &mut self,
        aes: Aes<'_, V>,
        whitened: [V; N],
        with_last_key: impl FnOnce() -> [V; N],
        len: usize,
    ) -> V {
        let mut blocks = take(&mut self.0, len);
        let states = aes.all_but_last_round::<N, DECRYPTS>(xor(load(aes, blocks.get_in()), whitened));
        if N == STRIDE && !V::HAS_32_REGISTERS {
            // This makes the compiler load the inputs and the masks' offsets again, where it would spill them.
            compiler_fence(Ordering::SeqCst);
        }
        let outputs = aes.last_round::<N, DECRYPTS>(states, with_last_key());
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
    fn step<V: Vector, const N: usize>(
        &mut self,
        aes: Aes<'_, V>,
        whitened: [V; N],
        _: impl FnOnce() -> [V; N],
        len: usize,
    ) -> V {
        let inputs = self.0.split_off(..len).expect("so many remain");
        let states = aes.all_but_last_round::<N, ENCRYPT>(xor(load(aes, inputs), whitened));
        sum_of(aes.last_round::<N, ENCRYPT>(states, [aes.last_key(ENCRYPT); N]))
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
    fn step<V: Vector, const N: usize>(
        &mut self,
        aes: Aes<'_, V>,
        whitened: [V; N],
        _: impl FnOnce() -> [V; N],
        len: usize,
    ) -> V {
        let mut blocks = take(&mut self.0, len);
        let states = aes.all_but_last_round::<N, ENCRYPT>(whitened);
        let inputs = add_to_each(load(aes, blocks.get_in()), aes.last_key(ENCRYPT));
        let outputs = aes.last_round::<N, ENCRYPT>(states, inputs);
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
