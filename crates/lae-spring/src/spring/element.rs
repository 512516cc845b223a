//! A unit of the ring, in the form in which products are cheap.

use super::{
    modular::exponentiate,
    transform::{Values, parities, reverse},
};
use crate::backend::{Choice, Lane, Simd, Vector, WIDEST};

/// The bytes that one takes in a key.
pub const ELEMENT_LEN: usize = 144;

/// Which of a key's elements one is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// a, the factor of every product.
    A,
    /// An s_j, which a bit of the input selects.
    S,
}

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

    pub fn parse(bytes: &[u8; ELEMENT_LEN], kind: Kind) -> Self {
        let mut element = Self::ZEROED;
        for place in 0..128 {
            element.logs[place % 16 / 2][place / 16 * 2 + place % 2] = bytes[reverse(place)];
        }
        let given = u128::from_be_bytes(bytes.as_chunks().0[8]) & !1;
        // Folding, since a count of ones may use a table.
        let parity = (0..7).fold(given, |sum, step| sum ^ sum >> (1 << step));
        element.binary = (given | !parity & 1).rotate_left(u32::from(kind == Kind::S)).to_le_bytes();
        element
    }

    #[inline(always)]
    pub fn splat<S: Simd>(&self, simd: S) -> Element<S::Vector> {
        let mut logs = [simd.words(0); 8];
        cpu::unroll!(8, |index| {
            logs[index] = simd.splat(&self.logs[index]);
        });
        Element { logs, binary: simd.splat(&self.binary) }
    }
}

impl<V: Vector> Element<V> {
    /// The first lane's.
    #[inline(always)]
    pub fn store(&self) -> Element<Lane> {
        let mut stored = Element { binary: self.binary.to_line().0[0], ..Element::ZEROED };
        cpu::unroll!(8, |index| {
            stored.logs[index] = self.logs[index].to_line().0[0];
        });
        stored
    }

    #[inline(always)]
    pub fn times(mut self, other: &Self) -> Self {
        cpu::unroll!(8, |index| {
            self.logs[index] = self.logs[index].add_bytes(other.logs[index]);
        });
        self.binary = self.binary.cyclic_product(other.binary);
        self
    }

    /// The product of all the lanes, in each of them.
    #[inline(always)]
    pub fn product_of_lanes(mut self) -> Self {
        cpu::unroll!(2, |level| {
            let distance = 1 << level;
            if distance < V::LANES {
                let mut swapped = self;
                cpu::unroll!(8, |index| {
                    swapped.logs[index] = self.logs[index].swap_lanes(distance);
                });
                swapped.binary = self.binary.swap_lanes(distance);
                self = self.times(&swapped);
            }
        });
        self
    }

    /// Takes lane `index` from `other`.
    #[inline(always)]
    pub fn set_lane<S: Simd<Vector = V>>(&mut self, simd: S, index: usize, other: &Self) {
        const TRACK: [Lane; 2 * WIDEST - 1] =
            [[0; 16], [0; 16], [0; 16], [0xff; 16], [0; 16], [0; 16], [0; 16]];
        let chosen = simd.load(&TRACK, WIDEST - 1 - index % V::LANES);
        cpu::unroll!(8, |vector| {
            self.logs[vector] = chosen.select(self.logs[vector], other.logs[vector]);
        });
        self.binary = chosen.select(self.binary, other.binary);
    }

    /// Its values modulo 257.
    #[inline(always)]
    pub fn values<S: Simd<Vector = V>>(&self, simd: S) -> Values<V> {
        let mut values = cpu::repeat::<_, 16>(self.binary);
        cpu::unroll!(8, |index| {
            [values[2 * index], values[2 * index + 1]] = exponentiate(simd, self.logs[index]);
        });
        values
    }
}

/// SPRING's output for each lane's element, given modulo 257 and modulo 2.
#[inline(always)]
pub fn round<S: Simd>(simd: S, values: Values<S::Vector>, binary: S::Vector) -> [Lane; WIDEST] {
    ((parities(simd, values) ^ binary) & simd.splat(&(!1u128).to_le_bytes())).to_line().0
}
