//! The bare permutation, and the tweakable cipher MEM.

use crate::{
    RoundCount, Rounds,
    block::{BLOCK_LEN, Blocks, Stored},
    key::{Key, MAX_LEN},
    permutation::{BACKWARD, FORWARD, permute_slices},
};
use aead::{Error, Result};
use lanes::cpu::Portable;
use mode::Secret;

/// Applies `ROUNDS` rounds of BLAKE2b, without message words or constants, to sixteen little-endian words.
pub fn permute<const ROUNDS: usize>(block: &mut [u8; BLOCK_LEN])
where
    Rounds<ROUNDS>: RoundCount,
{
    masked::<FORWARD>(ROUNDS as u64, &Stored::default(), block);
}

/// P(`block` ^ `mask`) ^ `mask`, or the same with the inverse.
fn masked<const INVERSE: bool>(rounds: u64, mask: &Stored, block: &mut [u8; BLOCK_LEN]) {
    let mask = Secret::new(Portable.block(&mask.0));
    let mut state = Secret::new((Portable.read(block) ^ *mask).store());
    permute_slices::<u64, INVERSE>(rounds, &mut state.0);
    (Portable.block(&state.0) ^ *mask).write(block);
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
pub struct Mem<const ROUNDS: usize>(Secret<Stored>)
where
    Rounds<ROUNDS>: RoundCount;

impl<const ROUNDS: usize> Mem<ROUNDS>
where
    Rounds<ROUNDS>: RoundCount,
{
    /// Derives the first mask.
    pub fn new(key: &[u8; 32], nonce: &[u8; 16]) -> Self {
        Self(Secret::new(Secret::new(Key::new(key, ROUNDS)).first_mask(Portable, nonce).store()))
    }

    /// Encrypts one block, in time logarithmic in `tweak.i`.
    ///
    /// # Errors
    /// The tweak is out of range. The block is unchanged.
    pub fn encrypt(&self, tweak: Tweak, block: &mut [u8; BLOCK_LEN]) -> Result<()> {
        self.apply::<FORWARD>(tweak, block)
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
        let mask = Secret::new(self.0.skip(i * BLOCK_LEN as u64));
        let mask = Secret::new((0..j).fold(Portable.block(&mask.0), |mask, _| mask.beta()));
        let mask = Secret::new(if k == 1 { mask.gamma() } else { *mask }.store());
        masked::<INVERSE>(ROUNDS as u64, &mask, block);
        Ok(())
    }
}

mode::opaque!(impl[const ROUNDS: usize] Mem<ROUNDS>, named "Mem"; where Rounds<ROUNDS>: RoundCount);
