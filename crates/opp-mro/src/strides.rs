//! The loops over long inputs. A *stride* is `N` consecutive blocks, sliced so that each has a lane.
//!
//! Each loop is a kernel of its own, which all of its callers share. What is left over goes to `calls.rs`.

use crate::{
    backend::{BLOCK_LEN, Lanes, Output, Words},
    block::{Block, Blocks, Rows},
    masks::Windows,
    permutation::{FORWARD, mix_first_columns, permute_from_last_column, permute_slices},
};
use cpu::{
    Buf, Secret,
    bytes::{array_at, array_at_mut, take},
    unrolled,
};

/// The bytes of `len` that go in strides. A small device has none, since each loop holds a copy of the permutation.
#[inline(always)]
pub fn len_of<const N: usize>(len: usize) -> usize {
    if cpu::IS_SMALL_DEVICE { 0 } else { len - len % (N * BLOCK_LEN) }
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
    unrolled!(for half in 0..2 {
        *array_at_mut(&mut slices, 8 * half) = masks.apply(lanes, lanes.read_half(stride, half), half);
    });
    permute_slices::<_, INVERTS>(rounds, &mut slices);
    slices
}

/// The XOR of a stride's blocks.
#[inline(always)]
fn sum_of<L: Lanes<N>, const N: usize>(lanes: L, stride: &[u8]) -> Rows<L::Row> {
    let mut sum = lanes.zero();
    unrolled!(for block in 0..N {
        sum ^= lanes.read(stride, block * BLOCK_LEN);
    });
    sum
}

/// C_i = Mem(mask_i, M_i), or the inverse. It moves `mask` on, and returns the XOR of the M_i.
#[inline(always)]
pub fn crypt<L: Lanes<N>, const N: usize, const INVERTS: bool>(
    lanes: L,
    rounds: u8,
    mask: &mut Block,
    mut strides: Buf<'_, '_>,
) -> Block {
    cpu::enter!(lanes, {
        let mut masks = Windows::new(mask);
        let mut sum = lanes.zero();
        while strides.len() >= N * BLOCK_LEN {
            let mut stride = take(&mut strides, N * BLOCK_LEN);
            if !INVERTS {
                sum ^= sum_of(lanes, stride.get_in());
            }
            let slices = permute_masked::<L, N, INVERTS>(lanes, rounds, &mut masks, stride.get_in());
            unrolled!(for half in 0..2 {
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
    mask: &mut Block,
    mut strides: &[u8],
) -> Block {
    cpu::enter!(lanes, {
        let mut masks = Windows::new(mask);
        // The sum stays sliced until the end, so each stride is transposed only once.
        let mut sums = [lanes.slice([0; N]); 16];
        let mut first_words = lanes.slice([0; N]);
        while strides.len() >= N * BLOCK_LEN {
            let slices =
                permute_masked::<L, N, FORWARD>(lanes, rounds, &mut masks, &strides[..N * BLOCK_LEN]);
            unrolled!(for word in 0..16 {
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
        unrolled!(for word in 0..16 {
            sums[word] = sums[word] ^ mask_words;
            let mut ends = [0; N];
            ends[0] = first_mask.0[word] ^ mask.0[word];
            mask_words = mask_words ^ lanes.slice(ends);
        });

        let mut sum = lanes.zero();
        unrolled!(for row in 0..4 {
            let terms = lanes.slices_to_rows(*array_at(&sums, 4 * row));
            unrolled!(for lane in 0..N {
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
    mask: &Block,
    input: &Block,
    first: u64,
    mut strides: Buf<'_, '_>,
) {
    cpu::enter!(lanes, {
        let mut indices = cpu::repeat::<_, N>(first);
        unrolled!(for lane in 0..N {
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
            unrolled!(for word in 0..16 {
                slices[word] = lanes.slice(cpu::repeat(shared.0[word]));
            });
            slices[15] = slices[15] ^ indices;
            permute_from_last_column(rounds, &mut slices);
            unrolled!(for half in 0..2 {
                lanes.write_half(*array_at(&slices, 8 * half), Output::Stream(mask), &mut stride, half);
            });
            indices = indices.add(lanes.slice([N as u64; N]));
        }
    });
}
