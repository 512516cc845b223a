//! Many steps at once (OPP paper, section 3.5): since p(φ) = 0, φ^i = r(φ) for r = x^i mod p.
//!
//! Finding r involves only public values. The mask enters when r(φ) is applied, where r alone decides every branch
//! and address.

use super::{Feedback, Lfsr, Word};
use crate::{
    modulus128::{self, Modulus128},
    polynomial::{LIMB_BITS, exponents},
};

/// The room for the word sequence, in states. More would mean fewer, longer batches, but a deeper stack.
const BUFFER_STATES: usize = 5;

impl<W: Word, const N: usize, F: Feedback> Lfsr<W, N, F> {
    /// The steps in one batch: as many as the buffer holds, cut to a power of two so that batches tile a limb.
    const BATCH: usize = {
        let room = (BUFFER_STATES - 1) * N;
        if room < LIMB_BITS { 1 << room.ilog2() } else { LIMB_BITS }
    };

    /// p(x), prepared for squaring by table if it has the degree for that.
    const MODULUS_128: &Option<Modulus128> = &if Self::BITS == modulus128::DEGREE {
        let low = Self::POLYNOMIAL.limbs()[0] as u128;
        let high = Self::POLYNOMIAL.limbs()[1] as u128;
        Some(Modulus128::new((high << LIMB_BITS) | low))
    } else {
        None
    };

    /// The mask `steps` on, in time logarithmic in `steps`, which is public.
    ///
    /// This does not compile for a feedback whose minimal polynomial falls short of the state's size.
    #[must_use]
    pub fn jump(self, steps: u64) -> Self {
        const { assert!(Self::POLYNOMIAL.degree() == Self::BITS, "this feedback is reducible") };
        if let Some(modulus) = Self::MODULUS_128 {
            let remainder = modulus.x_to_the(steps);
            self.apply(&[remainder as u64, (remainder >> LIMB_BITS) as u64])
        } else {
            let remainder = Self::MODULUS.x_to_the(steps);
            self.apply(&remainder.limbs()[..Self::BITS.div_ceil(LIMB_BITS)])
        }
    }

    /// r(φ) applied to this mask, for the polynomial r with these limbs: the sum of φ^e over r's terms x^e.
    ///
    /// Successive masks overlap in all but one word, so this extends the word sequence by a batch of steps and adds
    /// up the windows that r picks from it. Visiting only those spares an unpredictable branch for each coefficient.
    fn apply(self, limbs: &[u64]) -> Self {
        let Some(top_limb) = limbs.iter().rposition(|&limb| limb != 0) else {
            return Self::default();
        };
        let degree = LIMB_BITS * top_limb + limbs[top_limb].ilog2() as usize;
        let batch_mask = u64::MAX >> (LIMB_BITS - Self::BATCH);

        let mut buffer = [self.0; BUFFER_STATES];
        let sequence = &mut buffer.as_flattened_mut()[..N + Self::BATCH];
        let mut sum = Self::default();
        for first in (0..degree + 1).step_by(Self::BATCH) {
            Self::extend(sequence);
            let coefficients = (limbs[first / LIMB_BITS] >> (first % LIMB_BITS)) & batch_mask;
            for offset in exponents(coefficients) {
                sum.add(&sequence[offset..offset + N]);
            }
            // The last window starts the next batch.
            sequence.copy_within(Self::BATCH.., 0);
        }
        sum
    }
}
