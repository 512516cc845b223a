//! SPRING-CRT and its keys (`lae-spring.md`), by schoolbook products in Z_514\[X\]/(X^128 + 1).

use blake2::{Blake2b512, Digest};

use crate::notation::{cat, to_bits, to_bytes};

/// The bytes in a SPRING key: 129 units of 144.
pub const KEY_LEN: usize = 129 * 144;

/// The first `len` bytes of the stream that `seed` expands to under `label`.
pub fn expand(label: &[u8; 4], seed: &[u8], len: usize) -> Vec<u8> {
    assert_eq!(seed.len(), 32, "the seed's length");
    (0u32..).flat_map(|i| Blake2b512::digest(cat(&[label, seed, &i.to_le_bytes()]))).take(len).collect()
}

/// A ring element: the coefficients of X^0 to X^127, each in 0..513.
type Element = [i16; 128];

/// SPRING under one key.
#[derive(Debug, Clone)]
pub struct Spring {
    a: Element,
    /// For each four input bits and each of their 16 values, the product of the s_j that they
    /// select, as [`diagonals`]. Grouping halves the time of a sweep.
    groups: Vec<[[i16; 255]; 16]>,
}

impl Spring {
    /// Reads a key of [`KEY_LEN`] bytes.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        assert_eq!(bytes.len(), KEY_LEN, "a SPRING key's length");
        let units: Vec<_> = bytes.chunks(144).map(unit).collect();
        let group = |s: &[Element]| {
            std::array::from_fn(|value| {
                let one = std::array::from_fn(|i| i16::from(i == 0));
                let selected = (0..4).filter(|j| value & (0b1000 >> j) != 0);
                diagonals(&selected.fold(one, |b, j| multiply(&b, &diagonals(&s[j]))))
            })
        };
        Self { a: units[0], groups: units[1..].chunks(4).map(group).collect() }
    }

    /// b_0 .. b_127, where b = a · (the product of the s_j with x_j = 1).
    pub fn coefficients(&self, x: [u8; 16]) -> Vec<u16> {
        let mut b = self.a;
        let values = x.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        for (group, value) in self.groups.iter().zip(values) {
            b = multiply(&b, &group[usize::from(value)]);
        }
        b.iter().map(|&b_i| b_i as u16).collect()
    }

    /// `Spr(x)`: the 127 output bits, then a zero bit.
    pub fn eval(&self, x: [u8; 16]) -> [u8; 16] {
        let b = self.coefficients(x);
        let mut bits: Vec<_> = b.iter().map(|b_i| (129..=385).contains(b_i)).collect();
        bits[127] = false;
        to_bytes(&bits).try_into().expect("128 bits")
    }
}

/// The unit that 144 bytes stand for.
fn unit(bytes: &[u8]) -> Element {
    let (e, modulo_2) = bytes.split_at(128);

    let mut modulo_2 = to_bits(modulo_2);
    modulo_2[127] = modulo_2[..127].iter().filter(|&&bit| bit).count() % 2 == 0;

    // 3 has order 256 modulo 257.
    let mut power_of_3 = [1; 256];
    for i in 1..256 {
        power_of_3[i] = 3 * power_of_3[i - 1] % 257;
    }

    std::array::from_fn(|i| {
        // Interpolation: the coefficient of X^i is 128^-1 · (the sum over k of 3^(e_k) · 3^(-(2k+1)·i)),
        // where 128^-1 = 255 modulo 257, and -i = 256 - i in an exponent.
        let term = |k: usize| power_of_3[(usize::from(e[k]) + (2 * k + 1) * (256 - i)) % 256];
        let c = (255 * (0..128).map(term).sum::<i32>() % 257) as i16;
        // Of c and c + 257, one has the right parity.
        if (c % 2 == 1) == modulo_2[i] { c } else { c + 257 }
    })
}

/// The coefficients of s at X^127 down to X^-127, where X^-i = -X^(128-i).
///
/// In this order each coefficient of a product is a dot product of two slices, which compilers
/// vectorise.
fn diagonals(s: &Element) -> [i16; 255] {
    std::array::from_fn(|t| if t <= 127 { s[127 - t] } else { -s[255 - t] })
}

/// b · s: the coefficient of X^k is the sum over i of b_i · s_(k-i).
fn multiply(b: &Element, s: &[i16; 255]) -> Element {
    let mut product = [0; 128];
    for (k, c) in product.iter_mut().enumerate() {
        let s = &s[127 - k..][..128];
        let mut sum = 0i32;
        for i in 0..128 {
            // The sum stays under 2^26. Wrapping only spares the loop its overflow checks.
            sum = sum.wrapping_add(i32::from(b[i]).wrapping_mul(i32::from(s[i])));
        }
        *c = sum.rem_euclid(514) as i16;
    }
    product
}
