//! Public polynomials over GF(2), for LFSR jumps. Nothing here is constant-time.

/// The largest degree of a modulus.
pub const MAX_DEGREE: usize = 2048;

/// Room for a square, and for a limb that straddles its end.
const LIMBS: usize = 2 * MAX_DEGREE / 64 + 2;

/// Bit i of limb j is the coefficient of x^(64j + i).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Polynomial([u64; LIMBS]);

impl Polynomial {
    pub const ZERO: Self = Self([0; LIMBS]);

    pub const fn from_bits(bits: u64) -> Self {
        let mut polynomial = Self::ZERO;
        polynomial.0[0] = bits;
        polynomial
    }

    /// Zero counts as degree 0.
    pub const fn degree(&self) -> usize {
        let mut limb = LIMBS - 1;
        while limb > 0 && self.0[limb] == 0 {
            limb -= 1;
        }
        64 * limb + (self.0[limb] | 1).ilog2() as usize
    }

    pub const fn has_term(&self, exponent: usize) -> bool {
        self.0[exponent / 64] >> (exponent % 64) & 1 == 1
    }

    /// The exponents of the terms, in rising order.
    pub fn terms(&self) -> impl Iterator<Item = usize> {
        self.0[..=self.degree() / 64].iter().enumerate().flat_map(|(limb, &bits)| {
            core::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)))
                .take_while(|&bits| bits != 0)
                .map(move |bits| 64 * limb + bits.trailing_zeros() as usize)
        })
    }

    /// The 64 coefficients from x^`place` up.
    const fn bits_at(&self, place: usize) -> u64 {
        (((self.0[place / 64 + 1] as u128) << 64 | self.0[place / 64] as u128) >> (place % 64)) as u64
    }

    const fn add_bits(&mut self, bits: u64, place: usize) {
        let shifted = (bits as u128) << (place % 64);
        self.0[place / 64] ^= shifted as u64;
        self.0[place / 64 + 1] ^= (shifted >> 64) as u64;
    }

    /// Adds x^`place`·`other`, whose degree is at most `degree`.
    pub const fn add_shifted(&mut self, other: &Self, degree: usize, place: usize) {
        let mut limb = 0;
        while limb <= degree / 64 {
            self.add_bits(other.0[limb], 64 * limb + place);
            limb += 1;
        }
    }

    /// The minimal polynomial of a sequence, by Berlekamp and Massey's algorithm.
    pub const fn minimal(sequence: &[bool]) -> Self {
        let (mut connection, mut length) = (Self::from_bits(1), 0);
        let (mut previous, mut previous_length, mut gap) = (connection, 0, 1);
        // The bits seen so far, newest first, start at `place`.
        let (mut reversed, mut seen) = (Self::ZERO, 0);
        while seen < sequence.len() {
            let place = sequence.len() - 1 - seen;
            reversed.add_bits(sequence[seen] as u64, place);
            let (mut discrepancy, mut limb) = (0, 0);
            while limb <= length / 64 {
                discrepancy ^= connection.0[limb] & reversed.bits_at(place + 64 * limb);
                limb += 1;
            }
            if discrepancy.count_ones() % 2 == 1 {
                let before = connection;
                connection.add_shifted(&previous, previous_length, gap);
                if 2 * length <= seen {
                    (previous, previous_length, gap) = (before, length, 0);
                    length = seen + 1 - length;
                }
            }
            gap += 1;
            seen += 1;
        }
        let (mut reciprocal, mut exponent) = (Self::ZERO, 0);
        while exponent <= length {
            reciprocal.add_bits(connection.has_term(exponent) as u64, length - exponent);
            exponent += 1;
        }
        reciprocal
    }

    /// `value` modulo `self`. The moduli here are sparse, so it goes term by term and many bits at a time.
    pub fn reduce(&self, mut value: Self) -> Self {
        let degree = self.degree();
        let mut exponents = [0; MAX_DEGREE + 1];
        let count = exponents.iter_mut().zip(self.terms()).map(|(slot, term)| *slot = term as u16).count();
        let exponents = &exponents[..count];
        // No more bits at a time than the gap below the leading term, so that each pass clears them.
        let stride = exponents.iter().nth_back(1).map_or(64, |&next| 64.min(degree - usize::from(next)));
        for shift in (0..(value.degree() + 1).saturating_sub(degree)).step_by(stride).rev() {
            let bits = value.bits_at(degree + shift);
            for &exponent in exponents {
                value.add_bits(bits, usize::from(exponent) + shift);
            }
        }
        value
    }

    /// `value`^2·x^`shift` modulo `self`, for a `shift` of 0 or 1.
    fn square(&self, value: &Self, shift: u64) -> Self {
        let mut square = Self::ZERO;
        for (pair, &limb) in square.0.chunks_exact_mut(2).zip(&value.0[..=value.degree() / 64]) {
            pair[0] = spread(limb as u32) << shift;
            pair[1] = spread((limb >> 32) as u32) << shift;
        }
        self.reduce(square)
    }

    /// x^`exponent` modulo `self`. The exponent's limbs are little-endian.
    pub fn x_to_the(&self, exponent: &[u64]) -> Self {
        let bits = (0..64 * exponent.len()).rev().map(|bit| exponent[bit / 64] >> (bit % 64) & 1);
        bits.skip_while(|&bit| bit == 0).fold(Self::from_bits(1), |power, bit| self.square(&power, bit))
    }

    /// Rabin's test: x^(2^d) - x shares no factor with `self` for a proper divisor d of the degree, and is a
    /// multiple of it for the degree itself.
    #[cfg(any(test, feature = "hazmat"))]
    pub fn is_irreducible(&self) -> bool {
        let (degree, x) = (self.degree(), Self::from_bits(2));
        let mut power = x;
        for d in 1..degree {
            power = self.square(&power, 0);
            let mut difference = power;
            difference.add_bits(2, 0);
            if degree % d == 0 && !self.is_coprime_to(difference) {
                return false;
            }
        }
        self.square(&power, 0) == x
    }

    #[cfg(any(test, feature = "hazmat"))]
    fn is_coprime_to(mut self, mut other: Self) -> bool {
        while other != Self::ZERO {
            (self, other) = (other, other.reduce(self));
        }
        self == Self::from_bits(1)
    }
}

/// Moves bit i to bit 2i.
fn spread(half: u32) -> u64 {
    [16, 8, 4, 2, 1]
        .iter()
        .fold(half.into(), |bits: u64, by| (bits | bits << by) & (u64::MAX / ((1 << by) + 1)))
}
