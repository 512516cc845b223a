//! The loops over long inputs. A *stride* is `N` consecutive blocks, sliced so that each has a lane.
//!
//! Each loop is a kernel of its own, which all of its callers share. What is left over goes to `calls.rs`.

use super::{
    masks::Windows,
    rows::{Blocks, Rows},
};
use crate::{
    backend::{Lanes, Output, Stored},
    blake2b::{BLOCK_LEN, COLUMNS, DIAGONALS, FORWARD, MixWord, half_round, mix_one, permute_slices},
};
use cpu::{
    Buf, Secret,
    bytes::{array_at, array_at_mut, take},
    unroll,
};

/// The bytes of `len` that go in strides.
#[inline(always)]
pub fn len_of<const N: usize>(len: usize) -> usize {
    len - len % (N * BLOCK_LEN)
}

/// Mem on a stride, but for the masks on its output.
#[inline(always)]
fn permute_masked<L: Lanes<N>, const N: usize, const INVERTS: bool>(
    lanes: L,
    rounds: u8,
    masks: &mut Windows,
    stride: &[u8],
) -> [L::Slice; 16] {
    masks.prepare::<N>();
    let mut slices = [lanes.slice([0; N]); 16];
    unroll!(2, |half| {
        *array_at_mut(&mut slices, 8 * half) = masks.apply(lanes, lanes.read_half(stride, half), half);
    });
    permute_slices::<_, INVERTS>(rounds, &mut slices);
    slices
}

/// The XOR of a stride's blocks.
#[inline(always)]
fn sum_of<L: Lanes<N>, const N: usize>(lanes: L, stride: &[u8]) -> Rows<L::Row> {
    let mut sum = lanes.zero();
    unroll!(N, |block| {
        sum ^= lanes.read(stride, block * BLOCK_LEN);
    });
    sum
}

/// C_i = Mem(mask_i, M_i), or the inverse. It moves `mask` on, and returns the XOR of the M_i.
#[inline(always)]
pub fn crypt<L: Lanes<N>, const N: usize, const INVERTS: bool>(
    lanes: L,
    rounds: u8,
    mask: &mut Stored,
    mut strides: Buf<'_, '_>,
) -> Stored {
    cpu::enter!(lanes, {
        let mut masks = Windows::new(mask);
        let mut sum = lanes.zero();
        while strides.len() >= N * BLOCK_LEN {
            let mut stride = take(&mut strides, N * BLOCK_LEN);
            if !INVERTS {
                sum ^= sum_of(lanes, stride.get_in());
            }
            let slices = permute_masked::<L, N, INVERTS>(lanes, rounds, &mut masks, stride.get_in());
            unroll!(2, |half| {
                let outputs = masks.apply(lanes, *array_at(&slices, 8 * half), half);
                lanes.write_half(outputs, Output::Blocks, &mut stride, half);
            });
            if INVERTS {
                // Left to see the stores, the compiler takes the vectors apart word by word.
                sum ^= sum_of(lanes, &core::hint::black_box(stride.get_out())[..N * BLOCK_LEN]);
            }
            masks.advance::<N>();
        }
        *mask = masks.first();
        sum.store()
    })
}

/// The XOR of Mem(mask_i, X_i). It moves `mask` on.
#[inline(always)]
pub fn hash<L: Lanes<N>, const N: usize>(
    lanes: L,
    rounds: u8,
    mask: &mut Stored,
    mut strides: &[u8],
) -> Stored {
    cpu::enter!(lanes, {
        let mut masks = Windows::new(mask);
        // The sum stays sliced until the end, so each stride is transposed only once.
        let mut sums = [lanes.slice([0; N]); 16];
        let mut first_words = lanes.slice([0; N]);
        while strides.len() >= N * BLOCK_LEN {
            let slices =
                permute_masked::<L, N, FORWARD>(lanes, rounds, &mut masks, &strides[..N * BLOCK_LEN]);
            unroll!(16, |word| {
                sums[word] = lanes.accumulate(sums[word], slices[word]);
            });
            first_words = lanes.accumulate(first_words, masks.first_words(lanes));
            masks.advance::<N>();
            strides = &strides[N * BLOCK_LEN..];
        }
        let first_mask = core::mem::replace(mask, masks.first());

        // The masks on the outputs go in last. Word w + 1 of a mask is word w of the next, so the sum of all their
        // words w + 1 is that of their words w, without the first mask's and with that of the mask that follows them.
        let mut mask_words = first_words;
        unroll!(16, |word| {
            sums[word] = sums[word] ^ mask_words;
            let mut ends = [0; N];
            ends[0] = first_mask.0[word] ^ mask.0[word];
            mask_words = mask_words ^ lanes.slice(ends);
        });

        let mut sum = lanes.zero();
        unroll!(4, |row| {
            let terms = lanes.slices_to_rows(*array_at(&sums, 4 * row));
            unroll!(N, |lane| {
                sum.0[row] = sum.0[row] ^ terms[lane];
            });
        });
        sum.store()
    })
}

/// XORs in P(`input` ^ i) ^ `mask` for each block i from `first` on, where i goes in the last word.
#[inline(always)]
pub fn counter<L: Lanes<N>, const N: usize>(
    lanes: L,
    rounds: u8,
    mask: &Stored,
    input: &Stored,
    first: u64,
    mut strides: Buf<'_, '_>,
) {
    cpu::enter!(lanes, {
        let mut indices = cpu::repeat::<_, N>(first);
        unroll!(N, |lane| {
            indices[lane] += lane as u64;
        });
        let mut indices = lanes.slice(indices);
        // `input`, after the part of P that every block shares.
        let mut shared = Secret::new(*input);
        mix_first_columns(&mut shared.0);
        while strides.len() >= N * BLOCK_LEN {
            let mut stride = take(&mut strides, N * BLOCK_LEN);
            // The inputs differ in their last word alone, so they are made already sliced.
            let mut slices = cpu::repeat::<_, 16>(indices);
            unroll!(16, |word| {
                slices[word] = lanes.slice(cpu::repeat(shared.0[word]));
            });
            slices[15] = slices[15] ^ indices;
            permute_from_last_column(rounds, &mut slices);
            unroll!(2, |half| {
                lanes.write_half(*array_at(&slices, 8 * half), Output::Stream(mask), &mut stride, half);
            });
            indices = indices.add(lanes.slice([N as u64; N]));
        }
    });
}

const LAST_COLUMN: usize = 3;

/// The first three Gs of P. They do not see a block's last word, so all the blocks of a counter share them.
#[inline(always)]
fn mix_first_columns(words: &mut [u64; 16]) {
    unroll!(LAST_COLUMN, |g| {
        mix_one::<u64, FORWARD>(words, g, COLUMNS);
    });
}

/// P after [`mix_first_columns`]: the first round's last column and diagonals, and then the other 3 or 5 rounds.
#[cfg_attr(favours_speed, inline(always))]
fn permute_from_last_column<W: MixWord>(rounds: u8, slices: &mut [W; 16]) {
    mix_one::<W, FORWARD>(slices, LAST_COLUMN, COLUMNS);
    half_round::<W, FORWARD>(slices, DIAGONALS);
    permute_slices::<W, FORWARD>(rounds - 1, slices);
}
