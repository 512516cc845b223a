//! P, which is rounds of BLAKE2b without message words or constants: `docs/spec/opp-mro.md`, "BLAKE2b's instance".
//!
//! G is written once, over any [`MixWord`]: a `u64` for one block, or a vector with a word of another block in each lane.

use core::ops::BitXor;
use cpu::{
    bytes::{array_at, array_at_mut},
    unroll,
};

/// The bytes in a block.
pub const BLOCK_LEN: usize = 128;

/// The values of a parameter `INVERTS`.
pub const FORWARD: bool = false;
pub const INVERSE: bool = true;

/// P, or its inverse, on sixteen little-endian words.
#[cfg_attr(favours_speed, inline(always))]
pub fn permute<const INVERTS: bool>(rounds: u8, block: &mut [u8; BLOCK_LEN]) {
    let mut words = [0; 16];
    unroll!(16, |index| words[index] = u64::from_le_bytes(*array_at(block, 8 * index)));
    // There is at least one round. A path for none would cost the compiler registers.
    permute_slices::<u64, INVERTS>(rounds.max(1), &mut words);
    unroll!(16, |index| *array_at_mut(block, 8 * index) = words[index].to_le_bytes());
}

/// Word-by-word arithmetic. A value exists only if the CPU can work on it.
pub trait MixWord: Copy + BitXor<Output = Self> {
    /// Whether the four Gs of a half round should advance in step. That feeds the CPU's scheduler best, but only pays where
    /// the registers hold the whole state.
    const IN_STEP: bool = false;

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn rotr(self, bits: u32) -> Self;
}

impl MixWord for u64 {
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn rotr(self, bits: u32) -> Self {
        self.rotate_right(bits)
    }
}

/// Vectors that act as one wider vector.
#[derive(Clone, Copy)]
pub struct Several<W, const COUNT: usize>(pub [W; COUNT]);

impl<W: MixWord, const COUNT: usize> BitXor for Several<W, COUNT> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(mut self, other: Self) -> Self {
        unroll!(COUNT, |index| {
            self.0[index] = self.0[index] ^ other.0[index];
        });
        self
    }
}

impl<W: MixWord, const COUNT: usize> MixWord for Several<W, COUNT> {
    const IN_STEP: bool = W::IN_STEP;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        unroll!(COUNT, |index| {
            self.0[index] = self.0[index].add(other.0[index]);
        });
        self
    }

    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        unroll!(COUNT, |index| {
            self.0[index] = self.0[index].sub(other.0[index]);
        });
        self
    }

    #[inline(always)]
    fn rotr(mut self, bits: u32) -> Self {
        unroll!(COUNT, |index| {
            self.0[index] = self.0[index].rotr(bits);
        });
        self
    }
}

/// The rotations of d and b in each half of G (RFC 7693, section 3.1).
const ROTATIONS: [(u32, u32); 2] = [(32, 24), (16, 63)];

/// G, or its inverse.
#[inline(always)]
pub fn mix<W: MixWord, const INVERTS: bool>([mut a, mut b, mut c, mut d]: [W; 4]) -> [W; 4] {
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
pub const COLUMNS: usize = 0;
pub const DIAGONALS: usize = 1;

/// Where G number `g` finds its word of each row.
#[inline(always)]
fn places(g: usize, skew: usize) -> [usize; 4] {
    [g, 4 + (g + skew) % 4, 8 + (g + 2 * skew) % 4, 12 + (g + 3 * skew) % 4]
}

/// G number `g` of half a round.
#[inline(always)]
pub fn mix_one<W: MixWord, const INVERTS: bool>(words: &mut [W; 16], g: usize, skew: usize) {
    let [a, b, c, d] = places(g, skew);
    [words[a], words[b], words[c], words[d]] = mix::<_, INVERTS>([words[a], words[b], words[c], words[d]]);
}

/// The four Gs of half a round advancing together, as one G on wider words.
#[inline(always)]
fn mix_in_step<W: MixWord, const INVERTS: bool>(words: &mut [W; 16], skew: usize) {
    let mut rows = cpu::repeat::<_, 4>(Several(cpu::repeat::<_, 4>(words[0])));
    unroll!(4, |g| {
        unroll!(4, |row| {
            rows[row].0[g] = words[places(g, skew)[row]];
        });
    });
    rows = mix::<_, INVERTS>(rows);
    unroll!(4, |g| {
        unroll!(4, |row| {
            words[places(g, skew)[row]] = rows[row].0[g];
        });
    });
}

#[inline(always)]
pub fn half_round<W: MixWord, const INVERTS: bool>(words: &mut [W; 16], skew: usize) {
    // The inverse's steps depend less on each other, and gain nothing from going in step.
    if const { W::IN_STEP && !INVERTS } {
        mix_in_step::<W, INVERTS>(words, skew);
    } else {
        unroll!(4, |g| {
            mix_one::<W, INVERTS>(words, g, skew);
        });
    }
}

/// Permutes as many blocks as a slice has lanes.
#[cfg_attr(favours_speed, inline(always))]
pub fn permute_slices<W: MixWord, const INVERTS: bool>(rounds: u8, slices: &mut [W; 16]) {
    let skews = if INVERTS { [DIAGONALS, COLUMNS] } else { [COLUMNS, DIAGONALS] };
    for _ in 0..rounds {
        unroll!(2, |half| {
            half_round::<W, INVERTS>(slices, skews[half]);
        });
    }
}
