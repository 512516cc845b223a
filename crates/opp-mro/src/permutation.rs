//! P: rounds of BLAKE2b without message words or constants.

use crate::{
    backend::{Lanes, Row, Several, Words},
    block::{Block, Blocks},
};

pub const FORWARD: bool = false;
pub const BACKWARD: bool = true;

/// G, or its inverse.
#[inline(always)]
fn mix<W: Words, const INVERSE: bool>([mut a, mut b, mut c, mut d]: [W; 4]) -> [W; 4] {
    for half in 0..2 {
        let (d_bits, b_bits) = if (half == 0) != INVERSE { (32, 24) } else { (16, 63) };
        if INVERSE {
            b = b.rotr(64 - b_bits) ^ c;
            c = c.sub(d);
            d = d.rotr(64 - d_bits) ^ a;
            a = a.sub(b);
        } else {
            a = a.add(b);
            d = (d ^ a).rotr(d_bits);
            c = c.add(d);
            b = (b ^ c).rotr(b_bits);
        }
    }
    [a, b, c, d]
}

/// G on the four columns (`skew` 0) or the four diagonals (`skew` 1), `IN_STEP` of them at a time.
#[inline(always)]
fn mix_in_step<W: Words, const INVERSE: bool, const IN_STEP: usize>(s: &mut [W; 16], skew: usize) {
    for first in 0..4 / IN_STEP {
        let mut rows = [Several([s[0]; IN_STEP]); 4];
        let mut places = [[0; IN_STEP]; 4];
        for index in 0..4 * IN_STEP {
            let (row, column) = (index / IN_STEP, index % IN_STEP);
            places[row][column] = 4 * row + (first * IN_STEP + column + row * skew) % 4;
            rows[row].0[column] = s[places[row][column]];
        }
        rows = mix::<_, INVERSE>(rows);
        for index in 0..4 * IN_STEP {
            s[places.as_flattened()[index]] = rows[index / IN_STEP].0[index % IN_STEP];
        }
    }
}

#[inline(always)]
fn mix_slices<W: Words, const INVERSE: bool>(s: &mut [W; 16], skew: usize) {
    // The inverse's steps depend less on each other, and gain nothing.
    if W::IN_STEP && !INVERSE {
        mix_in_step::<W, INVERSE, 4>(s, skew)
    } else {
        mix_in_step::<W, INVERSE, 1>(s, skew)
    }
}

/// Permutes as many blocks as a slice has words.
#[inline(always)]
pub fn permute_slices<W: Words, const INVERSE: bool>(rounds: u64, slices: &mut [W; 16]) {
    for _ in 0..rounds {
        mix_slices::<W, INVERSE>(slices, INVERSE.into());
        mix_slices::<W, INVERSE>(slices, (!INVERSE).into());
    }
}

/// Permutes a few blocks in rows, side by side.
#[inline(always)]
pub fn permute_rows<R: Row, const COUNT: usize, const INVERSE: bool>(
    rounds: u64,
    mut blocks: [Block<R>; COUNT],
) -> [Block<R>; COUNT] {
    /// Lines the diagonals up (`by` 1), or back (`by` 3). Row b, which G finishes last, stays where it is.
    #[inline(always)]
    fn turn<R: Row>([a, b, c, d]: [R; 4], by: usize) -> [R; 4] {
        [a.window(a, 4 - by), b, c.window(c, by), d.window(d, 2)]
    }
    for _ in 0..rounds {
        for Block(rows) in &mut blocks {
            *rows = mix::<R, INVERSE>(if INVERSE { turn(*rows, 1) } else { *rows });
        }
        for Block(rows) in &mut blocks {
            *rows = mix::<R, INVERSE>(turn(*rows, if INVERSE { 3 } else { 1 }));
            *rows = if INVERSE { *rows } else { turn(*rows, 3) };
        }
    }
    blocks
}

/// Permutes from one to `N` independent blocks side by side. Every short path shares this one copy of the code.
#[inline(always)]
pub fn permute_some<L: Lanes<N>, const N: usize, const INVERSE: bool>(
    lanes: L,
    rounds: u64,
    blocks: &mut [Block<L::Row>],
) {
    lanes::enter!(lanes, {
        match blocks {
            [one] => {
                let mut words = one.store().0;
                permute_slices::<u64, INVERSE>(rounds, &mut words);
                *one = lanes.block(&words);
            }
            [one, two] if N > 2 => [*one, *two] = permute_rows::<_, 2, INVERSE>(rounds, [*one, *two]),
            _ => lanes.permute_several::<INVERSE>(rounds, blocks),
        }
    });
}

#[inline(always)]
pub fn permute_batch<L: Lanes<N>, const N: usize, const INVERSE: bool>(
    lanes: L,
    rounds: u64,
    batch: &mut [Block<L::Row>],
) {
    let mut slices = [lanes.slice([0; N]); 16];
    for row in 0..4 {
        let mut rows = [batch[0].0[row]; N];
        for index in 1..N {
            rows[index] = batch[index.min(batch.len() - 1)].0[row];
        }
        slices.as_chunks_mut().0[row] = lanes.rows_to_slices(rows);
    }
    permute_slices::<_, INVERSE>(rounds, &mut slices);
    for row in 0..4 {
        let rows = lanes.slices_to_rows(slices.as_chunks().0[row]);
        // Spare places repeat the last block, so they may overwrite it.
        for index in 0..N {
            batch[index.min(batch.len() - 1)].0[row] = rows[index];
        }
    }
}
