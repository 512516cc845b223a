//! The key, and evaluation on secret inputs: every entry of the key is read each time, under a mask.

use super::element::{ELEMENT_LEN, Element, Kind, round};
use crate::{
    backend::{self, Choice, Lane, Simd, TableLine, Vector, WIDEST},
    expansion::Source,
};
use cpu::Backend;
use mode::Secret;

/// The bytes of an expanded key: a, and an s_j for each bit of an input.
pub const KEY_LEN: usize = (1 + 128) * ELEMENT_LEN;

/// Sixteen of the s_j, as four quarters of four lanes.
#[derive(Clone, Copy)]
struct Sixteen {
    /// For each quarter, the logarithms.
    logs: [[TableLine; 8]; 4],
    /// Modulo 2, the product of each subset of a lane's four, so that they cost one multiplication.
    subsets: [TableLine; 16],
}

/// For even and odd quarters and each lane, the bit of an input's byte that selects it.
const BITS: [TableLine; 2] = [
    TableLine([[0x80; 16], [0x40; 16], [0x20; 16], [0x10; 16]]),
    TableLine([[0x08; 16], [0x04; 16], [0x02; 16], [0x01; 16]]),
];

#[derive(Clone, Copy)]
pub struct Key {
    factors: [Sixteen; 8],
    a: Element<Lane>,
    pub backend: Backend,
}

impl Key {
    pub const BLANK: Self = Self {
        factors: [const { Sixteen { logs: [[TableLine::ZERO; 8]; 4], subsets: [TableLine::ZERO; 16] } }; 8],
        a: Element::ZEROED,
        backend: Backend::Portable,
    };

    /// Reads the key where it stands.
    pub fn fill(&mut self, source: &mut Source<'_>) {
        let mut bytes = Secret::new([0; ELEMENT_LEN]);
        let mut next = |kind| {
            source.read(&mut *bytes);
            Secret::new(Element::parse(&bytes, kind))
        };
        self.backend = backend::best();
        self.a = *next(Kind::A);
        for sixteen in &mut self.factors {
            for index in 0..16 {
                let element = next(Kind::S);
                let quarter = index / 4;
                let lane = index % 4;
                for (line, logs) in sixteen.logs[quarter].iter_mut().zip(&element.logs) {
                    line.0[lane] = *logs;
                }
                sixteen.subsets[1 << quarter].0[lane] = element.binary;
            }
            with_simd!(self.backend, |simd| sixteen.multiply_subsets(simd));
        }
    }

    /// The s_j that bit `bit` of an input selects.
    #[inline(always)]
    pub(super) fn factor(&self, bit: u32) -> Element<Lane> {
        let index = 127 - bit as usize % 128;
        let sixteen = &self.factors[index / 16];
        let quarter = index / 4 % 4;
        let lane = index % 4;
        let mut element = Element { binary: sixteen.subsets[1 << quarter].0[lane], ..Element::ZEROED };
        cpu::unroll!(8, |index| {
            element.logs[index] = sixteen.logs[quarter][index].0[lane];
        });
        element
    }

    /// a times the s_j that `input` selects, in every lane.
    #[inline(always)]
    pub(super) fn product<S: Simd>(&self, simd: S, input: u128) -> Element<S::Vector> {
        let mut product = Element::ONE.splat(simd);
        product.set_lane(simd, 0, &self.a.splat(simd));
        for (sixteen, bytes) in self.factors.iter().zip(input.to_be_bytes().as_chunks().0) {
            for part in 0..WIDEST / S::Vector::LANES {
                sixteen.multiply(simd, part * S::Vector::LANES, *bytes, &mut product);
            }
        }
        product.product_of_lanes()
    }

    #[inline(always)]
    pub(super) fn evaluate_one<S: Simd>(&self, simd: S, input: u128) -> u128 {
        let narrow = S::Narrow::from(simd);
        let product = self.product(simd, input).store().splat(narrow);
        u128::from_le_bytes(round(narrow, product.values(narrow), product.binary)[0])
    }

    #[inline(always)]
    pub(super) fn evaluate_in_lanes<S: Simd>(&self, simd: S, blocks: &mut [u128]) {
        for batch in blocks.chunks_mut(S::Vector::LANES) {
            let mut products = Element::ZEROED.splat(simd);
            for (lane, &input) in batch.iter().enumerate() {
                products.set_lane(simd, lane, &self.product(simd, input));
            }
            let outputs = round(simd, products.values(simd), products.binary);
            for lane in 0..S::Vector::LANES {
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
    fn multiply_subsets<S: Simd>(&mut self, simd: S) {
        self.subsets[0] = TableLine([Element::ONE.binary; WIDEST]);
        for subset in 1..16usize {
            // A subset is its lowest member and the rest, which is an earlier subset.
            let lowest = self.subsets[1 << subset.trailing_zeros()];
            let rest = self.subsets[subset & (subset - 1)];
            for first in (0..WIDEST).step_by(S::Vector::LANES) {
                let product = simd.load(&rest.0, first).cyclic_product(simd.load(&lowest.0, first)).to_line();
                self.subsets[subset].0[first..][..S::Vector::LANES]
                    .copy_from_slice(&product.0[..S::Vector::LANES]);
            }
        }
    }

    /// Multiplies in the elements that `bytes` select, for a vector of lanes from `first` on.
    #[inline(always)]
    fn multiply<S: Simd>(&self, simd: S, first: usize, bytes: [u8; 2], product: &mut Element<S::Vector>) {
        let mut candidates = cpu::repeat::<_, 16>(product.binary);
        cpu::unroll!(16, |index| {
            candidates[index] = simd.load(&self.subsets[index].0, first);
        });
        cpu::unroll!(4, |quarter| {
            let byte = simd.words(i16::from_le_bytes([bytes[quarter / 2]; 2]));
            let choice = byte.has_bit(simd.load(&BITS[quarter % 2].0, first));
            cpu::unroll!(8, |index| {
                let logs = simd.load(&self.logs[quarter][index].0, first);
                product.logs[index] = choice.add_bytes_to(product.logs[index], logs);
            });
            cpu::unroll!(8, |pair| {
                // Each bit halves the candidates, until the chosen subset is left.
                if pair < 8 >> quarter {
                    candidates[pair] = choice.select(candidates[2 * pair], candidates[2 * pair + 1]);
                }
            });
        });
        product.binary = product.binary.cyclic_product(candidates[0]);
    }
}
