//! Public polynomials over GF(2), for the jumps of section 3.5 of the OPP paper. Nothing here is constant-time.

#[cfg(feature = "hazmat")]
mod irreducible;
mod minimal;

/// The largest degree of a modulus.
pub const MAX_DEGREE: usize = 2048;

/// The coefficients in one limb.
pub const LIMB_BITS: usize = u64::BITS as usize;

/// Room for a square, and for a limb that straddles its end.
const LIMBS: usize = 2 * MAX_DEGREE / LIMB_BITS + 2;

/// Bit i of limb j is the coefficient of x^(64j + i).
///
/// The `const` methods run while compiling, where there are no iterators, hence their `while` loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Polynomial([u64; LIMBS]);

impl Polynomial {
    pub const ZERO: Self = Self([0; LIMBS]);
    pub const ONE: Self = Self::from_bits(1);

    pub const fn from_bits(bits: u64) -> Self {
        let mut polynomial = Self::ZERO;
        polynomial.0[0] = bits;
        polynomial
    }

    #[inline]
    pub const fn limbs(&self) -> &[u64] {
        &self.0
    }

    /// Zero counts as degree 0.
    pub const fn degree(&self) -> usize {
        let mut limb = LIMBS - 1;
        while limb > 0 && self.0[limb] == 0 {
            limb -= 1;
        }
        LIMB_BITS * limb + (self.0[limb] | 1).ilog2() as usize
    }

    pub const fn has_term(&self, exponent: usize) -> bool {
        let limb = self.0[exponent / LIMB_BITS];
        (limb >> (exponent % LIMB_BITS)) & 1 == 1
    }

    /// The exponents of its terms, in rising order.
    #[cfg(feature = "hazmat")]
    pub fn terms(&self) -> impl Iterator<Item = usize> {
        self.0
            .iter()
            .enumerate()
            .flat_map(|(index, &limb)| exponents(limb).map(move |bit| LIMB_BITS * index + bit))
    }

    /// The 64 coefficients from x^`place` up.
    #[inline(always)]
    pub const fn bits_at(&self, place: usize) -> u64 {
        let low = self.0[place / LIMB_BITS] as u128;
        let high = self.0[place / LIMB_BITS + 1] as u128;
        let both = (high << LIMB_BITS) | low;
        (both >> (place % LIMB_BITS)) as u64
    }

    /// Adds x^`place`·`bits`.
    #[inline(always)]
    pub const fn add_bits(&mut self, bits: u64, place: usize) {
        self.add_bits_from_limb(0, bits, place);
    }

    /// Adds x^(64·`limb` + `place`)·`bits`. With the two apart, a constant `place` gives constant shifts.
    #[inline(always)]
    pub const fn add_bits_from_limb(&mut self, limb: usize, bits: u64, place: usize) {
        let shifted = (bits as u128) << (place % LIMB_BITS);
        let limb = limb + place / LIMB_BITS;
        self.0[limb] ^= shifted as u64;
        self.0[limb + 1] ^= (shifted >> LIMB_BITS) as u64;
    }

    /// Adds x^`place`·`other`, where `other` has at most the degree `degree`.
    pub const fn add_shifted(&mut self, other: &Self, degree: usize, place: usize) {
        let mut limb = 0;
        while limb <= degree / LIMB_BITS {
            self.add_bits_from_limb(limb, other.0[limb], place);
            limb += 1;
        }
    }

    /// Squares a polynomial of at most `limbs` limbs, and multiplies it by x if `times_x`.
    ///
    /// Going from the top down lets the square overwrite its root, which saves a second polynomial on the stack.
    #[inline(always)]
    pub fn square(&mut self, limbs: usize, times_x: bool) {
        for limb in (0..limbs).rev() {
            // A square has even exponents only, so the shift carries nothing out.
            let square = square_limb(self.0[limb]) << u32::from(times_x);
            self.0[2 * limb] = square as u64;
            self.0[2 * limb + 1] = (square >> LIMB_BITS) as u64;
        }
    }
}

/// The square of a polynomial of one limb. Cross terms cancel over GF(2), so bit i just moves to bit 2i.
#[inline(always)]
pub fn square_limb(limb: u64) -> u128 {
    /// The square of each byte.
    const SQUARES: &[u16; 256] = &{
        let mut squares = [0; 256];
        let mut byte = 1;
        while byte < squares.len() {
            squares[byte] = (squares[byte >> 1] << 2) | (byte as u16 & 1);
            byte += 1;
        }
        squares
    };

    let mut square = 0;
    for (place, byte) in limb.to_le_bytes().into_iter().enumerate() {
        square |= u128::from(SQUARES[usize::from(byte)]) << (u16::BITS as usize * place);
    }
    square
}

/// The exponents of a limb's terms, in rising order.
#[inline(always)]
pub fn exponents(mut limb: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        if limb == 0 {
            return None;
        }
        let lowest = limb.trailing_zeros() as usize;
        limb &= limb - 1;
        Some(lowest)
    })
}

/// Cuts an exponent for squaring and multiplying: its leading bits as a number under `degree`, then the other bits,
/// highest first. x to that number needs no reduction, so the squarings that would lead to it can be skipped.
#[inline(always)]
pub fn split_exponent(exponent: u64, degree: usize) -> (usize, impl Iterator<Item = bool>) {
    let length = u64::BITS - exponent.leading_zeros();
    let rest = length.saturating_sub(degree.ilog2());
    let head = (exponent >> rest) as usize;
    let bits = (0..rest).rev().map(move |bit| (exponent >> bit) & 1 == 1);
    (head, bits)
}
