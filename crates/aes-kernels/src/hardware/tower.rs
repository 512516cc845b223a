//! The masks ψ^i(Γ) of any tower field, a vector at a time. `masking` defines the fields, and all that is here derives
//! from their polynomials: ρ for the words, and μ = x^n + (middle terms) + α for a block of n words.

use super::{Aes, Vector, vector::GIVES_ZERO};
use crate::{BLOCK_LEN, Block, Masks, STRIDE, WIDEST};
use core::marker::PhantomData;
use cpu::unroll;
use masking::Field;

/// The most words that a block has, apart from single bits.
const MOST_WORDS: usize = 16;

const BYTE_BITS: usize = u8::BITS as usize;

/// What the kernels derive from a field's polynomials.
trait Shape: Field {
    /// n.
    const WORDS: usize = 128 / Self::WORD_BITS as usize;

    /// The most steps that need only one reduction: any more, and the words that come back in would overflow again.
    const REACH: usize = {
        let room = Self::WORDS - (Self::MU | 1).ilog2() as usize;
        if room < STRIDE * WIDEST { room } else { STRIDE * WIDEST }
    };

    /// Whether one hop reaches every mask of a stride.
    const HOPS_FAR: bool = Self::WORD_BITS == 1 && Self::REACH == STRIDE * WIDEST;

    /// α^w, α^(w + 1) and so on, modulo ρ: what a bit that is shifted out of a word of w bits turns into.
    const OVERFLOWS: [u64; WIDEST] = {
        let spare_bits = 64 - Self::WORD_BITS;
        let mut powers = [Self::RHO; WIDEST];
        let mut index = 1;
        while index < WIDEST {
            let raised = powers[index - 1] << spare_bits;
            powers[index] = (raised << 1 >> spare_bits) ^ ((raised >> 63) * Self::RHO);
            index += 1;
        }
        powers
    };

    /// What four doublings of a word carry out, reduced, for each value of its top four bits.
    const NIBBLE_OVERFLOWS: [u8; 128] = {
        let word_len = Self::WORD_BITS.div_ceil(8) as usize;
        let mut table = [0; 128];
        let mut byte = 0;
        while byte < table.len() {
            let nibble = byte / word_len;
            let mut bit = 0;
            while bit < 4 {
                if nibble >> bit & 1 == 1 {
                    table[byte] ^= Self::OVERFLOWS[bit].to_le_bytes()[byte % word_len];
                }
                bit += 1;
            }
            byte += 1;
        }
        table
    };
}

impl<F: Field> Shape for F {}

/// Each word times α^`power`, for a power of 1 to 4.
#[cfg_attr(favours_speed, inline(always))]
fn times_alpha<F: Field, V: Vector>(mut words: V, power: usize) -> V {
    if power == 4
        && let Some(overflow) = words.by_top_nibble(F::WORD_BITS, &F::NIBBLE_OVERFLOWS)
    {
        unroll!(4, |_| {
            words = words.double_words(F::WORD_BITS);
        });
        return words ^ overflow;
    }
    // Each bit that leaves is reduced straight to its final place, so no doubling waits for a reduction.
    let mut overflow = words.where_top_bit(F::WORD_BITS, F::OVERFLOWS[power - 1]);
    unroll!(WIDEST, |bit| {
        if 0 < bit && bit < power {
            words = words.double_words(F::WORD_BITS);
            overflow = overflow ^ words.where_top_bit(F::WORD_BITS, F::OVERFLOWS[power - 1 - bit]);
        }
    });
    words.double_words(F::WORD_BITS) ^ overflow
}

/// ψ^`steps` on each block, for steps within the field's reach: a shift, and the overflow times x^n = μ - x^n.
#[inline(always)]
fn hop<F: Field, V: Vector>(blocks: V, steps: usize) -> V {
    if const { F::WORD_BITS == 1 } {
        hop_bits::<F, V>(blocks, steps)
    } else {
        hop_words::<F, V>(blocks, steps)
    }
}

#[inline(always)]
fn hop_bits<F: Field, V: Vector>(blocks: V, steps: usize) -> V {
    carry::<F, V>(blocks.shift_halves_up(steps as u32), blocks.shift_halves_down(64 - steps as u32))
}

/// ψ^8 and ψ^16 on each block, over bits.
///
/// On AMD's cores a carry-less product takes as long as four rounds of AES. Where μ's lower terms fit a byte, the two
/// bytes that overflow share one.
#[inline(always)]
fn hop_bytes<F: Field, V: Vector>(token: V::Token, blocks: V) -> [V; 2] {
    if const { F::MU > u8::MAX as u128 } {
        let once = step::<F, V>(blocks, BYTE_BITS);
        return [once, step::<F, V>(once, BYTE_BITS)];
    }
    // Each byte gets a word of 16 bits, which its product fits.
    const TOP_BYTES_IN_WORDS: Block = {
        let mut indices = [GIVES_ZERO; BLOCK_LEN];
        (indices[0], indices[2]) = (15, 14);
        Block::new(indices)
    };
    let products = blocks.shuffle(TOP_BYTES_IN_WORDS).times_lower_half(F::MU as u64 | 1);
    let first_product = products & V::splat(token, Block::from_le(u16::MAX.into()));
    let second_product = products.shift_halves_down(u16::BITS);

    let once = blocks.shift_bytes(1) ^ first_product;
    [once, once.shift_bytes(1) ^ second_product]
}

/// Puts back the bits that left each shifted half. The lower half's go into the upper, and the upper's are the overflow.
#[inline(always)]
fn carry<F: Field, V: Vector>(shifted: V, carries: V) -> V {
    shifted ^ carries.shift_bytes(8) ^ times_mu::<F, V>(carries)
}

/// The upper half of each block, times μ's lower terms. Over bits, α is 1.
#[inline(always)]
fn times_mu<F: Field, V: Vector>(overflow: V) -> V {
    let product = overflow.times_upper_half(F::MU as u64 | 1);
    match (F::MU >> 64) as u64 {
        0 => product,
        upper_terms => product ^ overflow.times_upper_half(upper_terms).shift_bytes(8),
    }
}

#[inline(always)]
fn hop_words<F: Field, V: Vector>(blocks: V, steps: usize) -> V {
    let word_len = F::WORD_BITS as i32 / 8;
    let overflow = blocks.shift_bytes(steps as i32 * word_len - BLOCK_LEN as i32);
    let mut sum = blocks.shift_bytes(steps as i32 * word_len);
    unroll!(MOST_WORDS, |place| {
        if F::MU >> place & 1 == 1 {
            sum = sum ^ overflow.shift_bytes(place as i32 * word_len);
        }
    });
    sum ^ times_alpha::<F, V>(overflow, 1)
}

/// ψ^`steps` on each block.
#[cfg_attr(favours_speed, inline(always))]
pub fn step<F: Field, V: Vector>(mut blocks: V, mut steps: usize) -> V {
    while steps > F::REACH {
        blocks = hop::<F, V>(blocks, F::REACH);
        steps -= F::REACH;
    }
    hop::<F, V>(blocks, steps)
}

/// Γ, ψ(Γ), ψ²(Γ) and so on.
pub struct TowerMasks<F, V> {
    /// A vector of consecutive masks.
    anchor: V,
    /// How far the next mask is from the anchor's first. Only a loop's last vectors leave the anchor behind.
    taken: usize,
    field: PhantomData<F>,
}

impl<F: Field, V: Vector> TowerMasks<F, V> {
    /// From `first` on.
    #[inline(always)]
    pub fn new(token: V::Token, first: Block) -> Self {
        const ODD_BLOCKS: &[u8] =
            [[0; BLOCK_LEN], [0xff; BLOCK_LEN], [0; BLOCK_LEN], [0xff; BLOCK_LEN]].as_flattened();
        let mut anchor = V::splat(token, first);
        if F::HOPS_FAR
            && let Some([shifted, carries]) = anchor.shift_halves_by_place()
        {
            return Self { anchor: carry::<F, V>(shifted, carries), taken: 0, field: PhantomData };
        }
        // Blocks 1 and 3 take one step, and then blocks 2 and 3 take two.
        if V::BLOCKS > 1 {
            let change = anchor ^ step::<F, V>(anchor, 1);
            anchor = anchor ^ (change & V::load(token, ODD_BLOCKS, 0));
        }
        if V::BLOCKS > 2 {
            let further = step::<F, V>(anchor, 2);
            anchor = further ^ (anchor ^ further).keep(token, 2);
        }
        Self { anchor, taken: 0, field: PhantomData }
    }

    /// The next vector, in a field that hops far. Each comes straight from the anchor, so none waits for another.
    #[inline(always)]
    fn hopped(&self) -> V {
        if self.taken == 0 { self.anchor } else { hop::<F, V>(self.anchor, self.taken) }
    }

    /// The vectors in a window, from which the next follow cheaply: eight masks over bits, and n vectors over words.
    const SPAN: usize = if F::WORD_BITS == 1 { BYTE_BITS / V::BLOCKS } else { F::WORDS };

    /// Adds a stride to the window at the start of `vectors`. Each is a byte's hop from the one a window before.
    #[inline(always)]
    fn extend_over_bits(token: V::Token, vectors: &mut [V; STRIDE + MOST_WORDS]) {
        unroll!(STRIDE, |index| {
            if (index / Self::SPAN).is_multiple_of(2) {
                [vectors[index + Self::SPAN], vectors[index + 2 * Self::SPAN]] =
                    hop_bytes::<F, V>(token, vectors[index]);
            }
        });
    }

    /// The same over words, by a recurrence that needs no shuffles.
    ///
    /// Since μ(x) = 0 and squaring is linear, μ also vanishes with x^b for x and α^b for α, where b, the blocks in a
    /// vector, is a power of two. So vector j + n is α^b times vector j, XOR vector j + m for each middle term x^m.
    #[inline(always)]
    fn extend_over_words(vectors: &mut [V; STRIDE + MOST_WORDS]) {
        unroll!(STRIDE, |index| {
            let mut next = times_alpha::<F, V>(vectors[index], V::BLOCKS);
            unroll!(MOST_WORDS, |place| {
                if F::MU >> place & 1 == 1 {
                    next = next ^ vectors[index + place];
                }
            });
            vectors[index + Self::SPAN] = next;
        });
    }
}

impl<'a, F: Field, V: Vector> Masks<Aes<'a, V>> for TowerMasks<F, V> {
    type Window = [V; MOST_WORDS];
    type Seed = [V; STRIDE];
    type Next = Block;

    #[inline(always)]
    fn window(&self, _: Aes<'a, V>, _: V) -> Self::Window {
        let mut window = cpu::repeat::<_, MOST_WORDS>(self.anchor);
        unroll!(MOST_WORDS, |index| {
            if 0 < index && index < Self::SPAN {
                let from = if F::HOPS_FAR { 0 } else { index - 1 };
                window[index] = step::<F, V>(window[from], (index - from) * V::BLOCKS);
            }
        });
        window
    }

    #[inline(always)]
    fn stride(&self, _: Aes<'a, V>, masks: Self::Seed) -> Self::Seed {
        masks
    }

    #[inline(always)]
    fn seed(&mut self, aes: Aes<'a, V>, window: &mut Self::Window, addend: V) -> [V; STRIDE] {
        let mut vectors = [self.anchor; STRIDE + MOST_WORDS];
        unroll!(MOST_WORDS, |index| vectors[index] = window[index]);
        if const { F::WORD_BITS == 1 } {
            Self::extend_over_bits(aes.token, &mut vectors);
        } else {
            Self::extend_over_words(&mut vectors);
        }
        let mut masks = cpu::repeat::<_, STRIDE>(self.anchor);
        unroll!(STRIDE, |index| masks[index] = vectors[index] ^ addend);
        unroll!(MOST_WORDS, |index| {
            if index < Self::SPAN {
                window[index] = vectors[STRIDE + index];
            }
        });
        self.anchor = window[0];
        masks
    }

    #[inline(always)]
    fn vector(&mut self, _: Aes<'a, V>, remaining: usize) -> (V, usize) {
        let count = remaining.min(V::BLOCKS);
        if const { F::HOPS_FAR } {
            let masks = self.hopped();
            self.taken += count;
            return (masks, count);
        }
        let masks = self.anchor;
        if count == V::BLOCKS {
            self.anchor = step::<F, V>(masks, V::BLOCKS);
        } else {
            self.taken = count;
        }
        (masks, count)
    }

    #[inline(always)]
    fn finish(self) -> Block {
        if const { F::HOPS_FAR } { self.hopped().first() } else { self.anchor.block(self.taken) }
    }
}
