//! AES on the CPU's own instructions, for any width of vector.

#[cfg(arm_vectors)]
mod arm;
mod loops;
mod schedule;
mod tower;
mod vector;
#[cfg(x86_vectors)]
mod x86;

#[cfg(arm_vectors)]
pub use arm::Neon;
pub use schedule::Schedule;
#[cfg(x86_vectors)]
pub use x86::{Xmm, Ymm, Zmm};

use crate::{Block, Cipher, Masks, STRIDE, Xex, add_to_each};
use cpu::{Buf, unroll};
use masking::{Be128, Field};
use schedule::RoundKeys;
use vector::Vector;

/// The value of a parameter `DECRYPTS` that asks for E.
const ENCRYPT: bool = false;

// The steps that are shorter than a stride, in vectors.
const HALF_STRIDE: usize = STRIDE / 2;
const PAIR: usize = 2;

/// A key schedule, with the proof that vectors `V` can run it.
#[derive(Clone, Copy)]
pub struct Aes<'a, V: Vector> {
    token: V::Token,
    schedule: &'a Schedule,
}

impl<'a, V: Vector> Aes<'a, V> {
    /// The proof.
    #[inline(always)]
    pub fn token(self) -> V::Token {
        self.token
    }

    /// The same key on one block. Wider instructions would take longer on many cores.
    #[inline(always)]
    fn narrow(self) -> Aes<'a, V::Narrow> {
        Aes { token: self.token.into(), schedule: self.schedule }
    }

    /// What x86 adds to a block before its rounds: the first round key. Arm's first round adds that itself.
    #[inline(always)]
    fn whitening(self, decrypts: bool) -> V {
        self.splat(if V::KEY_FIRST { Block::ZERO } else { self.schedule.keys(decrypts).reloaded().get(0) })
    }

    /// What the last round ends by adding.
    #[inline(always)]
    fn last_key(self, decrypts: bool) -> V {
        self.splat(self.schedule.keys(decrypts).reloaded().last())
    }

    /// E(`blocks`).
    #[inline(always)]
    fn encrypt_vectors<const N: usize>(self, blocks: [V; N]) -> [V; N] {
        let states = self.all_but_last_round::<N, ENCRYPT>(add_to_each(blocks, self.whitening(ENCRYPT)));
        self.last_round::<N, ENCRYPT>(states, [self.last_key(ENCRYPT); N])
    }

    /// E or D but for its last round, on blocks that have had their [`whitening`](Self::whitening): FIPS 197, sections
    /// 5.1 and 5.3.5.
    #[cfg_attr(favours_speed, inline(always))]
    fn all_but_last_round<const N: usize, const DECRYPTS: bool>(self, mut states: [V; N]) -> [V; N] {
        let keys = self.schedule.keys(DECRYPTS);
        // A stride with registers to spare is the one place where keeping the keys in them pays.
        let keys = if N > PAIR && V::HAS_32_REGISTERS { keys } else { keys.reloaded() };

        // Two branches that always go the same way let one copy of each kernel serve all three sizes of key.
        self.middle_rounds::<N, DECRYPTS, 9>(keys, 0, &mut states);
        if self.schedule.rounds() > 10 {
            self.middle_rounds::<N, DECRYPTS, 2>(keys, 9, &mut states);
            if self.schedule.rounds() > 12 {
                self.middle_rounds::<N, DECRYPTS, 2>(keys, 11, &mut states);
            }
        }
        states
    }

    /// The last round, which ends by adding `keys`. What a caller folds into those is off the critical path.
    #[inline(always)]
    fn last_round<const N: usize, const DECRYPTS: bool>(self, mut states: [V; N], keys: [V; N]) -> [V; N] {
        let previous_key = self.splat(self.schedule.keys(DECRYPTS).before_last());
        unroll!(N, |index| {
            states[index] = states[index].last_round::<DECRYPTS>(previous_key, keys[index]);
        });
        states
    }

    /// `COUNT` middle rounds on each state, after `done` earlier ones.
    #[inline(always)]
    fn middle_rounds<const N: usize, const DECRYPTS: bool, const COUNT: usize>(
        self,
        keys: &RoundKeys,
        done: usize,
        states: &mut [V; N],
    ) {
        let first_key = if V::KEY_FIRST { done } else { done + 1 };
        // The states stay in registers even if this stays a loop. Written out, it would take far longer to compile.
        for round in 0..COUNT {
            let key = self.splat(keys.get(first_key + round));
            unroll!(N, |index| {
                states[index] = states[index].middle_round::<DECRYPTS>(key);
            });
        }
    }
}

impl<V: Vector> Cipher for Aes<'_, V> {
    type Vector = V;
    const BLOCKS: usize = V::BLOCKS;

    #[inline(always)]
    fn masked_crypt<M: Masks<Self>, const DECRYPTS: bool, const SUMS_INPUTS: bool>(
        self,
        _: Xex<DECRYPTS, SUMS_INPUTS>,
        masks: M,
        blocks: Buf<'_, '_>,
    ) -> (Block, M::Next) {
        loops::run(self, masks, loops::MaskedCrypt::<DECRYPTS, SUMS_INPUTS>(blocks))
    }

    #[inline(always)]
    fn masked_sum<M: Masks<Self>>(self, masks: M, blocks: &[u8]) -> (Block, M::Next) {
        loops::run(self, masks, loops::MaskedSum(blocks))
    }

    #[inline(always)]
    fn counter<M: Masks<Self>>(self, masks: M, blocks: Buf<'_, '_>) {
        loops::run(self, masks, loops::Counter(blocks));
    }

    #[inline(always)]
    fn encrypt(self, block: Block) -> Block {
        let narrow = self.narrow();
        narrow.encrypt_vectors([narrow.splat(block)])[0].first()
    }

    #[inline(always)]
    fn encrypt_all(self, blocks: &mut [Block]) {
        cpu::enter!(self.token, loops::encrypt_all(self, Block::as_bytes_mut(blocks).as_flattened_mut()));
    }

    #[inline(always)]
    fn shift_bytes(self, block: Block, count: i32) -> Block {
        self.narrow().splat(block).shift_bytes(count).first()
    }

    /// No instruction shifts bits across a whole block, so each half takes its incoming bits from a copy of the string
    /// that starts eight bytes further on.
    #[inline(always)]
    fn bit_window(self, first: Block, second: Block, start: u8) -> Block {
        let narrow = self.narrow();
        let further = self.shift_bytes(first, -8) ^ self.shift_bytes(second, 8);
        let kept = narrow.splat(first).reverse_bytes().shift_halves_up(start.into());
        // In two steps, since Bochs, which the tests use, gets a count of 64 wrong.
        let incoming = narrow.splat(further).reverse_bytes().shift_halves_down(1);
        let incoming = incoming.shift_halves_down(63 - u32::from(start));
        (kept ^ incoming).reverse_bytes().first()
    }

    #[inline(always)]
    fn times(self, block: Block, factor: u64) -> Block {
        let element = self.narrow().splat(block).reverse_bytes();
        let lower = element.times_lower_half(factor);
        let upper = element.times_upper_half(factor);
        // `upper` stands 64 bits higher, so its own upper half is a multiple of x^128, and is reduced.
        let reduced = upper.times_upper_half(Be128::LOW_TERMS as u64);
        (lower ^ upper.shift_bytes(8) ^ reduced).reverse_bytes().first()
    }

    #[inline(always)]
    fn double<F: Field>(self, block: Block) -> Block {
        tower::step::<F, _>(self.narrow().splat(block), 1).first()
    }

    #[inline(always)]
    fn powers<F: Field>(self, first: Block) -> impl Masks<Self, Next = Block> {
        tower::TowerMasks::<F, V>::new(self.token, first)
    }

    #[inline(always)]
    fn splat(self, block: Block) -> V {
        V::splat(self.token, block)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8], offset: usize) -> V {
        V::load(self.token, bytes, offset)
    }

    #[inline(always)]
    fn first(self, vector: V) -> Block {
        vector.first()
    }

    #[inline(always)]
    fn keep(self, vector: V, count: usize) -> V {
        vector.keep(self.token, count)
    }

    #[inline(always)]
    fn round<const N: usize>(self, mut states: [V; N], key: V) -> [V; N] {
        unroll!(N, |index| {
            states[index] = if V::KEY_FIRST {
                states[index].middle_round::<ENCRYPT>(self.splat(Block::ZERO)) ^ key
            } else {
                states[index].middle_round::<ENCRYPT>(key)
            };
        });
        states
    }
}
