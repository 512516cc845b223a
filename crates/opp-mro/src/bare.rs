//! The bare permutation, and the tweakable cipher MEM: `docs/spec/opp-mro.md`.

use crate::{
    blake2b::{self, BLOCK_LEN, FORWARD, INVERSE},
    entries::Entries,
    key::{Key, TAG_LEN},
    keys::MAX_LEN,
    plain,
    types::{RoundCount, Rounds},
};
use aead::{Error, Result};
use masking::{
    Lfsr1024x64,
    hazmat::{InvertiblePermutation, Permutation},
};
use mode::{Depth, Direction, Dit, HasDepth, SecretKey};

/// `ROUNDS` rounds of BLAKE2b, from 1 to 12, without message words or constants, on sixteen little-endian words.
///
/// It has invariant sets, as [`Permutation`] warns: zeros map to zeros, for one. Under four rounds it is for study only.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blake2b<const ROUNDS: usize>;

impl<const ROUNDS: usize> Blake2b<ROUNDS> {
    const ROUNDS: u8 = {
        assert!(matches!(ROUNDS, 1..=12), "the round count must be 1 to 12");
        ROUNDS as u8
    };
}

impl<const ROUNDS: usize> Permutation for Blake2b<ROUNDS> {
    type Block = [u8; BLOCK_LEN];

    #[inline]
    fn permute(&self, block: &mut Self::Block) {
        forward(Self::ROUNDS, block);
    }
}

impl<const ROUNDS: usize> InvertiblePermutation for Blake2b<ROUNDS> {
    #[inline]
    fn unpermute(&self, block: &mut Self::Block) {
        inverse(Self::ROUNDS, block);
    }
}

// These two are not generic, so that they are compiled here.

#[inline(never)]
fn forward(rounds: u8, block: &mut [u8; BLOCK_LEN]) {
    let _dit = Dit::set();
    blake2b::permute::<FORWARD>(rounds, block);
}

#[inline(never)]
fn inverse(rounds: u8, block: &mut [u8; BLOCK_LEN]) {
    let _dit = Dit::set();
    blake2b::permute::<INVERSE>(rounds, block);
}

/// Applies [`Blake2b`] with the modes' 4 or 6 rounds.
pub fn permute<const ROUNDS: usize>(block: &mut [u8; BLOCK_LEN])
where
    Rounds<ROUNDS>: RoundCount,
{
    Blake2b::<ROUNDS>.permute(block);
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
pub struct Mem<const ROUNDS: usize>(SecretKey<KeyAndMask>)
where
    Rounds<ROUNDS>: RoundCount;

impl<const ROUNDS: usize> Mem<ROUNDS>
where
    Rounds<ROUNDS>: RoundCount,
{
    /// Derives the first mask.
    pub fn new(key: &[u8; 32], nonce: &[u8; 16]) -> Self {
        mode::without_residue(Depth::Medium, || {
            let key = Key::new(key, ROUNDS, TAG_LEN);
            Self(SecretKey::new(KeyAndMask { first_mask: key.first_mask(nonce), key }))
        })
    }

    /// Encrypts one block, in time logarithmic in `tweak.i`.
    ///
    /// # Errors
    /// The tweak is out of range. The block is unchanged.
    pub fn encrypt(&self, tweak: Tweak, block: &mut [u8; BLOCK_LEN]) -> Result<()> {
        self.0.apply(Direction::Seal, tweak, block)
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
        self.0.apply(Direction::Open, tweak, block)
    }
}

#[derive(Clone)]
struct KeyAndMask {
    key: Key,
    first_mask: Lfsr1024x64,
}

impl HasDepth for KeyAndMask {
    fn depth(&self) -> Depth {
        Depth::Medium
    }
}

impl KeyAndMask {
    #[inline(never)]
    fn apply(
        &self,
        direction: Direction,
        Tweak { i, j, k }: Tweak,
        block: &mut [u8; BLOCK_LEN],
    ) -> Result<()> {
        if i > MAX_LEN / BLOCK_LEN as u64 || j >= 4 || k >= 2 {
            return Err(Error);
        }
        let _dit = Dit::set();
        let mask = (0..j).fold(self.first_mask.jump(i), |mask, _| mask.beta());
        let mask = if k == 1 { mask.gamma() } else { mask };
        match direction {
            Direction::Seal => plain::mem::encrypt(&self.key, &mask, block),
            Direction::Open => plain::mem::decrypt(&self.key, &mask, block),
        }
        Ok(())
    }
}

mode::opaque!(impl[const ROUNDS: usize] Mem<ROUNDS>, named "Mem"; where Rounds<ROUNDS>: RoundCount);
