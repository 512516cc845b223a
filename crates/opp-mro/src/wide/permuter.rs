//! The ways to run P on several blocks, and each back end's choice among them.
//!
//! On *slices* it permutes a block in each lane with no shuffles, which is the most work for the instructions. On *rows*
//! it does a block's four Gs at once, which is the soonest answer.

use super::rows::{Blocks, Rows};
use crate::{
    backend::{Lanes, Row},
    blake2b::{FORWARD, mix, permute_slices},
    key::Permutation,
};
use cpu::{
    VectorLatency,
    bytes::{array_at, array_at_mut},
    unroll,
};

/// Turns the rows so that the diagonals stand in columns. Row b, which G finishes last, stays where it is, so that no
/// shuffle waits for it.
#[inline(always)]
fn to_diagonals<R: Row>([a, b, c, d]: [R; 4]) -> [R; 4] {
    [a.window(a, 3), b, c.window(c, 1), d.window(d, 2)]
}

#[inline(always)]
fn from_diagonals<R: Row>([a, b, c, d]: [R; 4]) -> [R; 4] {
    [a.window(a, 1), b, c.window(c, 3), d.window(d, 2)]
}

/// Permutes the first `COUNT` blocks in rows, side by side.
#[cfg_attr(favours_speed, inline(always))]
fn permute_rows<R: Row, const COUNT: usize, const INVERTS: bool>(
    rounds: u8,
    stored: &mut [Rows<R>],
) -> usize {
    let mut blocks: [Rows<R>; COUNT] = *array_at(stored, 0);
    for _ in 0..rounds {
        unroll!(2, |half| {
            let is_diagonal = half == usize::from(!INVERTS);
            unroll!(COUNT, |index| {
                let Rows(rows) = blocks[index];
                let mixed = mix::<R, INVERTS>(if is_diagonal { to_diagonals(rows) } else { rows });
                blocks[index] = Rows(if is_diagonal { from_diagonals(mixed) } else { mixed });
            });
        });
    }
    *array_at_mut(stored, 0) = blocks;
    COUNT
}

/// Permutes the first block in general registers, one G after another, which spills less than four in step.
#[inline(always)]
fn permute_words<L: Lanes<N>, const N: usize, const INVERTS: bool>(
    lanes: L,
    rounds: u8,
    blocks: &mut [Rows<L::Row>],
) -> usize {
    let mut block = blocks[0].store();
    permute_slices::<u64, INVERTS>(rounds, &mut block.0);
    blocks[0] = lanes.rows(&block.0);
    1
}

/// Permutes the first `N` blocks, or all if there are fewer, a lane each.
#[inline(always)]
fn permute_in_lanes<L: Lanes<N>, const N: usize, const INVERTS: bool>(
    lanes: L,
    rounds: u8,
    blocks: &mut [Rows<L::Row>],
) -> usize {
    // Spare lanes repeat the last block, so they may overwrite it.
    let last = blocks.len() - 1;
    let mut slices = [lanes.slice([0; N]); 16];
    unroll!(4, |row| {
        let mut rows = cpu::repeat::<_, N>(blocks[0].0[row]);
        unroll!(N, |lane| {
            rows[lane] = blocks[lane.min(last)].0[row];
        });
        *array_at_mut(&mut slices, 4 * row) = lanes.rows_to_slices(rows);
    });
    permute_slices::<_, INVERTS>(rounds, &mut slices);
    unroll!(4, |row| {
        let rows = lanes.slices_to_rows(*array_at(&slices, 4 * row));
        unroll!(N, |lane| {
            blocks[lane.min(last)].0[row] = rows[lane];
        });
    });
    blocks.len().min(N)
}

/// A back end, with its choice among those ways.
pub trait Permuter<const N: usize>: Lanes<N> {
    /// Permutes as many of the first blocks as go well together, and returns their number. There is at least one.
    fn permute_some<const INVERTS: bool>(self, p: Permutation, blocks: &mut [Rows<Self::Row>]) -> usize;

    /// P on one block, within the caller's kernel.
    #[inline(always)]
    fn permute(self, p: Permutation, block: Rows<Self::Row>) -> Rows<Self::Row> {
        let mut blocks = [block];
        permute_rows::<_, 1, FORWARD>(p.rounds, &mut blocks);
        blocks[0]
    }

    /// Mem(`mask`, `block`) = P(`block` ^ `mask`) ^ `mask`, in this core's quickest way for one block.
    #[cfg_attr(favours_speed, inline(always))]
    fn mem(self, p: Permutation, mask: Rows<Self::Row>, block: Rows<Self::Row>) -> Rows<Self::Row> {
        let mut call = [block ^ mask];
        self.permute_all::<FORWARD>(p, &mut call);
        call[0] ^ mask
    }

    /// Permutes any number of independent blocks.
    #[inline(always)]
    fn permute_all<const INVERTS: bool>(self, p: Permutation, blocks: &mut [Rows<Self::Row>]) {
        // A short message waits for each answer, so a block or two are spared a call.
        let stays_here = !INVERTS && p.latency == VectorLatency::OneCycle;
        match blocks {
            [] => {}
            [one] if stays_here => *one = self.permute(p, *one),
            [_, _] if stays_here => _ = permute_rows::<_, 2, FORWARD>(p.rounds, blocks),
            _ => self.permute_apart::<INVERTS>(p, blocks),
        }
    }

    /// The same in a kernel of its own, which every short path shares.
    #[inline(always)]
    fn permute_apart<const INVERTS: bool>(self, p: Permutation, mut blocks: &mut [Rows<Self::Row>]) {
        cpu::enter!(self, {
            while !blocks.is_empty() {
                let done = self.permute_some::<INVERTS>(p, blocks);
                blocks = &mut blocks[done..];
            }
        });
    }
}

#[cfg(arm_vectors)]
impl Permuter<2> for cpu::Neon {
    #[inline(always)]
    fn permute_some<const INVERTS: bool>(self, p: Permutation, blocks: &mut [Rows<Self::Row>]) -> usize {
        match blocks.len() {
            1 => permute_words::<_, 2, INVERTS>(self, p.rounds, blocks),
            _ => permute_in_lanes::<_, 2, INVERTS>(self, p.rounds, blocks),
        }
    }
}

#[cfg(x86_vectors)]
impl Permuter<4> for cpu::Avx2 {
    #[inline(always)]
    fn permute_some<const INVERTS: bool>(self, p: Permutation, blocks: &mut [Rows<Self::Row>]) -> usize {
        match blocks.len() {
            1 => permute_words::<_, 4, INVERTS>(self, p.rounds, blocks),
            2 => permute_rows::<_, 2, INVERTS>(p.rounds, blocks),
            // Five go better as three and two than as four and one.
            3 | 5 => permute_rows::<_, 3, INVERTS>(p.rounds, blocks),
            _ => permute_in_lanes::<_, 4, INVERTS>(self, p.rounds, blocks),
        }
    }
}

#[cfg(x86_vectors)]
impl Permuter<16> for cpu::Avx512 {
    #[inline(always)]
    fn permute_some<const INVERTS: bool>(self, p: Permutation, blocks: &mut [Rows<Self::Row>]) -> usize {
        // With only two 512-bit units, four spare lanes cost more than a second pass does.
        let most_in_two_passes = if p.latency == VectorLatency::OneCycle { 12 } else { 8 };
        match blocks.len() {
            1 => permute_words::<_, 16, INVERTS>(self, p.rounds, blocks),
            2 => permute_rows::<_, 2, INVERTS>(p.rounds, blocks),
            3 => permute_rows::<_, 3, INVERTS>(p.rounds, blocks),
            4 => permute_rows::<_, 4, INVERTS>(p.rounds, blocks),
            count if count <= most_in_two_passes => {
                permute_in_lanes::<_, 8, INVERTS>(crate::backend::EightLanes(self), p.rounds, blocks)
            }
            _ => permute_in_lanes::<_, 16, INVERTS>(self, p.rounds, blocks),
        }
    }
}
