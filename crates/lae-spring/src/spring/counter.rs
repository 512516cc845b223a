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
    backend::{Lane, Lanes, Row, Vector, WIDEST},
    expansion::Source,
};
use masking::gray;

const GROUP: usize = 32;
const GROUP_BITS: u32 = GROUP.ilog2();

#[derive(Clone)]
pub struct CounterKey {
    /// For each of the low five bits' Gray codes in turn, a lane each: the values of the product that it selects.
    values: [[Row; 16]; GROUP / WIDEST],
    /// The same products modulo 2.
    binary: [Lane; GROUP],
    /// Modulo 2, the inverse of the factor that each upper bit selects.
    inverses: [Lane; 32 - GROUP_BITS as usize],
    pub key: Key,
}

/// The product that a nonce selects.
#[derive(Clone)]
pub struct Prefix(Element<Lane>);

impl CounterKey {
    pub const BLANK: Self =
        Self { values: [[Row::ZERO; 16]; _], binary: [[0; 16]; _], inverses: [[0; 16]; _], key: Key::BLANK };

    /// Reads the key where it stands.
    pub fn fill(&mut self, source: &mut Source<'_>) {
        self.key.fill(source);
        dispatch!(self.key.backend, |lanes| self.tabulate(lanes));
    }

    #[inline(always)]
    fn tabulate<L: Lanes>(&mut self, lanes: L) {
        for index in 0..GROUP {
            let product = self.times_factors(lanes, Element::ONE.splat(lanes), gray(index as u64));
            for (row, value) in self.values[index / WIDEST].iter_mut().zip(&product.values(lanes)) {
                row.0[index % WIDEST] = value.to_row().0[0];
            }
            self.binary[index] = product.binary.to_row().0[0];
        }
        for (bit, inverse) in (GROUP_BITS..).zip(&mut self.inverses) {
            // Every unit's 128th power is 1.
            let unit = lanes.splat(&self.key.factor(bit).binary);
            let mut power = unit;
            for _ in 0..6 {
                power = power.cyclic_product(power).cyclic_product(unit);
            }
            *inverse = power.to_row().0[0];
        }
    }

    /// Multiplies in the factors that the public `bits` select.
    #[inline(always)]
    fn times_factors<L: Lanes>(
        &self,
        lanes: L,
        mut product: Element<L::Vector>,
        mut bits: u64,
    ) -> Element<L::Vector> {
        while bits != 0 {
            product = product.times(&self.key.factor(bits.trailing_zeros()).splat(lanes));
            bits &= bits - 1;
        }
        product
    }

    /// `nonce` has the nonce at its top, and zeros in its low 32 bits.
    pub fn prefix(&self, nonce: u128) -> Prefix {
        Prefix(dispatch!(self.key.backend, |lanes| self.key.product(lanes, nonce).store()))
    }

    /// The outputs, as little-endian integers, for i = `first` on, all under 2^32.
    pub fn evaluate(&self, prefix: &Prefix, first: u64, outputs: &mut [Lane]) {
        dispatch!(self.key.backend, |lanes| self.evaluate_on(lanes, prefix, first, outputs));
    }

    #[inline(always)]
    fn evaluate_on<L: Lanes>(&self, lanes: L, prefix: &Prefix, first: u64, mut outputs: &mut [Lane]) {
        let (mut group, mut skipped) = (first >> GROUP_BITS, first as usize % GROUP);
        let mut base = self.times_factors(lanes, prefix.0.splat(lanes), gray(group) << GROUP_BITS);
        loop {
            let wanted;
            (wanted, outputs) = outputs.split_at_mut(outputs.len().min(GROUP - skipped));
            self.evaluate_group(lanes, &base, group % 2 == 1, skipped, wanted);
            if outputs.is_empty() {
                return;
            }
            (group, skipped) = (group + 1, 0);
            let bit = group.trailing_zeros();
            let mut factor = self.key.factor(GROUP_BITS + bit);
            if gray(group) >> bit & 1 == 0 {
                factor.binary = self.inverses[bit as usize];
                for log in factor.logs.as_flattened_mut() {
                    *log = log.wrapping_neg();
                }
            }
            base = base.times(&factor.splat(lanes));
        }
    }

    /// A group's outputs from number `skipped` on.
    #[inline(always)]
    fn evaluate_group<L: Lanes>(
        &self,
        lanes: L,
        base: &Element<L::Vector>,
        backwards: bool,
        skipped: usize,
        outputs: &mut [Lane],
    ) {
        let (width, flip) = (L::Vector::LANES, if backwards { GROUP - 1 } else { 0 });
        let mut factors = [Factor::new(lanes, base.binary); 16];
        for (factor, value) in factors.iter_mut().zip(&base.values(lanes)) {
            *factor = Factor::new(lanes, *value);
        }
        for vector in skipped / width..(skipped + outputs.len()).div_ceil(width) {
            let entry = ((vector * width) ^ flip) % GROUP / width * width;
            let mut values = [base.binary; 16];
            lanes::unrolled!(index in 0..16 {
                let entries = lanes.load(&self.values[entry / WIDEST][index].0[entry % WIDEST..]);
                values[index] = factors[index].times(lanes, entries);
            });
            let blocks = round(lanes, values, base.binary.cyclic_product(lanes.load(&self.binary[entry..])));
            for (lane, block) in blocks[..width].iter().enumerate() {
                if let Some(output) = outputs.get_mut(((entry + lane) ^ flip).wrapping_sub(skipped)) {
                    *output = *block;
                }
            }
        }
    }
}
