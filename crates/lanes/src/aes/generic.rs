//! Any block cipher, through its own parallel code. Over the `aes` crate this is the portable back end.

use super::{Block, Cipher, Forward, Invertible, Vector, WIDEST, repeat};
use cipher::array::Array;
use core::ops::{BitAnd, BitXor};

/// A cipher's forward direction with its type erased, so that a mode is compiled once for all ciphers.
pub(super) trait Encrypt {
    fn encrypt(&self, blocks: &mut [[u8; 16]]);
}

/// Likewise the inverse.
pub(super) trait Decrypt {
    fn decrypt(&self, blocks: &mut [[u8; 16]]);
}

impl<C: Forward> Encrypt for C {
    fn encrypt(&self, blocks: &mut [[u8; 16]]) {
        self.encrypt_blocks(Array::cast_slice_from_core_mut(blocks));
    }
}

impl<C: Invertible> Decrypt for C {
    fn decrypt(&self, blocks: &mut [[u8; 16]]) {
        self.decrypt_blocks(Array::cast_slice_from_core_mut(blocks));
    }
}

#[derive(Clone, Copy)]
pub struct Generic<'a> {
    pub(super) forward: &'a dyn Encrypt,
    pub(super) inverse: Option<&'a dyn Decrypt>,
}

/// Four blocks, which is what the `aes` crate's bitsliced code takes at once.
#[derive(Clone, Copy)]
pub struct Four([u128; WIDEST]);

impl Four {
    #[inline]
    fn each(self, function: impl Fn(u128) -> u128) -> Self {
        Self(self.0.map(function))
    }

    #[inline]
    fn each_half(self, function: impl Fn(u64) -> u64) -> Self {
        self.each(|block| {
            u128::from(function(block as u64)) | u128::from(function((block >> 64) as u64)) << 64
        })
    }

    #[inline]
    fn bytes(self) -> [[u8; 16]; WIDEST] {
        self.0.map(u128::to_le_bytes)
    }
}

impl BitXor for Four {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(core::array::from_fn(|index| self.0[index] ^ other.0[index]))
    }
}

impl BitAnd for Four {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(core::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl Vector for Four {
    const BLOCKS: usize = WIDEST;

    #[inline]
    fn store(self, bytes: &mut [u8]) {
        self.store_part(&mut bytes[..Self::LEN]);
    }

    #[inline]
    fn store_part(self, blocks: &mut [u8]) {
        for (block, value) in blocks.as_chunks_mut().0.iter_mut().zip(self.0) {
            *block = value.to_le_bytes();
        }
    }

    #[inline]
    fn first(self) -> Block {
        Block::from_le(self.0[0])
    }

    #[inline]
    fn fold(self) -> Block {
        Block::from_le(self.0.into_iter().fold(0, BitXor::bitxor))
    }

    fn round(self, key: Self) -> Self {
        let mut blocks = aes::hazmat::Block8::default();
        Array::cast_slice_to_core_mut(&mut blocks[..WIDEST]).copy_from_slice(&self.bytes());
        aes::hazmat::cipher_round_par(&mut blocks, &Default::default());
        Self(core::array::from_fn(|index| u128::from_le_bytes(blocks[index].0))) ^ key
    }

    #[inline]
    fn shift_bytes(self, count: i32) -> Self {
        let bits = 8 * count.unsigned_abs();
        self.each(|block| if count > 0 { block << bits } else { block >> bits })
    }

    #[inline]
    fn shift_halves(self, bits: i32) -> Self {
        self.each_half(|half| if bits > 0 { half << bits } else { half >> -bits })
    }

    #[inline]
    fn carryless<const UPPER: bool>(self, mut factor: u64) -> Self {
        let halves = self.each(|block| if UPPER { block >> 64 } else { u128::from(block as u64) });
        let mut product = Self([0; WIDEST]);
        while factor != 0 {
            product = product ^ halves.each(|half| half << factor.trailing_zeros());
            factor &= factor - 1;
        }
        product
    }

    #[inline]
    fn double_words(self, word_bits: u32) -> Self {
        self.each_half(|half| half << 1 & !repeat(word_bits, 1))
    }

    #[inline]
    fn where_top_bit(self, word_bits: u32, value: u64) -> Self {
        self.each_half(|half| {
            let tops = half & repeat(word_bits, 1 << (word_bits - 1));
            (tops << 1).wrapping_sub(tops >> (word_bits - 1)) & repeat(word_bits, value)
        })
    }
}

impl Cipher for Generic<'_> {
    type Vector = Four;

    #[inline]
    fn splat(self, block: Block) -> Four {
        Four([block.le(); WIDEST])
    }

    #[inline]
    fn load(self, bytes: &[u8]) -> Four {
        self.load_part(&bytes[..Four::LEN])
    }

    #[inline]
    fn load_part(self, blocks: &[u8]) -> Four {
        Four(core::array::from_fn(|index| {
            blocks.as_chunks().0.get(index).map_or(0, |block| u128::from_le_bytes(*block))
        }))
    }

    #[inline]
    fn crypt<const N: usize, const INVERSE: bool>(self, inputs: [Four; N], masks: [Four; N]) -> [Four; N] {
        let mut blocks = inputs.map(Four::bytes);
        if INVERSE {
            self.inverse.expect("the modes' bounds ask for the inverse").decrypt(blocks.as_flattened_mut());
        } else {
            self.forward.encrypt(blocks.as_flattened_mut());
        }
        core::array::from_fn(|index| Four(blocks[index].map(u128::from_le_bytes)) ^ masks[index])
    }

    #[inline]
    fn encrypt_each<const N: usize>(self, blocks: [Block; N]) -> [Block; N] {
        let mut blocks = blocks.map(Block::bytes);
        self.forward.encrypt(&mut blocks);
        blocks.map(Block::new)
    }
}
