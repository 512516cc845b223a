//! AES on the CPU's own instructions: the key schedule and the rounds, for any vector width.

#![allow(dead_code, reason = "some targets have no such instructions")]

use super::{Block, Cipher, Vector};
use crate::cpu::Token;

/// Vectors with AES instructions.
pub trait Rounds: Vector {
    /// Whether a round's key goes in before SubBytes, as on Arm, and not after MixColumns.
    const KEY_FIRST: bool;

    /// Each block's bytes at `indices`.
    fn shuffle(self, indices: Block) -> Self;

    /// One of a block's four words, turned down by `turn` bytes, in all four places.
    #[inline(always)]
    fn spread_word(self, word: usize, turn: u32) -> Self {
        let indices = (0x0302_0100 + 0x0404_0404 * word as u32).rotate_right(8 * turn);
        self.shuffle(Block::filled([indices.to_le_bytes(); 4].as_flattened()))
    }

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
#[repr(align(16))]
pub struct Schedule {
    keys: [[[u8; 16]; 15]; 2],
    rounds: usize,
}

impl Schedule {
    pub const EMPTY: Self = Self { keys: [[[0; 16]; 15]; 2], rounds: 10 };

    /// Expands a key of `WORDS` words: 4, 6 or 8.
    #[inline(always)]
    pub fn expand<H: Hardware, const WORDS: usize>(&mut self, hardware: H, key: &[u8]) {
        let (rounds, [forward, inverse]) = (WORDS + 6, &mut self.keys);

        let (mut front, mut back) = (narrow(hardware, &key[..16]), narrow(hardware, &key[16..4 * WORDS]));
        let (words, zero, mut constant) = (forward.as_flattened_mut(), narrow(hardware, &[]), 1u32);
        for group in 0..(4 * rounds + 4).div_ceil(WORDS) {
            if group > 0 {
                // With four equal columns ShiftRows does nothing, so a last round is SubBytes and a key.
                let last = if WORDS == 4 { front } else { back }.spread_word((WORDS - 1) % 4, 1);
                let constants = narrow(hardware, [constant.to_le_bytes(); 4].as_flattened());
                front = running_sums(front) ^ last.last_round::<false>(zero, constants);
                let last = front.spread_word(3, 0);
                back =
                    running_sums(back) ^ if WORDS == 8 { last.last_round::<false>(zero, zero) } else { last };
                constant = (constant << 1) ^ (0x11b * (constant >> 7));
            }
            front.store(&mut words[4 * WORDS * group..]);
            if WORDS > 4
                && let Some(rest) = words.get_mut(4 * WORDS * group + 16..4 * WORDS * group + 32)
            {
                back.store(rest);
            }
        }
        (self.rounds, inverse[0], inverse[rounds]) = (rounds, forward[rounds], forward[0]);
        for round in 1..rounds {
            inverse[rounds - round] = hardware.inverse_mix_columns(forward[round].into()).bytes();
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
                *state = *state ^ source.splat(keys[0].into());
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
        let (previous_key, key) = (source.splat(keys[13].into()), source.splat(keys[14].into()));
        for index in 0..N {
            states[index] = states[index].last_round::<INVERSE>(previous_key, key ^ masks[index]);
        }
        states
    }
}

#[inline(always)]
fn middle_rounds<V: Rounds, const N: usize, const INVERSE: bool>(
    source: impl Splat<V>,
    keys: &[[u8; 16]],
    states: &mut [V; N],
) {
    for &key in keys {
        let key = source.splat(key.into());
        for state in &mut *states {
            *state = state.middle_round::<INVERSE>(key);
        }
    }
}

#[inline(always)]
fn narrow<H: Hardware>(hardware: H, bytes: &[u8]) -> H::Narrow {
    hardware.splat(Block::filled(bytes))
}

/// Each word XOR all those before it.
#[inline(always)]
fn running_sums<V: Vector>(words: V) -> V {
    let pairs = words ^ words.shift_bytes(4);
    pairs ^ pairs.shift_bytes(8)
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
