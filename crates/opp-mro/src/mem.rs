//! The bare permutation, and the tweakable cipher MEM: `docs/spec/opp-mro.md`.

use crate::{
    RoundCount, Rounds,
    backend::BLOCK_LEN,
    block::{Block, Blocks},
    kernels,
    key::{Key, MAX_LEN, TAG_LEN},
    types::MAC_SETUP_STACK,
};
use aead::{Error, Result};
use cpu::Portable;
use mode::{Direction, Secret};

/// Applies `ROUNDS` rounds of BLAKE2b, without message words or constants, to sixteen little-endian words.
pub fn permute<const ROUNDS: usize>(block: &mut [u8; BLOCK_LEN])
where
    Rounds<ROUNDS>: RoundCount,
{
    kernels::mem(ROUNDS, Direction::Seal, &Block::default(), block);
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
pub struct Mem<const ROUNDS: usize>(Secret<Block>)
where
    Rounds<ROUNDS>: RoundCount;

impl<const ROUNDS: usize> Mem<ROUNDS>
where
    Rounds<ROUNDS>: RoundCount,
{
    /// Derives the first mask.
    pub fn new(key: &[u8; 32], nonce: &[u8; 16]) -> Self {
        cpu::without_residue::<_, MAC_SETUP_STACK>(|| {
            Self(Secret::new(kernels::first_mask(&Key::new(key, ROUNDS, TAG_LEN), nonce)))
        })
    }

    /// Encrypts one block, in time logarithmic in `tweak.i`.
    ///
    /// # Errors
    /// The tweak is out of range. The block is unchanged.
    pub fn encrypt(&self, tweak: Tweak, block: &mut [u8; BLOCK_LEN]) -> Result<()> {
        self.apply(Direction::Seal, tweak, block)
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
        self.apply(Direction::Open, tweak, block)
    }

    fn apply(
        &self,
        direction: Direction,
        Tweak { i, j, k }: Tweak,
        block: &mut [u8; BLOCK_LEN],
    ) -> Result<()> {
        if i > MAX_LEN / BLOCK_LEN as u64 || j >= 4 || k >= 2 {
            return Err(Error);
        }
        let mask = Secret::new(self.0.skip(i * BLOCK_LEN as u64));
        let mask = Secret::new((0..j).fold(Portable.rows(&mask), |mask, _| mask.beta()));
        let mask = Secret::new(if k == 1 { mask.gamma() } else { *mask }.store());
        kernels::mem(ROUNDS, direction, &mask, block);
        Ok(())
    }
}

mode::opaque!(impl[const ROUNDS: usize] Mem<ROUNDS>, named "Mem"; where Rounds<ROUNDS>: RoundCount);
