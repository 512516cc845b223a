//! Berlekamp and Massey's algorithm, as section 3.4 of the OPP paper uses it to find an LFSR's polynomial.

use super::{LIMB_BITS, Polynomial};

impl Polynomial {
    /// The minimal polynomial of a sequence. It takes twice as many bits as the polynomial's degree.
    pub const fn minimal(sequence: &[bool]) -> Self {
        // The shortest recurrence that gives the bits so far. Its term x^i stands for the bit i places back.
        let mut connection = Self::ONE;
        let mut length = 0;

        // The recurrence from before the length last grew, and the number of bits seen since.
        let mut previous = Self::ONE;
        let mut previous_length = 0;
        let mut gap = 1;

        // The bits so far, newest lowest, so that they line up with the recurrence's terms a limb at a time.
        let mut history = Self::ZERO;

        let mut seen = 0;
        while seen < sequence.len() {
            let newest = sequence.len() - 1 - seen;
            history.add_bits(sequence[seen] as u64, newest);

            let mut products = 0;
            let mut limb = 0;
            while limb <= length / LIMB_BITS {
                products ^= connection.0[limb] & history.bits_at(newest + LIMB_BITS * limb);
                limb += 1;
            }

            // The previous recurrence failed `gap` bits ago. Moved up to fail here, it cancels this failure.
            let mispredicted = products.count_ones() % 2 == 1;
            if mispredicted {
                let failed = connection;
                connection.add_shifted(&previous, previous_length, gap);
                if 2 * length <= seen {
                    previous = failed;
                    previous_length = length;
                    gap = 0;
                    length = seen + 1 - length;
                }
            }
            gap += 1;
            seen += 1;
        }

        // A recurrence counts places backwards, where the powers of a step count them forwards.
        connection.reversed(length)
    }

    /// The coefficients of 1 to x^`degree` in the opposite order.
    const fn reversed(&self, degree: usize) -> Self {
        let mut reversed = Self::ZERO;
        let mut exponent = 0;
        while exponent <= degree {
            if self.has_term(exponent) {
                reversed.add_bits(1, degree - exponent);
            }
            exponent += 1;
        }
        reversed
    }
}
