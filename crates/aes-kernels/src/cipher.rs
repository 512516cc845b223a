//! What a mode may ask of a block cipher, and what it supplies in return: masks.

use crate::Block;
use core::ops::BitXor;
use cpu::Buf;
use masking::Field;

/// The vectors in a *stride*, which is one step of a loop: enough to fill the AES units' pipelines.
pub const STRIDE: usize = 8;

/// The blocks in the widest vector.
pub const WIDEST: usize = 4;

/// What [`Cipher::masked_crypt`] does to each block, and what it sums. Name it by one of the four constants.
#[derive(Clone, Copy)]
pub struct Xex<const DECRYPTS: bool, const SUMS_INPUTS: bool>;

/// Y = E(X ^ mask) ^ mask, and the sum of the X: how OCB3 and PAEAD1 seal.
pub const ENCRYPT_AND_SUM_INPUTS: Xex<false, true> = Xex;
/// Y = D(X ^ mask) ^ mask, and the sum of the Y: how OCB3 and PAEAD1 open.
pub const DECRYPT_AND_SUM_OUTPUTS: Xex<true, false> = Xex;
/// Y = D(X ^ mask) ^ mask, and the sum of the X: how PAEAD2 seals.
pub const DECRYPT_AND_SUM_INPUTS: Xex<true, true> = Xex;
/// Y = E(X ^ mask) ^ mask, and the sum of the Y: how PAEAD2 opens.
pub const ENCRYPT_AND_SUM_OUTPUTS: Xex<false, false> = Xex;

/// A keyed block cipher on one back end.
pub trait Cipher: Copy {
    /// As many blocks as a register holds. A value exists only if the CPU can work on it.
    type Vector: Copy + BitXor<Output = Self::Vector>;
    /// How many that is.
    const BLOCKS: usize;

    // The three loops. Each takes whole blocks. Those with a checksum also return where the masks go on.

    /// Runs each block through the cipher between two copies of its mask, and returns a checksum.
    fn masked_crypt<M: Masks<Self>, const DECRYPTS: bool, const SUMS_INPUTS: bool>(
        self,
        xex: Xex<DECRYPTS, SUMS_INPUTS>,
        masks: M,
        blocks: Buf<'_, '_>,
    ) -> (Block, M::Next);

    /// The XOR of E(X ^ mask) over the blocks X.
    fn masked_sum<M: Masks<Self>>(self, masks: M, blocks: &[u8]) -> (Block, M::Next);

    /// Y = X ^ E(mask) for each block X.
    fn counter<M: Masks<Self>>(self, masks: M, blocks: Buf<'_, '_>);

    // Single blocks.

    /// E.
    fn encrypt(self, block: Block) -> Block;

    /// E on each block, side by side.
    fn encrypt_all(self, blocks: &mut [Block]);

    /// Moves the bytes to higher places, or for a negative count to lower ones. The count is public.
    fn shift_bytes(self, block: Block, count: i32) -> Block;

    /// The 128 bits that begin `start` bits into `first` ‖ `second`, for `start` under 64. It may be secret: it comes
    /// from OCB3's nonce, and `chunked` derives that from a key.
    fn bit_window(self, first: Block, second: Block, start: u8) -> Block;

    /// The product in [`Be128`](masking::Be128) with the polynomial whose coefficients are the public `factor`'s bits.
    fn times(self, block: Block, factor: u64) -> Block;

    /// ψ: the doubling of a tower field.
    fn double<F: Field>(self, block: Block) -> Block;

    /// The masks `first`, ψ(`first`), ψ²(`first`) and so on.
    fn powers<F: Field>(self, first: Block) -> impl Masks<Self, Next = Block>;

    // Vectors, for making masks.

    /// `block` in every place.
    fn splat(self, block: Block) -> Self::Vector;

    /// The vector that starts at `offset` in `bytes`.
    fn load(self, bytes: &[u8], offset: usize) -> Self::Vector;

    /// The first block.
    fn first(self, vector: Self::Vector) -> Block;

    /// Zeroes all but the first `count` blocks.
    fn keep(self, vector: Self::Vector, count: usize) -> Self::Vector;

    /// SubBytes, ShiftRows and MixColumns (FIPS 197, section 5.1) on each state, then XOR with `key`, whatever the cipher
    /// is.
    fn round<const N: usize>(self, states: [Self::Vector; N], key: Self::Vector) -> [Self::Vector; N];
}

/// A mask for each block in turn. It should be small, since the loops move it about.
///
/// A loop calls the methods in this order. An input that is shorter than a stride starts at the third step.
///
/// 1. [`vector`](Self::vector), until [`is_aligned`](Self::is_aligned).
/// 2. [`window`](Self::window) once. Then for each stride [`seed`](Self::seed), [`stride`](Self::stride), and
///    [`again`](Self::again) if the masks are also needed after the cipher. A seed may be made a stride early.
/// 3. [`whole_vector`](Self::whole_vector) a few times, if [`has_whole_vector`](Self::has_whole_vector).
/// 4. `vector` for what is left, and [`finish`](Self::finish).
pub trait Masks<C: Cipher>: Sized {
    /// What it keeps from one stride to the next, and has no other use for.
    type Window;
    /// What a stride's masks are made from: at most a few vectors, or else the masks themselves.
    type Seed: Copy;
    /// What its owner needs, to go on after a loop: the first mask that was not taken, or nothing if a count will do.
    type Next;

    /// Whether a stride may come next.
    #[inline(always)]
    fn is_aligned(&self) -> bool {
        true
    }

    /// Prepares for a run of strides, whose seeds will all get this `addend`.
    fn window(&self, cipher: C, addend: C::Vector) -> Self::Window;

    /// Moves past the next stride, whose masks are each to have `addend` in them. A small seed adds the first round
    /// key in this way, once for all its vectors.
    fn seed(&mut self, cipher: C, window: &mut Self::Window, addend: C::Vector) -> Self::Seed;

    /// That stride's masks.
    fn stride(&self, cipher: C, seed: Self::Seed) -> [C::Vector; STRIDE];

    /// The same `masks` once more, each XOR `change`. Making them anew, where that is cheap, frees their registers.
    #[inline(always)]
    fn again(
        &self,
        _: C,
        _: Self::Seed,
        masks: [C::Vector; STRIDE],
        change: C::Vector,
    ) -> [C::Vector; STRIDE] {
        add_to_each(masks, change)
    }

    /// Whether a whole vector may come next. If so, another may follow it.
    #[inline(always)]
    fn has_whole_vector(&self) -> bool {
        true
    }

    /// That vector.
    #[inline(always)]
    fn whole_vector(&mut self, cipher: C) -> C::Vector {
        self.vector(cipher, C::BLOCKS).0
    }

    /// The next masks and their number, which is at least 1 and at most the `remaining` blocks.
    fn vector(&mut self, cipher: C, remaining: usize) -> (C::Vector, usize);

    /// Ends a loop, and says where the masks go on. Only this is copied out of the loop's kernel.
    fn finish(self) -> Self::Next;
}

/// Each vector XOR `addend`.
#[inline(always)]
pub fn add_to_each<V: Copy + BitXor<Output = V>, const N: usize>(mut vectors: [V; N], addend: V) -> [V; N] {
    cpu::unroll!(N, |index| vectors[index] = vectors[index] ^ addend);
    vectors
}
