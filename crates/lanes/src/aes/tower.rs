//! The masks ψ^i(Γ) of any tower field, a vector at a time.

use super::{BATCH, Block, Cipher, Vector, WIDEST, kernels::Masks};
use core::marker::PhantomData;
use masking::Field;

/// The most words that a block has, apart from single bits.
const MOST_WORDS: usize = 16;

/// What the kernels derive from a field's polynomials.
trait Shape: Field {
    const WORDS: usize = 128 / Self::WORD_BITS as usize;

    /// The most steps that need only one reduction.
    const REACH: usize = {
        let room = Self::WORDS - (Self::MU | 1).ilog2() as usize;
        if room < 32 { room } else { 32 }
    };

    /// Whether one shift reaches every mask of a batch.
    const SHIFTS_FAR: bool = Self::WORD_BITS == 1 && Self::REACH >= BATCH * WIDEST;

    /// α^w, α^(w + 1) and so on, modulo ρ.
    const OVERFLOWS: [u64; WIDEST] = {
        let (mut powers, mut index, spare) = ([Self::RHO; WIDEST], 1, 64 - Self::WORD_BITS);
        while index < WIDEST {
            let raised = powers[index - 1] << spare;
            powers[index] = (raised << 1 >> spare) ^ ((raised >> 63) * Self::RHO);
            index += 1;
        }
        powers
    };

    /// What four doublings of a word carry out, reduced, for each value of its top four bits.
    const NIBBLE_OVERFLOWS: [u8; 128] = {
        let (mut table, mut place, word_len) = ([0; 128], 0, Self::WORD_BITS.div_ceil(8) as usize);
        while place < 4 * 128 {
            let (byte, bit) = (place / 4, place % 4);
            if (byte / word_len) >> bit & 1 == 1 {
                table[byte] ^= Self::OVERFLOWS[bit].to_le_bytes()[byte % word_len];
            }
            place += 1;
        }
        table
    };
}

impl<F: Field> Shape for F {}

/// Each word times α^`power`, for a power of 1 to 4.
#[inline(always)]
fn times_alpha<F: Field, V: Vector>(mut words: V, power: usize) -> V {
    if power == 4
        && let Some(overflow) = words.by_top_nibble(F::WORD_BITS, &F::NIBBLE_OVERFLOWS)
    {
        for _ in 0..4 {
            words = words.double_words(F::WORD_BITS);
        }
        return words ^ overflow;
    }
    let mut overflow = words.where_top_bit(F::WORD_BITS, F::OVERFLOWS[power - 1]);
    for bit in 1..power {
        words = words.double_words(F::WORD_BITS);
        overflow = overflow ^ words.where_top_bit(F::WORD_BITS, F::OVERFLOWS[power - 1 - bit]);
    }
    words.double_words(F::WORD_BITS) ^ overflow
}

/// ψ^`steps` on each block, for steps within the field's reach.
#[inline(always)]
fn hop<F: Field, V: Vector>(blocks: V, steps: i32) -> V {
    if F::WORD_BITS == 1 {
        let carries = blocks.shift_halves(steps - 64);
        let sum =
            blocks.shift_halves(steps) ^ carries.shift_bytes(8) ^ carries.carryless::<true>(F::MU as u64 | 1);
        let upper_terms = (F::MU >> 64) as u64;
        return if upper_terms == 0 {
            sum
        } else {
            sum ^ carries.carryless::<true>(upper_terms).shift_bytes(8)
        };
    }
    let word_len = F::WORD_BITS as i32 / 8;
    let top = blocks.shift_bytes(steps * word_len - 16);
    let mut sum = blocks.shift_bytes(steps * word_len);
    for place in 1..F::WORDS as i32 {
        if F::MU >> place & 1 == 1 {
            sum = sum ^ top.shift_bytes(place * word_len);
        }
    }
    sum ^ times_alpha::<F, V>(top, 1)
}

/// ψ^`steps` on each block.
#[inline(always)]
fn step<F: Field, V: Vector>(mut blocks: V, steps: usize) -> V {
    for _ in 0..steps / F::REACH {
        blocks = hop::<F, V>(blocks, F::REACH as i32);
    }
    if steps.is_multiple_of(F::REACH) { blocks } else { hop::<F, V>(blocks, (steps % F::REACH) as i32) }
}

/// ψ on one block, without leaving the vector registers.
#[inline(always)]
pub fn double<F: Field, C: Cipher>(cipher: C, block: Block) -> Block {
    hop::<F, _>(cipher.splat(block), 1).first()
}

/// Γ, ψ(Γ), ψ²(Γ) and so on.
///
/// Over bits, each vector is a shift of its batch's first. Over words, batches use a recurrence that needs no
/// shuffles. Since μ(x) = 0 and squaring is linear, for vectors V of b masks and blocks of n words,
/// V(j + n) = α^b·V(j) ^ V(j + m) over the middle terms x^m.
pub struct Powers<F, V> {
    /// The next vectors: the first alone, or n of them once `filled`.
    window: [V; MOST_WORDS],
    filled: bool,
    /// The masks taken after the last batch that the window has not moved past.
    used: usize,
    field: PhantomData<F>,
}

impl<F: Field, V: Vector> Powers<F, V> {
    /// From `first` on.
    #[inline(always)]
    pub fn new<C: Cipher<Vector = V>>(cipher: C, first: Block) -> Self {
        const ODD: [[u8; 16]; WIDEST] = [[0; 16], [0xff; 16], [0; 16], [0xff; 16]];
        let mut masks = cipher.splat(first);
        if V::BLOCKS > 1 {
            masks = masks ^ ((masks ^ step::<F, V>(masks, 1)) & cipher.load(ODD.as_flattened()));
        }
        if V::BLOCKS > 2 {
            let further = step::<F, V>(masks, 2);
            masks = further ^ cipher.keep(masks ^ further, 2);
        }
        Self { window: [masks; MOST_WORDS], filled: false, used: 0, field: PhantomData }
    }

    /// The first mask that has not been taken.
    #[inline(always)]
    pub fn next_mask(&self) -> Block {
        if F::SHIFTS_FAR { self.shifted().first() } else { self.window[0].block(self.used) }
    }

    /// The vector `used` masks on, for a field that shifts far.
    #[inline(always)]
    fn shifted(&self) -> V {
        if self.used == 0 { self.window[0] } else { hop::<F, V>(self.window[0], self.used as i32) }
    }

    /// The next `N` vectors by the recurrence.
    #[inline(always)]
    fn recur<const N: usize>(&mut self) -> [V; N] {
        if !self.filled {
            for index in 1..F::WORDS {
                self.window[index] = step::<F, V>(self.window[index - 1], V::BLOCKS);
            }
            self.filled = true;
        }
        let mut masks = [self.window[0]; BATCH + MOST_WORDS];
        masks[..F::WORDS].copy_from_slice(&self.window[..F::WORDS]);
        for index in 0..N {
            let mut next = times_alpha::<F, V>(masks[index], V::BLOCKS);
            for place in 1..F::WORDS {
                if F::MU >> place & 1 == 1 {
                    next = next ^ masks[index + place];
                }
            }
            masks[index + F::WORDS] = next;
        }
        self.window[..F::WORDS].copy_from_slice(&masks[N..][..F::WORDS]);
        masks.as_chunks().0[0]
    }

    /// The next batch by shifts.
    #[inline(always)]
    fn shift(&mut self) -> [V; BATCH] {
        let (mut masks, stride) = ([self.window[0]; BATCH + 1], (F::REACH / V::BLOCKS).max(1));
        for index in 0..BATCH {
            let from = index / stride * stride;
            masks[index + 1] = step::<F, V>(masks[from], (index + 1 - from) * V::BLOCKS);
        }
        self.window[0] = masks[BATCH];
        masks.as_chunks().0[0]
    }
}

impl<F: Field, C: Cipher> Masks<C> for Powers<F, C::Vector> {
    #[inline(always)]
    fn batch(&mut self, _: C) -> [C::Vector; BATCH] {
        if F::WORD_BITS == 1 {
            return self.shift();
        }
        self.recur()
    }

    #[inline(always)]
    fn vector(&mut self, _: C, remaining: usize) -> (C::Vector, usize) {
        let (width, masks) = (C::Vector::BLOCKS, self.window[0]);
        if F::SHIFTS_FAR {
            // Each comes straight from the first, so that none waits for another.
            let masks = self.shifted();
            self.used += remaining.min(width);
            return (masks, remaining.min(width));
        }
        if remaining < width {
            self.used = remaining;
        } else if F::WORD_BITS > 1 && (self.filled || remaining > F::WORDS * width) {
            self.recur::<1>();
        } else {
            self.window[0] = step::<F, _>(masks, width);
        }
        (masks, remaining.min(width))
    }
}
