//! AES on the CPU's own instructions: the key schedule and the rounds, for any vector width.

#![allow(dead_code, reason = "some targets have no such instructions")]

use super::{Block, Cipher, Vector};
use crate::cpu::Token;

/// Vectors with AES instructions.
pub trait Rounds: Vector {
    /// Whether a round's key goes in before SubBytes, as on Arm, and not after MixColumns.
    const KEY_FIRST: bool;

    fn middle_round<const INVERSE: bool>(self, key: Self) -> Self;
    /// `key` goes in at the end, and `previous_key` first if [`KEY_FIRST`](Self::KEY_FIRST).
    fn last_round<const INVERSE: bool>(self, previous_key: Self, key: Self) -> Self;
}

/// A source of vectors `V`.
pub trait Splat<V>: Copy {
    fn splat(self, block: Block) -> V;
}

/// A back end with AES instructions.
pub trait Hardware: Token + Splat<Self::Wide> + Splat<Self::Narrow> {
    type Wide: Rounds;
    /// One block.
    type Narrow: Rounds;

    fn load(self, bytes: &[u8]) -> Self::Wide;
    fn load_part(self, blocks: &[u8]) -> Self::Wide;
    fn inverse_mix_columns(self, block: Block) -> Block;
}

/// The round keys of E, and of D as the equivalent inverse cipher. The last two also stand last, whatever the size.
#[derive(Clone)]
pub struct Schedule {
    keys: [[Block; 15]; 2],
    rounds: usize,
}

impl Schedule {
    pub const EMPTY: Self = Self { keys: [[Block::ZERO; 15]; 2], rounds: 10 };

    /// Expands a key of `WORDS` words: 4, 6 or 8.
    #[inline(always)]
    pub fn expand<H: Hardware, const WORDS: usize>(&mut self, hardware: H, key: &[u8]) {
        let rounds = WORDS + 6;
        let mut words = crate::Secret::new([[0u8; 4]; 64]);
        words[..WORDS].as_flattened_mut().copy_from_slice(key);
        let (mut last, mut constant) = (u32::from_le_bytes(words[WORDS - 1]), 1);
        for group in 1..(4 * rounds + 4).div_ceil(WORDS) {
            last = sub_word(hardware, last).rotate_right(8) ^ constant;
            constant = (constant << 1) ^ (0x11b * (constant >> 7));
            for place in 0..WORDS {
                if WORDS == 8 && place == 4 {
                    last = sub_word(hardware, last);
                }
                last ^= u32::from_le_bytes(words[(group - 1) * WORDS + place]);
                words[group * WORDS + place] = last.to_le_bytes();
            }
        }
        self.rounds = rounds;
        for round in 0..=rounds {
            let key = Block::new(words.as_flattened().as_chunks().0[round]);
            self.keys[0][round] = key;
            self.keys[1][rounds - round] =
                if round % rounds == 0 { key } else { hardware.inverse_mix_columns(key) };
        }
        for keys in &mut self.keys {
            [keys[13], keys[14]] = [keys[rounds - 1], keys[rounds]];
        }
    }

    #[inline(always)]
    fn crypt<V: Rounds, const N: usize, const INVERSE: bool>(
        &self,
        source: impl Splat<V>,
        mut states: [V; N],
        masks: [V; N],
    ) -> [V; N] {
        let keys = &self.keys[usize::from(INVERSE)];
        if !V::KEY_FIRST {
            for state in &mut states {
                *state = *state ^ source.splat(keys[0]);
            }
        }
        // Fixed counts unroll, and one copy of each kernel still serves all three key sizes.
        let middle = &keys[usize::from(!V::KEY_FIRST)..];
        middle_rounds::<V, N, INVERSE>(source, &middle[..9], &mut states);
        if self.rounds > 10 {
            middle_rounds::<V, N, INVERSE>(source, &middle[9..11], &mut states);
            if self.rounds > 12 {
                middle_rounds::<V, N, INVERSE>(source, &middle[11..13], &mut states);
            }
        }
        let (previous_key, key) = (source.splat(keys[13]), source.splat(keys[14]));
        for index in 0..N {
            states[index] = states[index].last_round::<INVERSE>(previous_key, key ^ masks[index]);
        }
        states
    }
}

#[inline(always)]
fn middle_rounds<V: Rounds, const N: usize, const INVERSE: bool>(
    source: impl Splat<V>,
    keys: &[Block],
    states: &mut [V; N],
) {
    for &key in keys {
        let key = source.splat(key);
        for state in &mut *states {
            *state = state.middle_round::<INVERSE>(key);
        }
    }
}

/// With four equal columns ShiftRows does nothing, so a last round is SubBytes alone.
#[inline(always)]
fn sub_word<H: Hardware>(hardware: H, word: u32) -> u32 {
    let mut columns = [0; 16];
    columns.as_chunks_mut().0.fill(word.to_le_bytes());
    let (state, zero): (H::Narrow, H::Narrow) = (hardware.splat(columns.into()), hardware.splat(Block::ZERO));
    state.last_round::<false>(zero, zero).first().le() as u32
}

/// A schedule, with the proof that it can be used.
#[derive(Clone, Copy)]
pub struct Fused<'a, H>(pub(super) H, pub(super) &'a Schedule);

impl<H: Copy> Fused<'_, H> {
    /// The proof.
    #[inline(always)]
    pub fn token(self) -> H {
        self.0
    }
}

impl<H: Hardware> Cipher for Fused<'_, H> {
    type Vector = H::Wide;

    #[inline(always)]
    fn splat(self, block: Block) -> H::Wide {
        self.0.splat(block)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> H::Wide {
        self.0.load(bytes)
    }

    #[inline(always)]
    fn load_part(self, blocks: &[u8]) -> H::Wide {
        self.0.load_part(blocks)
    }

    #[inline(always)]
    fn crypt<const N: usize, const INVERSE: bool>(
        self,
        inputs: [H::Wide; N],
        masks: [H::Wide; N],
    ) -> [H::Wide; N] {
        self.1.crypt::<_, N, INVERSE>(self.0, inputs, masks)
    }

    #[inline(always)]
    fn encrypt_each<const N: usize>(self, mut blocks: [Block; N]) -> [Block; N] {
        let zeros: [H::Narrow; N] = [self.0.splat(Block::ZERO); N];
        let mut states = zeros;
        for index in 0..N {
            states[index] = self.0.splat(blocks[index]);
        }
        states = self.1.crypt::<_, N, false>(self.0, states, zeros);
        for index in 0..N {
            blocks[index] = states[index].first();
        }
        blocks
    }
}
