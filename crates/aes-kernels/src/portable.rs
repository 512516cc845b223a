//! Any block cipher, through its own code. Over the `aes` crate this is the portable back end.
//!
//! Such a cipher is reached by a call, and is fastest on many blocks at once. So each loop gathers a *slab* of masked
//! blocks in memory and hands it over whole. Nothing is unrolled, which keeps the code small.

use crate::{BLOCK_LEN, Block, Cipher, Forward, Invertible, Masks, STRIDE, Xex};
use aes::hazmat::{Block8, cipher_round, cipher_round_par};
use cipher::array::Array;
use core::{hint::black_box, marker::PhantomData};
use cpu::{Buf, bytes::take};
use masking::{Be128, Double, Field};

/// The blocks in a slab. The `aes` crate's bitsliced code takes four at once, and its code for AES instructions more.
const SLAB: usize = if cfg!(small_device) { 8 } else { 32 };

/// That bitsliced code takes as long over one block as over this many, and does those that are left over one by one. So
/// a slab is filled out to a multiple. Any other cipher gets the same padding, whose output is discarded.
const PADDED_TO: usize = if cfg!(small_device) { 1 } else { 4 };

/// A cipher's forward direction with its type erased, so that a mode is compiled once for all ciphers.
pub trait Encrypt {
    fn encrypt(&self, blocks: &mut [Block]);
}

/// Likewise the inverse.
pub trait Decrypt {
    fn decrypt(&self, blocks: &mut [Block]);
}

impl<C: Forward> Encrypt for C {
    fn encrypt(&self, blocks: &mut [Block]) {
        self.encrypt_blocks(Array::cast_slice_from_core_mut(Block::as_bytes_mut(blocks)));
    }
}

impl<C: Invertible> Decrypt for C {
    fn decrypt(&self, blocks: &mut [Block]) {
        self.decrypt_blocks(Array::cast_slice_from_core_mut(Block::as_bytes_mut(blocks)));
    }
}

/// A borrowed cipher of any type.
#[derive(Clone, Copy)]
pub struct AnyCipher<'a> {
    forward: &'a dyn Encrypt,
    inverse: Option<&'a dyn Decrypt>,
}

impl<'a> AnyCipher<'a> {
    #[inline(always)]
    pub(crate) fn forward(cipher: &'a impl Encrypt) -> Self {
        Self { forward: cipher, inverse: None }
    }

    #[inline(always)]
    pub(crate) fn both(cipher: &'a (impl Encrypt + Decrypt)) -> Self {
        Self { forward: cipher, inverse: Some(cipher) }
    }

    /// Writes the next masks over all of `slab`.
    #[inline]
    fn fill(self, masks: &mut impl Masks<Self>, mut slab: &mut [Block]) {
        while !slab.is_empty() {
            // A stride's masks share their AES rounds, where they take any. A small device is spared the code.
            if !cfg!(small_device) && masks.is_aligned() && slab.len() >= STRIDE {
                let seed = masks.seed(self, &mut masks.window(self, Block::ZERO), Block::ZERO);
                slab[..STRIDE].copy_from_slice(&masks.stride(self, seed));
                slab = &mut slab[STRIDE..];
            } else {
                slab[0] = masks.vector(self, 1).0;
                slab = &mut slab[1..];
            }
        }
    }

    /// [`Cipher::masked_crypt`] on one slab.
    fn crypt_slab(
        self,
        decrypts: bool,
        sums_inputs: bool,
        masks: &[Block],
        mut blocks: Buf<'_, '_>,
    ) -> Block {
        let slab = &mut [Block::ZERO; SLAB][..masks.len().next_multiple_of(PADDED_TO)];
        let mut input_sum = Block::ZERO;
        for ((block, &input), &mask) in slab.iter_mut().zip(blocks.get_in().as_chunks().0).zip(masks) {
            input_sum ^= Block::new(input);
            *block = Block::new(input) ^ mask;
        }
        if decrypts {
            self.inverse.expect("the modes' bounds ask for the inverse").decrypt(slab);
        } else {
            self.forward.encrypt(slab);
        }
        let mut output_sum = Block::ZERO;
        for ((&block, output), &mask) in slab.iter().zip(blocks.get_out().as_chunks_mut().0).zip(masks) {
            output_sum ^= block ^ mask;
            *output = (block ^ mask).bytes();
        }
        if sums_inputs { input_sum } else { output_sum }
    }
}

impl Cipher for AnyCipher<'_> {
    type Vector = Block;
    const BLOCKS: usize = 1;

    #[inline]
    fn masked_crypt<M: Masks<Self>, const DECRYPTS: bool, const SUMS_INPUTS: bool>(
        self,
        _: Xex<DECRYPTS, SUMS_INPUTS>,
        mut masks: M,
        mut blocks: Buf<'_, '_>,
    ) -> (Block, M::Next) {
        let mut sum = Block::ZERO;
        while blocks.len() >= BLOCK_LEN {
            let slab = &mut [Block::ZERO; SLAB][..SLAB.min(blocks.len() / BLOCK_LEN)];
            self.fill(&mut masks, slab);
            sum ^= self.crypt_slab(DECRYPTS, SUMS_INPUTS, slab, take(&mut blocks, slab.len() * BLOCK_LEN));
        }
        (sum, masks.finish())
    }

    fn masked_sum<M: Masks<Self>>(self, mut masks: M, blocks: &[u8]) -> (Block, M::Next) {
        let mut sum = Block::ZERO;
        for inputs in blocks.as_chunks().0.chunks(SLAB) {
            let slab = &mut [Block::ZERO; SLAB][..inputs.len().next_multiple_of(PADDED_TO)];
            self.fill(&mut masks, &mut slab[..inputs.len()]);
            for (block, &input) in slab.iter_mut().zip(inputs) {
                *block ^= Block::new(input);
            }
            self.forward.encrypt(slab);
            for &output in &slab[..inputs.len()] {
                sum ^= output;
            }
        }
        (sum, masks.finish())
    }

    fn counter<M: Masks<Self>>(self, mut masks: M, mut blocks: Buf<'_, '_>) {
        while blocks.len() >= BLOCK_LEN {
            let count = SLAB.min(blocks.len() / BLOCK_LEN);
            let slab = &mut [Block::ZERO; SLAB][..count.next_multiple_of(PADDED_TO)];
            self.fill(&mut masks, &mut slab[..count]);
            self.forward.encrypt(slab);
            for stream in &slab[..count] {
                stream.apply_to(take(&mut blocks, BLOCK_LEN));
            }
        }
    }

    #[inline]
    fn encrypt(self, mut block: Block) -> Block {
        self.forward.encrypt(core::slice::from_mut(&mut block));
        block
    }

    #[inline]
    fn encrypt_all(self, blocks: &mut [Block]) {
        self.forward.encrypt(blocks);
    }

    #[inline]
    fn shift_bytes(self, block: Block, count: i32) -> Block {
        let mut track = [Block::ZERO, block, Block::ZERO];
        Block::at(Block::as_bytes_mut(&mut track).as_flattened(), (BLOCK_LEN as i32 - count) as usize)
    }

    /// A variable shift of anything wider than a register compiles to a branch or to an indexed load. So this shifts
    /// words of 32 bits, and a mask chooses whether to skip the first of them.
    #[inline]
    fn bit_window(self, first: Block, second: Block, start: u8) -> Block {
        let skip = black_box((u32::from(start) / u32::BITS).wrapping_neg());
        let shift = u32::from(start) % u32::BITS;

        let string = [first.bytes(), second.bytes()];
        let (words, _) = string.as_flattened().as_chunks();
        let word = |index: usize| u32::from_be_bytes(words[index]);
        let chosen = |index: usize| word(index) & !skip | word(index + 1) & skip;

        let mut window = [0; BLOCK_LEN];
        for (index, bytes) in window.as_chunks_mut().0.iter_mut().enumerate() {
            // In two steps, since the whole count may be 32.
            let incoming = chosen(index + 1) >> 1 >> (u32::BITS - 1 - shift);
            *bytes = (chosen(index) << shift | incoming).to_be_bytes();
        }
        Block::new(window)
    }

    fn times(self, block: Block, factor: u64) -> Block {
        Block::new(*Be128::from_bytes(block.bytes()).times(factor).bytes())
    }

    #[inline]
    fn double<F: Field>(self, block: Block) -> Block {
        Block::from_le(F::double(block.le()))
    }

    #[inline]
    fn powers<F: Field>(self, first: Block) -> impl Masks<Self, Next = Block> {
        Doublings::<F>(first.le(), PhantomData)
    }

    #[inline(always)]
    fn splat(self, block: Block) -> Block {
        block
    }

    #[inline(always)]
    fn load(self, bytes: &[u8], offset: usize) -> Block {
        Block::at(bytes, offset)
    }

    #[inline(always)]
    fn first(self, vector: Block) -> Block {
        vector
    }

    #[inline(always)]
    fn keep(self, vector: Block, count: usize) -> Block {
        if count == 0 { Block::ZERO } else { vector }
    }

    fn round<const N: usize>(self, mut states: [Block; N], key: Block) -> [Block; N] {
        let blocks = Array::cast_slice_from_core_mut(Block::as_bytes_mut(&mut states));
        let key = key.bytes().into();
        if let Some(eight) = Block8::slice_as_mut_array(blocks) {
            cipher_round_par(eight, &Array([key; 8]));
        } else {
            blocks.iter_mut().for_each(|block| cipher_round(block, &key));
        }
        states
    }
}

/// A field's masks, each from the one before.
struct Doublings<F>(u128, PhantomData<F>);

impl<'a, F: Field> Masks<AnyCipher<'a>> for Doublings<F> {
    type Window = ();
    type Seed = [Block; STRIDE];
    type Next = Block;

    fn window(&self, _: AnyCipher<'a>, _: Block) {}

    #[inline(always)]
    fn stride(&self, _: AnyCipher<'a>, masks: Self::Seed) -> Self::Seed {
        masks
    }

    fn seed(&mut self, cipher: AnyCipher<'a>, (): &mut (), addend: Block) -> [Block; STRIDE] {
        core::array::from_fn(|_| self.vector(cipher, 1).0 ^ addend)
    }

    #[inline(always)]
    fn vector(&mut self, _: AnyCipher<'a>, _: usize) -> (Block, usize) {
        let mask = self.0;
        self.0 = F::double(mask);
        (Block::from_le(mask), 1)
    }

    #[inline(always)]
    fn finish(self) -> Block {
        Block::from_le(self.0)
    }
}
