//! The bare permutation, and the tweakable cipher MEM.

use crate::{
    RoundCount, Rounds,
    block::{BLOCK_LEN, Blocks, Stored},
    key::{Key, MAX_LEN},
    permutation::{BACKWARD, permute_one},
};
use aead::{Error, Result};
use mode::Secret;

/// Applies `ROUNDS` rounds of BLAKE2b, without message words or constants, to sixteen little-endian words.
pub fn permute<const ROUNDS: usize>(block: &mut [u8; BLOCK_LEN])
where
    Rounds<ROUNDS>: RoundCount,
{
    let key = Key::new(&[0; 32], ROUNDS);
    dispatch!(key, |lanes| key.permute(lanes, lanes.read(block)).write(block));
}

/// The coordinates of the mask γ^k β^j φ^i (L).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tweak {
    /// At most 2^43, the blocks of the longest message.
    pub i: u64,
    /// Under 4.
    pub j: u8,
    /// Under 2.
    pub k: u8,
}

/// The masked Even-Mansour tweakable cipher on 128-byte blocks, under one key and nonce.
///
/// Its key must not also serve one of the modes, which are built from these very calls.
#[derive(Clone)]
pub struct Mem<const ROUNDS: usize>(Secret<(Key, Stored)>)
where
    Rounds<ROUNDS>: RoundCount;

impl<const ROUNDS: usize> Mem<ROUNDS>
where
    Rounds<ROUNDS>: RoundCount,
{
    /// Derives the first mask.
    pub fn new(key: &[u8; 32], nonce: &[u8; 16]) -> Self {
        let key = &Secret::new(Key::new(key, ROUNDS));
        let first = dispatch!(key, |lanes| key.first_mask(lanes, nonce).store());
        Self(Secret::new((Key::clone(key), first)))
    }

    /// Encrypts one block, in time logarithmic in `tweak.i`.
    ///
    /// # Errors
    /// The tweak is out of range. The block is unchanged.
    pub fn encrypt(&self, tweak: Tweak, block: &mut [u8; BLOCK_LEN]) -> Result<()> {
        self.apply::<{ !BACKWARD }>(tweak, block)
    }

    /// Decrypts one block.
    ///
    /// # Errors
    /// The tweak is out of range, or is (0, 0, 0), under which decrypting zeros would give away the key. The block is
    /// unchanged.
    pub fn decrypt(&self, tweak: Tweak, block: &mut [u8; BLOCK_LEN]) -> Result<()> {
        if tweak == (Tweak { i: 0, j: 0, k: 0 }) {
            return Err(Error);
        }
        self.apply::<BACKWARD>(tweak, block)
    }

    fn apply<const INVERSE: bool>(
        &self,
        Tweak { i, j, k }: Tweak,
        block: &mut [u8; BLOCK_LEN],
    ) -> Result<()> {
        if i > MAX_LEN / BLOCK_LEN as u64 || j >= 4 || k >= 2 {
            return Err(Error);
        }
        let (key, first) = &*self.0;
        let stored = &Secret::new(first.skip(i * BLOCK_LEN as u64));
        dispatch!(key, |lanes| {
            let mut mask = lanes.block(&stored.0);
            for _ in 0..j {
                mask = mask.beta();
            }
            mask = if k == 1 { mask.gamma() } else { mask };
            (permute_one::<_, _, INVERSE>(lanes, key.rounds, lanes.read(block) ^ mask) ^ mask).write(block);
        });
        Ok(())
    }
}

mode::opaque!(impl[const ROUNDS: usize] Mem<ROUNDS>, named "Mem"; where Rounds<ROUNDS>: RoundCount);
