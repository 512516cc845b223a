//! Evaluation on the public inputs N ‖ be32(gray(i)).
//!
//! Gray codes come in groups of 32 that share their upper 27 bits, and run through the lower five forwards or backwards. So
//! each group of outputs is one base times a fixed table, and the next base is one factor away.

use super::{
    element::{Element, round},
    key::Key,
    modular::Factor,
};
use crate::{
    backend::{Lane, Simd, TableLine, Vector, WIDEST},
    expansion::Source,
};
use masking::gray;

const GROUP: usize = 32;
const GROUP_BITS: u32 = GROUP.ilog2();

#[derive(Clone, Copy)]
pub struct CounterKey {
    /// For each of the low five bits' Gray codes in turn, a lane each: the values of the product that it selects.
    values: [[TableLine; 16]; GROUP / WIDEST],
    /// The same products modulo 2.
    binary: [Lane; GROUP],
    /// Modulo 2, the inverse of the factor that each upper bit selects.
    inverses: [Lane; 32 - GROUP_BITS as usize],
    pub key: Key,
}

/// The product that a nonce selects.
#[derive(Clone)]
pub struct Prefix(pub(super) Element<Lane>);

impl CounterKey {
    pub const BLANK: Self = Self {
        values: [[TableLine::ZERO; 16]; _],
        binary: [[0; 16]; _],
        inverses: [[0; 16]; _],
        key: Key::BLANK,
    };

    /// Reads the key where it stands.
    pub fn fill(&mut self, source: &mut Source<'_>) {
        self.key.fill(source);
        with_simd!(self.key.backend, |simd| self.tabulate(simd));
    }

    #[inline(always)]
    fn tabulate<S: Simd>(&mut self, simd: S) {
        for index in 0..GROUP {
            let product = self.times_factors(simd, Element::ONE.splat(simd), gray(index as u64));
            for (line, value) in self.values[index / WIDEST].iter_mut().zip(&product.values(simd)) {
                line.0[index % WIDEST] = value.to_line().0[0];
            }
            self.binary[index] = product.binary.to_line().0[0];
        }
        for (bit, inverse) in (GROUP_BITS..).zip(&mut self.inverses) {
            // Every unit's 128th power is 1.
            let unit = simd.splat(&self.key.factor(bit).binary);
            let mut power = unit;
            for _ in 0..6 {
                power = power.cyclic_product(power).cyclic_product(unit);
            }
            *inverse = power.to_line().0[0];
        }
    }

    /// Multiplies in the factors that the public `bits` select.
    #[inline(always)]
    fn times_factors<S: Simd>(
        &self,
        simd: S,
        mut product: Element<S::Vector>,
        mut bits: u64,
    ) -> Element<S::Vector> {
        while bits != 0 {
            product = product.times(&self.key.factor(bits.trailing_zeros()).splat(simd));
            bits &= bits - 1;
        }
        product
    }

    #[inline(always)]
    pub(super) fn evaluate_groups<S: Simd>(
        &self,
        simd: S,
        prefix: &Prefix,
        first: u64,
        mut outputs: &mut [Lane],
    ) {
        let mut group = first >> GROUP_BITS;
        let mut skipped = first as usize % GROUP;
        let mut base = self.times_factors(simd, prefix.0.splat(simd), gray(group) << GROUP_BITS);
        loop {
            let wanted;
            (wanted, outputs) = outputs.split_at_mut(outputs.len().min(GROUP - skipped));
            self.evaluate_group(simd, &base, group, skipped, wanted);
            if outputs.is_empty() {
                return;
            }
            group += 1;
            skipped = 0;
            // One bit of the Gray code flips. If it clears, its factor leaves the product again.
            let bit = group.trailing_zeros();
            let mut factor = self.key.factor(GROUP_BITS + bit).splat(simd);
            if gray(group) >> bit & 1 == 0 {
                factor.binary = simd.splat(&self.inverses[bit as usize]);
                // -x = (x ^ 0xff) + 1, in each byte.
                cpu::unroll!(8, |index| {
                    factor.logs[index] = (factor.logs[index] ^ simd.words(-1)).add_bytes(simd.words(0x0101));
                });
            }
            base = base.times(&factor);
        }
    }

    /// A group's outputs from number `skipped` on.
    #[inline(always)]
    fn evaluate_group<S: Simd>(
        &self,
        simd: S,
        base: &Element<S::Vector>,
        group: u64,
        skipped: usize,
        outputs: &mut [Lane],
    ) {
        let width = S::Vector::LANES;
        // The low bits of an odd group run backwards.
        let flip = if group % 2 == 1 { GROUP - 1 } else { 0 };
        let base_values = base.values(simd);
        let mut factors = cpu::repeat::<_, 16>(Factor::new(simd, base.binary));
        cpu::unroll!(16, |index| {
            factors[index] = Factor::new(simd, base_values[index]);
        });
        for vector in skipped / width..(skipped + outputs.len()).div_ceil(width) {
            let entry = ((vector * width) ^ flip) % GROUP / width * width;
            let mut values = cpu::repeat::<_, 16>(base.binary);
            cpu::unroll!(16, |index| {
                let entries = simd.load(&self.values[entry / WIDEST][index].0, entry % WIDEST);
                values[index] = factors[index].times(simd, entries);
            });
            let blocks = round(simd, values, base.binary.cyclic_product(simd.load(&self.binary, entry)));
            cpu::unroll!(WIDEST, |lane| {
                let place = ((entry + lane) ^ flip).wrapping_sub(skipped);
                if lane < width && place < outputs.len() {
                    outputs[place] = blocks[lane];
                }
            });
        }
    }
}
