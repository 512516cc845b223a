//! P, which is rounds of BLAKE2b without message words or constants: `docs/spec/opp-mro.md`, "The permutation".
//!
//! G is written once, over any [`Words`]. On *slices* it permutes a block in each lane with no shuffles, which is the
//! most work for the instructions. On *rows* it does a block's four Gs at once, which is the soonest answer.

use crate::{
    backend::{Lanes, Row, Several, Words},
    block::{Blocks, Rows},
};
use cpu::{
    IS_SMALL_DEVICE, VectorLatency,
    bytes::{array_at, array_at_mut},
    unrolled,
};

/// The values of a parameter `INVERTS`.
pub const FORWARD: bool = false;
pub const INVERSE: bool = true;

/// P with its round count, and what decides how best to run it.
#[derive(Clone, Copy)]
pub struct Permutation {
    pub rounds: u8,
    pub latency: VectorLatency,
}

/// The rotations of d and b in each half of G (RFC 7693, section 3.1).
const ROTATIONS: [(u32, u32); 2] = [(32, 24), (16, 63)];

/// G, or its inverse.
#[inline(always)]
fn mix<W: Words, const INVERTS: bool>([mut a, mut b, mut c, mut d]: [W; 4]) -> [W; 4] {
    // Written out, and not a loop, since the rotations must be constants even where nothing is unrolled.
    let [(d_first, b_first), (d_second, b_second)] = ROTATIONS;
    if INVERTS {
        b = b.rotr(64 - b_second) ^ c;
        c = c.sub(d);
        d = d.rotr(64 - d_second) ^ a;
        a = a.sub(b);
        b = b.rotr(64 - b_first) ^ c;
        c = c.sub(d);
        d = d.rotr(64 - d_first) ^ a;
        a = a.sub(b);
    } else {
        a = a.add(b);
        d = (d ^ a).rotr(d_first);
        c = c.add(d);
        b = (b ^ c).rotr(b_first);
        a = a.add(b);
        d = (d ^ a).rotr(d_second);
        c = c.add(d);
        b = (b ^ c).rotr(b_second);
    }
    [a, b, c, d]
}

/// By how many columns each row of a G's words lies to the right of the row above.
const COLUMNS: usize = 0;
const DIAGONALS: usize = 1;

/// Where G number `g` finds its word of each row.
#[inline(always)]
fn places(g: usize, skew: usize) -> [usize; 4] {
    [g, 4 + (g + skew) % 4, 8 + (g + 2 * skew) % 4, 12 + (g + 3 * skew) % 4]
}

/// G number `g` of half a round.
#[inline(always)]
fn mix_one<W: Words, const INVERTS: bool>(words: &mut [W; 16], g: usize, skew: usize) {
    let [a, b, c, d] = places(g, skew);
    [words[a], words[b], words[c], words[d]] = mix::<_, INVERTS>([words[a], words[b], words[c], words[d]]);
}

/// The four Gs of half a round advancing together, as one G on wider words.
#[inline(always)]
fn mix_in_step<W: Words, const INVERTS: bool>(words: &mut [W; 16], skew: usize) {
    let mut rows = cpu::repeat::<_, 4>(Several(cpu::repeat::<_, 4>(words[0])));
    unrolled!(for g in 0..4 {
        unrolled!(for row in 0..4 {
            rows[row].0[g] = words[places(g, skew)[row]];
        });
    });
    rows = mix::<_, INVERTS>(rows);
    unrolled!(for g in 0..4 {
        unrolled!(for row in 0..4 {
            words[places(g, skew)[row]] = rows[row].0[g];
        });
    });
}

#[inline(always)]
fn half_round<W: Words, const INVERTS: bool>(words: &mut [W; 16], skew: usize) {
    // The inverse's steps depend less on each other, and gain nothing from going in step.
    if const { W::IN_STEP && !INVERTS } {
        mix_in_step::<W, INVERTS>(words, skew);
    } else {
        unrolled!(for g in 0..4 {
            mix_one::<W, INVERTS>(words, g, skew);
        });
    }
}

/// Permutes as many blocks as a slice has lanes.
#[inline(always)]
pub fn permute_slices<W: Words, const INVERTS: bool>(rounds: u8, slices: &mut [W; 16]) {
    cpu::subroutine!({
        let skews = if INVERTS { [DIAGONALS, COLUMNS] } else { [COLUMNS, DIAGONALS] };
        for _ in 0..rounds {
            unrolled!(for half in 0..2 {
                half_round::<W, INVERTS>(slices, skews[half]);
            });
        }
    })
}

const LAST_COLUMN: usize = 3;

/// The first three Gs of P. They do not see a block's last word, so all the blocks of a counter share them.
#[inline(always)]
pub fn mix_first_columns(words: &mut [u64; 16]) {
    unrolled!(for g in 0..LAST_COLUMN {
        mix_one::<u64, FORWARD>(words, g, COLUMNS);
    });
}

/// P after [`mix_first_columns`]: the first round's last column and diagonals, and then the other 3 or 5 rounds.
#[inline(always)]
pub fn permute_from_last_column<W: Words>(rounds: u8, slices: &mut [W; 16]) {
    cpu::subroutine!({
        mix_one::<W, FORWARD>(slices, LAST_COLUMN, COLUMNS);
        half_round::<W, FORWARD>(slices, DIAGONALS);
    });
    permute_slices::<W, FORWARD>(rounds - 1, slices);
}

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
#[inline(always)]
fn permute_rows<R: Row, const COUNT: usize, const INVERTS: bool>(
    rounds: u8,
    stored: &mut [Rows<R>],
) -> usize {
    let mut blocks: [Rows<R>; COUNT] = *array_at(stored, 0);
    for _ in 0..rounds {
        unrolled!(for half in 0..2 {
            let is_diagonal = half == usize::from(!INVERTS);
            unrolled!(for index in 0..COUNT {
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
    blocks[0] = lanes.rows(&block);
    1
}

/// Permutes the first `N` blocks, or all if there are fewer, a lane each.
#[allow(dead_code, reason = "some targets have no lanes")]
#[inline(always)]
fn permute_in_lanes<L: Lanes<N>, const N: usize, const INVERTS: bool>(
    lanes: L,
    rounds: u8,
    blocks: &mut [Rows<L::Row>],
) -> usize {
    // Spare lanes repeat the last block, so they may overwrite it.
    let last = blocks.len() - 1;
    let mut slices = [lanes.slice([0; N]); 16];
    unrolled!(for row in 0..4 {
        let mut rows = cpu::repeat::<_, N>(blocks[0].0[row]);
        unrolled!(for lane in 0..N {
            rows[lane] = blocks[lane.min(last)].0[row];
        });
        *array_at_mut(&mut slices, 4 * row) = lanes.rows_to_slices(rows);
    });
    permute_slices::<_, INVERTS>(rounds, &mut slices);
    unrolled!(for row in 0..4 {
        let rows = lanes.slices_to_rows(*array_at(&slices, 4 * row));
        unrolled!(for lane in 0..N {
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
        if IS_SMALL_DEVICE {
            self.permute_apart::<FORWARD>(p, &mut blocks);
        } else if const { N == 1 } {
            permute_words::<Self, N, FORWARD>(self, p.rounds, &mut blocks);
        } else {
            permute_rows::<_, 1, FORWARD>(p.rounds, &mut blocks);
        }
        blocks[0]
    }

    /// Mem(`mask`, `block`) = P(`block` ^ `mask`) ^ `mask`, or its inverse, at once.
    #[inline(always)]
    fn mem<const INVERTS: bool>(
        self,
        p: Permutation,
        mask: &Rows<Self::Row>,
        block: &Rows<Self::Row>,
    ) -> Rows<Self::Row> {
        cpu::subroutine!({
            let mut blocks = [*block ^ *mask];
            if INVERTS {
                self.permute_apart::<INVERSE>(p, &mut blocks);
            } else {
                blocks[0] = self.permute(p, blocks[0]);
            }
            blocks[0] ^ *mask
        })
    }

    /// Permutes any number of independent blocks.
    #[inline(always)]
    fn permute_all<const INVERTS: bool>(self, p: Permutation, blocks: &mut [Rows<Self::Row>]) {
        // A short message waits for each answer, so a block, or two where there are lanes, is spared a call.
        let stays_here = !IS_SMALL_DEVICE && !INVERTS && (N == 1 || p.latency == VectorLatency::OneCycle);
        match blocks {
            [] => {}
            [one] if stays_here => *one = self.permute(p, *one),
            [_, _] if stays_here && const { N > 1 } => {
                cpu::subroutine!(permute_rows::<_, 2, FORWARD>(p.rounds, blocks));
            }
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

impl Permuter<1> for cpu::Portable {
    #[inline(always)]
    fn permute_some<const INVERTS: bool>(self, p: Permutation, blocks: &mut [Rows<Self::Row>]) -> usize {
        permute_words::<_, 1, INVERTS>(self, p.rounds, blocks)
    }
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
impl Permuter<2> for cpu::Neon {
    #[inline(always)]
    fn permute_some<const INVERTS: bool>(self, p: Permutation, blocks: &mut [Rows<Self::Row>]) -> usize {
        match blocks.len() {
            1 => permute_words::<_, 2, INVERTS>(self, p.rounds, blocks),
            _ => permute_in_lanes::<_, 2, INVERTS>(self, p.rounds, blocks),
        }
    }
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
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

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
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
