//! The S-box as a circuit: an inverse in GF(2^8), and an affine map (FIPS 197, sections 5.1.1 and 5.3.2).
//!
//! The inverse is taken in a tower of three quadratic extensions with normal bases, the method of Canright's *A Very
//! Compact S-Box for AES*. The changes of basis are worked out here, at compile time, from the tower's three roots.

use super::{Planes, each};
use core::ops::BitXor;

/// SubBytes.
#[inline(never)]
pub fn sub_bytes(state: &mut Planes) {
    *state = transform::<{ inverse(FROM_TOWER) }>(*state);
    invert(state);
    *state = add_constant(transform::<FROM_TOWER_AND_AFFINE>(*state));
}

/// InvSubBytes.
#[inline(never)]
pub fn inverse_sub_bytes(state: &mut Planes) {
    *state = transform::<{ inverse(FROM_TOWER_AND_AFFINE) }>(add_constant(*state));
    invert(state);
    *state = transform::<FROM_TOWER>(*state);
}

/// The inverse of each byte, in the tower's basis. Both directions share this one copy.
#[inline(never)]
fn invert(state: &mut Planes) {
    let [a, b, c, d, e, f, g, h] = *state;
    let element: Gf256 = Pair(Pair(Pair(a, b), Pair(c, d)), Pair(Pair(e, f), Pair(g, h)));
    let Pair(Pair(Pair(a, b), Pair(c, d)), Pair(Pair(e, f), Pair(g, h))) = element.inverse();
    *state = [a, b, c, d, e, f, g, h];
}

/// 32 elements of a field of the tower, side by side.
trait Field: Copy + BitXor<Output = Self> {
    fn times(self, other: Self) -> Self;
    /// Zero gives zero.
    fn inverse(self) -> Self;
}

/// A field below the top. The next one up adds a root X of X² + X + `NORM`.
trait Subfield: Field {
    const NORM: Self;
}

/// a·X + b·(X + 1). The two are the roots, so their sum is 1, and their product is the norm.
#[derive(Clone, Copy)]
struct Pair<F>(F, F);

type Gf2 = u32;
type Gf4 = Pair<Gf2>;
type Gf16 = Pair<Gf4>;
type Gf256 = Pair<Gf16>;

const ZERO: Gf2 = 0;
const ONE: Gf2 = !0;

impl Subfield for Gf2 {
    const NORM: Self = ONE;
}

impl Subfield for Gf4 {
    const NORM: Self = Pair(ONE, ZERO);
}

impl Subfield for Gf16 {
    const NORM: Self = Pair(Pair(ZERO, ONE), Pair(ZERO, ZERO));
}

/// The X of GF(4), GF(16) and GF(256), as bytes of AES's field. Of all choices, these give the sparsest matrices.
const ROOTS: [u8; 3] = [0xbc, 0x5c, 0xfe];

impl Field for Gf2 {
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        self
    }
}

impl<F: Field> BitXor for Pair<F> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn bitxor(self, other: Self) -> Self {
        Pair(self.0 ^ other.0, self.1 ^ other.1)
    }
}

impl<F: Subfield> Field for Pair<F> {
    #[cfg_attr(optimised, inline(always))]
    fn times(self, Pair(c, d): Self) -> Self {
        let Pair(a, b) = self;
        let shared = (a ^ b).times(c ^ d).times(F::NORM);
        Pair(a.times(c) ^ shared, b.times(d) ^ shared)
    }

    /// The conjugate, divided by the element's norm, which lies in the field below.
    #[cfg_attr(optimised, inline(always))]
    fn inverse(self) -> Self {
        let Pair(a, b) = self;
        let norm = a.times(b) ^ (a ^ b).times(a ^ b).times(F::NORM);
        let factor = norm.inverse();
        Pair(b.times(factor), a.times(factor))
    }
}

/// A linear map on bytes. Its byte i is the image of bit i.
type Matrix = u64;

/// Each bit of the tower's basis stands for a product of one root from each extension.
const FROM_TOWER: Matrix = {
    let mut images = [1; 8];
    let mut bit = 0;
    while bit < images.len() {
        let mut level = 0;
        while level < ROOTS.len() {
            images[bit] = product(images[bit], ROOTS[level] ^ (bit >> level & 1) as u8);
            level += 1;
        }
        bit += 1;
    }
    Matrix::from_le_bytes(images)
};

/// That, and then the linear part of the affine map (equation 5.3).
const FROM_TOWER_AND_AFFINE: Matrix = {
    let mut images = FROM_TOWER.to_le_bytes();
    let mut bit = 0;
    while bit < images.len() {
        let b = images[bit];
        images[bit] = b ^ b.rotate_left(1) ^ b.rotate_left(2) ^ b.rotate_left(3) ^ b.rotate_left(4);
        bit += 1;
    }
    Matrix::from_le_bytes(images)
};

/// Adds the affine map's c to each byte.
#[cfg_attr(optimised, inline(always))]
fn add_constant(state: Planes) -> Planes {
    const C: u8 = 0x63;
    each(|bit| if C >> bit & 1 == 1 { !state[bit] } else { state[bit] })
}

/// The map on each byte.
#[cfg_attr(optimised, inline(always))]
fn transform<const MATRIX: Matrix>(state: Planes) -> Planes {
    each(
        #[inline(always)]
        |to| {
            let [a, b, c, d, e, f, g, h] =
                each(|from| if MATRIX >> (8 * from + to) & 1 == 1 { state[from] } else { 0 });
            a ^ b ^ c ^ d ^ e ^ f ^ g ^ h
        },
    )
}

/// The inverse map, by trying every byte.
const fn inverse(matrix: Matrix) -> Matrix {
    let mut images = [0; 8];
    let mut byte = u8::MAX;
    while byte > 0 {
        let mut image: u8 = 0;
        let mut bit = 0;
        while bit < images.len() {
            image ^= matrix.to_le_bytes()[bit] * (byte >> bit & 1);
            bit += 1;
        }
        if image.is_power_of_two() {
            images[image.ilog2() as usize] = byte;
        }
        byte -= 1;
    }
    Matrix::from_le_bytes(images)
}

/// The product of two public bytes in AES's field (section 4.2).
pub const fn product(mut a: u8, mut b: u8) -> u8 {
    /// x^8, modulo the field's polynomial.
    const OVERFLOW: u8 = crate::fips197::BYTE_FIELD as u8;
    let mut sum = 0;
    while b > 0 {
        sum ^= a * (b & 1);
        a = (a << 1) ^ (OVERFLOW * (a >> 7));
        b >>= 1;
    }
    sum
}
