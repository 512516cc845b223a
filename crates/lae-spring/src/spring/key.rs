//! The key, and evaluation on secret inputs: every entry of the key is read each time, under a mask.

use super::element::{ELEMENT_LEN, Element, round};
use crate::{
    backend::{self, Choice, Lane, Lanes, Row, Vector, WIDEST},
    expansion::Source,
};
use lanes::cpu::Backend;
use mode::Secret;

/// The bytes of an expanded key.
pub const KEY_LEN: usize = 129 * ELEMENT_LEN;

/// Sixteen of the s_j, as four quarters of four lanes.
#[derive(Clone)]
struct Sixteen {
    /// For each quarter, the logarithms.
    logs: [[Row; 8]; 4],
    /// Modulo 2, the product of each subset of a lane's four, so that they cost one multiplication.
    subsets: [Row; 16],
}

/// For even and odd quarters and each lane, the bit of an input's byte that selects it.
const BITS: [Row; 2] = [
    Row([[0x80; 16], [0x40; 16], [0x20; 16], [0x10; 16]]),
    Row([[0x08; 16], [0x04; 16], [0x02; 16], [0x01; 16]]),
];

#[derive(Clone)]
pub struct Key {
    factors: [Sixteen; 8],
    a: Element<Lane>,
    pub backend: Backend,
}

impl Key {
    pub const BLANK: Self = Self {
        factors: [const { Sixteen { logs: [[Row::ZERO; 8]; 4], subsets: [Row::ZERO; 16] } }; 8],
        a: Element::ZEROED,
        backend: Backend::Portable,
    };

    /// Reads the key where it stands.
    pub fn fill(&mut self, source: &mut Source<'_>) {
        let mut bytes = Secret::new([0; ELEMENT_LEN]);
        let mut next = |is_a| {
            source.read(&mut *bytes);
            Secret::new(Element::parse(&bytes, is_a))
        };
        (self.a, self.backend) = (*next(true), backend::best());
        for sixteen in &mut self.factors {
            for index in 0..16 {
                let (element, quarter, lane) = (next(false), index / 4, index % 4);
                for (row, logs) in sixteen.logs[quarter].iter_mut().zip(&element.logs) {
                    row.0[lane] = *logs;
                }
                sixteen.subsets[1 << quarter].0[lane] = element.binary;
            }
            dispatch!(self.backend, |lanes| sixteen.multiply_subsets(lanes));
        }
    }

    /// The s_j that bit `bit` of an input selects.
    #[inline(always)]
    pub(super) fn factor(&self, bit: u32) -> Element<Lane> {
        let index = 127 - bit as usize % 128;
        let (sixteen, quarter, lane) = (&self.factors[index / 16], index / 4 % 4, index % 4);
        let mut element = Element { binary: sixteen.subsets[1 << quarter].0[lane], ..Element::ZEROED };
        for (logs, row) in element.logs.iter_mut().zip(&sixteen.logs[quarter]) {
            *logs = row.0[lane];
        }
        element
    }

    /// a times the s_j that `input` selects, in every lane.
    #[inline(always)]
    pub(super) fn product<L: Lanes>(&self, lanes: L, input: u128) -> Element<L::Vector> {
        let mut product = Element::ONE.splat(lanes);
        product.set_lane(lanes, 0, &self.a.splat(lanes));
        for (sixteen, bytes) in self.factors.iter().zip(input.to_be_bytes().as_chunks().0) {
            for part in 0..WIDEST / L::Vector::LANES {
                sixteen.multiply(lanes, part * L::Vector::LANES, *bytes, &mut product);
            }
        }
        product.product_of_lanes()
    }

    /// Replaces each input with its output. They share the transform, a lane each.
    pub fn evaluate_each(&self, blocks: &mut [u128]) {
        dispatch!(self.backend, |lanes| self.evaluate_on(lanes, blocks));
    }

    pub fn evaluate(&self, input: u128) -> u128 {
        dispatch!(self.backend, |lanes| self.evaluate_one(lanes, input))
    }

    #[inline(always)]
    fn evaluate_one<L: Lanes>(&self, lanes: L, input: u128) -> u128 {
        let narrow = L::Narrow::from(lanes);
        let product = self.product(lanes, input).store().splat(narrow);
        u128::from_le_bytes(round(narrow, product.values(narrow), product.binary)[0])
    }

    #[inline(always)]
    fn evaluate_on<L: Lanes>(&self, lanes: L, blocks: &mut [u128]) {
        for batch in blocks.chunks_mut(L::Vector::LANES) {
            let mut products = Element::ZEROED.splat(lanes);
            for (lane, &input) in batch.iter().enumerate() {
                products.set_lane(lanes, lane, &self.product(lanes, input));
            }
            let outputs = round(lanes, products.values(lanes), products.binary);
            for lane in 0..L::Vector::LANES {
                if let Some(block) = batch.get_mut(lane) {
                    *block = u128::from_le_bytes(outputs[lane]);
                }
            }
        }
    }
}

impl Sixteen {
    /// Completes `subsets` from its single elements.
    #[inline(always)]
    fn multiply_subsets<L: Lanes>(&mut self, lanes: L) {
        self.subsets[0] = Row([Element::ONE.binary; WIDEST]);
        for subset in 1..16usize {
            let (rest, lowest) =
                (self.subsets[subset & (subset - 1)], self.subsets[1 << subset.trailing_zeros()]);
            for first in (0..WIDEST).step_by(L::Vector::LANES) {
                let product =
                    lanes.load(&rest.0[first..]).cyclic_product(lanes.load(&lowest.0[first..])).to_row();
                self.subsets[subset].0[first..][..L::Vector::LANES]
                    .copy_from_slice(&product.0[..L::Vector::LANES]);
            }
        }
    }

    /// Multiplies in the elements that `bytes` select, for a vector of lanes from `first` on.
    #[inline(always)]
    fn multiply<L: Lanes>(&self, lanes: L, first: usize, bytes: [u8; 2], product: &mut Element<L::Vector>) {
        let mut candidates = [product.binary; 16];
        for (candidate, row) in candidates.iter_mut().zip(&self.subsets) {
            *candidate = lanes.load(&row.0[first..]);
        }
        lanes::unrolled!(quarter in 0..4 {
            let byte = lanes.words(i16::from_le_bytes([bytes[quarter / 2]; 2]));
            let choice = byte.has_bit(lanes.load(&BITS[quarter % 2].0[first..]));
            for (sum, row) in product.logs.iter_mut().zip(&self.logs[quarter]) {
                *sum = choice.add_bytes_to(*sum, lanes.load(&row.0[first..]));
            }
            for pair in 0..8 >> quarter {
                candidates[pair] = choice.select(candidates[2 * pair], candidates[2 * pair + 1]);
            }
        });
        product.binary = product.binary.cyclic_product(candidates[0]);
    }
}
