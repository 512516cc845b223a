//! The key schedule: FIPS 197, section 5.2, and section 5.3.5 for the inverse.

use super::{Aes, ENCRYPT, Vector};
use crate::{
    BLOCK_LEN, Block, Engine,
    fips197::{BYTE_FIELD, MOST_KEYS},
};
use core::mem::MaybeUninit;
use cpu::Backend;

/// The bytes in one of the standard's words.
const WORD_LEN: usize = 4;

/// One direction's round keys. Whatever the size, the last two are repeated in the last two places.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct RoundKeys([[u8; BLOCK_LEN]; MOST_KEYS]);

impl RoundKeys {
    #[inline(always)]
    pub fn get(&self, round: usize) -> Block {
        Block::new(self.0[round])
    }

    #[inline(always)]
    pub fn before_last(&self) -> Block {
        self.get(MOST_KEYS - 2)
    }

    #[inline(always)]
    pub fn last(&self) -> Block {
        self.get(MOST_KEYS - 1)
    }

    /// The same keys, in a way that makes the compiler load them anew.
    ///
    /// It would otherwise load them once for all of a kernel's calls, run out of registers, and copy them to the stack.
    /// That is slower than loading them where they are, and leaves the key behind.
    #[inline(always)]
    pub fn reloaded(&self) -> &Self {
        let mut keys = core::ptr::from_ref(self);
        // SAFETY: the assembly is empty, so the pointer is still `self`.
        unsafe {
            #[allow(clippy::pointers_in_nomem_asm_block, reason = "nothing is read through it")]
            {
                core::arch::asm!("/* {0} */", inout(reg) keys, options(nomem, nostack, preserves_flags));
            }
            &*keys
        }
    }
}

/// The round keys of E, and of D as the equivalent inverse cipher, with the back end that runs them.
#[derive(Clone, Copy)]
pub struct Schedule {
    forward: RoundKeys,
    inverse: RoundKeys,
    /// Nr: 10, 12 or 14.
    rounds: u8,
    /// Never the portable one.
    backend: Backend,
}

impl Schedule {
    #[inline(always)]
    pub fn keys(&self, decrypts: bool) -> &RoundKeys {
        if decrypts { &self.inverse } else { &self.forward }
    }

    #[inline(always)]
    pub fn rounds(&self) -> usize {
        self.rounds.into()
    }

    /// Expands a key of 16, 24 or 32 bytes, in vectors of one block.
    #[inline(always)]
    fn expand<V: Vector>(&mut self, token: V::Token, key: &[u8]) {
        self.rounds = (key.len() / WORD_LEN + 6) as u8;
        let words = self.forward.0.as_flattened_mut();
        match key.len() {
            16 => expand_words::<V, 4>(token, key, words),
            24 => expand_words::<V, 6>(token, key, words),
            _ => expand_words::<V, 8>(token, key, words),
        }

        // The equivalent inverse cipher takes the keys backwards, the middle ones through InvMixColumns.
        let rounds = self.rounds();
        self.inverse.0[0] = self.forward.0[rounds];
        for round in 1..rounds {
            self.inverse.0[rounds - round] = V::inverse_mix_columns(token, self.forward.get(round)).bytes();
        }
        self.inverse.0[rounds] = self.forward.0[0];

        for RoundKeys(keys) in [&mut self.forward, &mut self.inverse] {
            keys[MOST_KEYS - 1] = keys[rounds];
            keys[MOST_KEYS - 2] = keys[rounds - 1];
        }
    }
}

/// KeyExpansion (section 5.2) for a key of `NK` words, `NK` words at a time.
///
/// The standard has w\[i\] = w\[i - Nk\] ^ w\[i - 1\], with w\[i - 1\] transformed at the start of each group. Unwinding
/// that, each new word is the XOR of the old words up to its own place, XOR that one transformed word. So a group is
/// a running sum and a broadcast. `front` holds its first four words, and `back` the others, if there are any.
#[inline(always)]
fn expand_words<V: Vector, const NK: usize>(token: V::Token, key: &[u8], words: &mut [u8]) {
    let zero = V::splat(token, Block::ZERO);
    let mut front = V::load(token, key, 0);
    let mut back = V::splat(token, Block::filled(&key[BLOCK_LEN..NK * WORD_LEN]));
    let mut round_constant = 1;

    let word_count = 4 * (NK + 7);
    for group in 0..word_count.div_ceil(NK) {
        if group > 0 {
            let previous = if NK == 4 { front } else { back };
            let rotated = spread_word(previous, (NK as u32 - 1) % 4, ROT_WORD);
            let rcon = V::splat(token, Block::from_le(round_constant * IN_EACH_WORD));
            front = running_sums(front) ^ sub_word(rotated, zero, rcon);

            let previous = spread_word(front, 3, NO_ROTATION);
            // Only AES-256 substitutes again in the middle of a group.
            back = running_sums(back) ^ if NK == 8 { sub_word(previous, zero, zero) } else { previous };

            round_constant = (round_constant << 1) ^ (u128::from(BYTE_FIELD) * (round_constant >> 7));
        }
        let offset = group * NK * WORD_LEN;
        front.store(words, offset);
        if NK > 4 && offset + 2 * BLOCK_LEN <= words.len() {
            back.store(words, offset + BLOCK_LEN);
        }
    }
}

const IN_EACH_WORD: u128 = 0x1_0000_0001_0000_0001_0000_0001;

/// RotWord turns a word down by one byte.
const ROT_WORD: u32 = 8;
const NO_ROTATION: u32 = 0;

/// One of a block's four words, turned down by `bits`, in all four places.
#[inline(always)]
fn spread_word<V: Vector>(block: V, word: u32, bits: u32) -> V {
    let byte_indices = u32::from_le_bytes([0, 1, 2, 3]) + u32::from_le_bytes([4; 4]) * word;
    block.shuffle(Block::from_le(u128::from(byte_indices.rotate_right(bits)) * IN_EACH_WORD))
}

/// SubWord, XOR `addend`, on a word that stands in all four places. ShiftRows then does nothing, so a last round serves.
#[inline(always)]
fn sub_word<V: Vector>(words: V, zero: V, addend: V) -> V {
    words.last_round::<ENCRYPT>(zero, addend)
}

/// Each word XOR all those before it.
#[inline(always)]
fn running_sums<V: Vector>(words: V) -> V {
    let pairs = words ^ words.shift_bytes(4);
    pairs ^ pairs.shift_bytes(8)
}

impl Schedule {
    #[inline(always)]
    pub fn new(backend: Backend, key: &[u8]) -> Self {
        cpu::in_final_place(|slot| Self::build(slot, backend, key))
    }

    #[inline(never)]
    fn build<'a>(slot: &'a mut MaybeUninit<Self>, backend: Backend, key: &[u8]) -> &'a mut Self {
        const BLANK: RoundKeys = RoundKeys([[0; BLOCK_LEN]; MOST_KEYS]);
        let schedule = slot.write(Self { forward: BLANK, inverse: BLANK, rounds: 0, backend });
        match backend {
            #[cfg(x86_vectors)]
            Backend::Vaes512(token) => expand_on::<super::Xmm>(token.into(), schedule, key),
            #[cfg(x86_vectors)]
            Backend::Vaes256(token) => expand_on::<super::Xmm>(token.into(), schedule, key),
            #[cfg(x86_vectors)]
            Backend::AesNi(token) => expand_on::<super::Xmm>(token, schedule, key),
            #[cfg(arm_vectors)]
            Backend::ArmAes(token) => expand_on::<super::Neon>(token, schedule, key),
            _ => unreachable!("only these have AES instructions"),
        }
        schedule
    }

    #[inline(always)]
    pub fn engine(&self) -> Engine<'_> {
        let schedule = self;
        match self.backend {
            #[cfg(x86_vectors)]
            Backend::Vaes512(token) => Engine::Vaes512(Aes { token, schedule }),
            #[cfg(x86_vectors)]
            Backend::Vaes256(token) => Engine::Vaes256(Aes { token, schedule }),
            #[cfg(x86_vectors)]
            Backend::AesNi(token) => Engine::AesNi(Aes { token, schedule }),
            #[cfg(arm_vectors)]
            Backend::ArmAes(token) => Engine::ArmAes(Aes { token, schedule }),
            _ => unreachable!("`new` takes no other"),
        }
    }
}

fn expand_on<V: Vector>(token: V::Token, schedule: &mut Schedule, key: &[u8]) {
    cpu::enter!(token, schedule.expand::<V>(token, key));
}
