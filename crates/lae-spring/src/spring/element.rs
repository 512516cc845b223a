//! A unit of the ring, in the form in which products are cheap.

use super::{
    modular::exponentiate,
    transform::{Values, parities, reverse},
};
use crate::backend::{Choice, Lane, Lanes, Vector, WIDEST};

/// The bytes that one takes in a key.
pub const ELEMENT_LEN: usize = 144;

/// One in memory (`V` = [`Lane`]), or one in each lane of a vector.
#[derive(Clone, Copy)]
pub struct Element<V> {
    /// Modulo 257: the logarithms of its values, in the order that the transform takes them.
    pub logs: [V; 8],
    /// Modulo 2. The coefficients run backwards, which changes no product. A key's `a` is also turned by one place,
    /// so that a product with it is the big-endian integer of its coefficients.
    pub binary: V,
}

impl Element<Lane> {
    pub const ZEROED: Self = Self { logs: [[0; 16]; 8], binary: [0; 16] };
    pub const ONE: Self = Self { binary: 1u128.to_le_bytes(), ..Self::ZEROED };

    pub fn parse(bytes: &[u8; ELEMENT_LEN], is_a: bool) -> Self {
        let mut element = Self::ZEROED;
        for place in 0..128 {
            element.logs[place % 16 / 2][place / 16 * 2 + place % 2] = bytes[reverse(place)];
        }
        let given = u128::from_be_bytes(bytes.as_chunks().0[8]) & !1;
        // Folding, since a count of ones may use a table.
        let parity = (0..7).fold(given, |sum, step| sum ^ sum >> (1 << step));
        element.binary = (given | !parity & 1).rotate_left((!is_a).into()).to_le_bytes();
        element
    }

    #[inline(always)]
    pub fn splat<L: Lanes>(&self, lanes: L) -> Element<L::Vector> {
        let mut logs = [lanes.words(0); 8];
        for (vector, lane) in logs.iter_mut().zip(&self.logs) {
            *vector = lanes.splat(lane);
        }
        Element { logs, binary: lanes.splat(&self.binary) }
    }
}

impl<V: Vector> Element<V> {
    /// The first lane's.
    #[inline(always)]
    pub fn store(&self) -> Element<Lane> {
        let mut stored = Element { binary: self.binary.to_row().0[0], ..Element::ZEROED };
        for (lane, vector) in stored.logs.iter_mut().zip(&self.logs) {
            *lane = vector.to_row().0[0];
        }
        stored
    }

    #[inline(always)]
    pub fn times(mut self, other: &Self) -> Self {
        for (ours, theirs) in self.logs.iter_mut().zip(&other.logs) {
            *ours = ours.add_bytes(*theirs);
        }
        self.binary = self.binary.cyclic_product(other.binary);
        self
    }

    /// The product of all the lanes, in each of them.
    #[inline(always)]
    pub fn product_of_lanes(mut self) -> Self {
        for level in 0..V::LANES.ilog2() {
            let mut swapped = self;
            for vector in &mut swapped.logs {
                *vector = vector.swap_lanes(1 << level);
            }
            swapped.binary = swapped.binary.swap_lanes(1 << level);
            self = self.times(&swapped);
        }
        self
    }

    /// Takes lane `index` from `other`.
    #[inline(always)]
    pub fn set_lane<L: Lanes<Vector = V>>(&mut self, lanes: L, index: usize, other: &Self) {
        const TRACK: [Lane; 2 * WIDEST - 1] =
            [[0; 16], [0; 16], [0; 16], [0xff; 16], [0; 16], [0; 16], [0; 16]];
        let chosen = lanes.load(&TRACK[WIDEST - 1 - index % V::LANES..]);
        for (ours, theirs) in self.logs.iter_mut().zip(&other.logs) {
            *ours = chosen.select(*ours, *theirs);
        }
        self.binary = chosen.select(self.binary, other.binary);
    }

    /// Its values modulo 257.
    #[inline(always)]
    pub fn values<L: Lanes<Vector = V>>(&self, lanes: L) -> Values<V> {
        let mut values = [self.binary; 16];
        for (pair, logs) in values.as_chunks_mut().0.iter_mut().zip(&self.logs) {
            *pair = exponentiate(lanes, *logs);
        }
        values
    }
}

/// SPRING's output for each lane's element, given modulo 257 and modulo 2.
#[inline(always)]
pub fn round<L: Lanes>(lanes: L, values: Values<L::Vector>, binary: L::Vector) -> [Lane; WIDEST] {
    ((parities(lanes, values) ^ binary) & lanes.splat(&(!1u128).to_le_bytes())).to_row().0
}
