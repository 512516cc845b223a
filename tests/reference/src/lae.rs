//! LAE1, LAE2 and LAE3 (`lae-spring.md`), on strings of bits.

use crate::masking::{self, gray};
use crate::notation::{at_least_one_block, cat, to_bits, to_bytes, xor};
use crate::spring::{KEY_LEN, Spring, expand};
use crate::{Sealed, Variant};

type Bits = Vec<bool>;

const ZERO: [bool; 127] = [false; 127];

/// The label of a scheme's key stream, and the bytes that it takes from it.
pub fn key_stream(scheme: &str) -> (&'static [u8; 4], usize) {
    match scheme {
        "lae1" | "lae1-mac" => (b"LAE1", 2 * KEY_LEN + 16),
        "lae2" => (b"LAE2", KEY_LEN + 16),
        "lae3" => (b"LAE3", KEY_LEN),
        _ => panic!("unknown scheme {scheme}"),
    }
}

/// `"lae1"`, `"lae1-mac"`, `"lae2"` or `"lae3"` under one key.
#[derive(Debug, Clone)]
pub struct Lae {
    scheme: String,
    /// The SPRING keys, in the stream's order.
    springs: Vec<Spring>,
    /// The 16 bytes after them, in LAE1 and LAE2.
    rest: Vec<u8>,
}

impl Lae {
    /// Expands a 32-byte seed.
    pub fn from_seed(scheme: &str, seed: &[u8]) -> Self {
        let (label, len) = key_stream(scheme);
        Self::from_expanded(scheme, &expand(label, seed, len))
    }

    /// Takes the expanded key's bytes as they are.
    pub fn from_expanded(scheme: &str, bytes: &[u8]) -> Self {
        assert_eq!(bytes.len(), key_stream(scheme).1, "the expanded key's length");
        let keys = bytes.chunks_exact(KEY_LEN);
        Self {
            scheme: scheme.to_owned(),
            rest: keys.remainder().to_vec(),
            springs: keys.map(Spring::from_bytes).collect(),
        }
    }

    /// Encrypts `msg`. The MAC ignores `nonce` and `aad`.
    pub fn seal(&self, variant: Variant, tag_len: usize, nonce: &[u8], aad: &[u8], msg: &[u8]) -> Sealed {
        assert!(self.scheme == "lae1-mac" || nonce.len() == 12, "|N|");
        let (n, a, m) = (to_bits(nonce), to_bits(aad), to_bits(msg));
        let (k, rest) = (&self.springs, to_bits(&self.rest));
        let (ct, tag) = match self.scheme.as_str() {
            "lae1" => (ctr(&k[0], &n, &m), lae1_tag(variant, &k[1], &rest[..127], &n, &a, &m)),
            "lae1-mac" => (vec![], lae1_tag(variant, &k[1], &rest[..127], &[false; 96], &[], &m)),
            "lae2" => lae2(&k[0], &rest, &n, &a, &m),
            _ => lae3(variant, &k[0], &n, &a, &m),
        };
        Sealed::new(to_bytes(&ct), &to_bytes(&tag[..120]), tag_len)
    }
}

/// v in `width` bits, big-endian.
fn be(width: usize, v: u128) -> Bits {
    to_bits(&v.to_be_bytes())[128 - width..].to_vec()
}

/// The big-endian integer of at most 128 bits.
fn integer(x: &[bool]) -> u128 {
    x.iter().fold(0, |v, &bit| (v << 1) | u128::from(bit))
}

fn fill(x: &[bool]) -> Bits {
    cat(&[x, &ZERO[x.len()..]])
}

fn pad(x: &[bool]) -> Bits {
    if x.len() == 127 { x.to_vec() } else { fill(&cat(&[x, &[true]])) }
}

/// 2·X in GF(2^127).
fn double(x: &[bool]) -> Bits {
    to_bits(&masking::double(127, &integer(x).to_be_bytes()))[1..].to_vec()
}

fn spr(k: &Spring, x: &[bool]) -> Bits {
    to_bits(&k.eval(to_bytes(x).try_into().expect("128 bits")))[..127].to_vec()
}

fn spr127(k: &Spring, v: &[bool]) -> Bits {
    spr(k, &cat(&[v, &[false]]))
}

/// Ctr(K, N, M)
fn ctr(k: &Spring, nonce: &[bool], msg: &[bool]) -> Bits {
    let mut ct = vec![];
    for (i, m_i) in (1..).zip(msg.chunks(127)) {
        ct.extend(xor(m_i, &spr(k, &cat(&[nonce, &be(32, gray(i).into())]))));
    }
    ct
}

/// Start(K, N, A)
fn start(k: &Spring, nonce: &[bool], aad: &[bool]) -> Bits {
    let mut y = spr127(k, &cat(&[nonce, &be(31, aad.len() as u128 / 8)]));
    for x in aad.chunks(127) {
        y = spr127(k, &xor(&y, &fill(x)));
    }
    y
}

fn lae1_tag(variant: Variant, k2: &Spring, k3: &[bool], nonce: &[bool], aad: &[bool], msg: &[bool]) -> Bits {
    let blocks = at_least_one_block(msg, 127);
    let (m, m_m) = (blocks.len(), blocks[blocks.len() - 1]);

    let mut y = start(k2, nonce, aad);
    // The input that gave Y. With one block there is none, and the variants agree.
    let mut x = y.clone();
    for m_i in &blocks[..m - 1] {
        x = xor(&y, m_i);
        y = spr127(k2, &x);
    }
    let chained = match variant {
        Variant::Specified => y,
        Variant::AsPrinted => x,
    };
    let mask = if m_m.len() == 127 { double(k3) } else { k3.to_vec() };
    spr127(k2, &xor(&xor(&chained, &pad(m_m)), &mask))
}

fn lae2(k1: &Spring, k2: &[bool], nonce: &[bool], aad: &[bool], msg: &[bool]) -> (Bits, Bits) {
    let ct = ctr(k1, nonce, msg);
    let k2 = integer(k2);
    let mut y = 0;
    for x in aad.chunks(127).chain(ct.chunks(127)) {
        y = multiply(y ^ integer(&cat(&[&fill(x), &[false]])), k2);
    }
    let lengths = cat(&[&be(64, aad.len() as u128), &be(64, ct.len() as u128)]);
    y = multiply(y ^ integer(&lengths), k2);
    let tag = xor(&be(128, y)[..127], &spr(k1, &cat(&[nonce, &be(32, 0)])));
    (ct, tag)
}

/// X · Y modulo x^128 + x^127 + x^126 + x^121 + 1.
fn multiply(x: u128, y: u128) -> u128 {
    const X_128: u128 = (1 << 127) | (1 << 126) | (1 << 121) | 1;
    let mut product = 0;
    for i in (0..128).rev() {
        product = (product << 1) ^ if product >> 127 == 1 { X_128 } else { 0 };
        if (y >> i) & 1 == 1 {
            product ^= x;
        }
    }
    product
}

fn lae3(variant: Variant, k: &Spring, nonce: &[bool], aad: &[bool], msg: &[bool]) -> (Bits, Bits) {
    // M_i is blocks[i - 1].
    let blocks = at_least_one_block(msg, 127);
    let (m, m_m) = (blocks.len(), blocks[blocks.len() - 1]);
    let u = m.div_ceil(2);

    // powers[e] = 2^e·δ
    let powers = std::iter::successors(Some(start(k, nonce, aad)), |x| Some(double(x)));
    let powers: Vec<_> = powers.take(6 * u + 6).collect();
    let f = |i: usize, role: usize, x: &[bool]| {
        let mask = match variant {
            Variant::Specified => powers[6 * i + role].clone(),
            Variant::AsPrinted => printed_mask(&powers, i, role),
        };
        spr127(k, &xor(x, &mask))
    };

    let mut ct = vec![];
    let mut sum = ZERO.to_vec();
    for i in 1..u {
        let (m_odd, m_even) = (blocks[2 * i - 2], blocks[2 * i - 1]);
        let c_odd = xor(&f(i, 0, m_odd), m_even);
        let c_even = xor(&f(i, 1, &c_odd), m_odd);
        ct.extend(cat(&[&c_odd, &c_even]));
        sum = xor(&sum, m_even);
    }
    let role = if m % 2 == 1 {
        ct.extend(xor(m_m, &f(u, 0, &ZERO)));
        sum = xor(&sum, &pad(m_m));
        2
    } else {
        let z = f(u, 0, blocks[m - 2]);
        let c_m = xor(m_m, &z);
        ct.extend(xor(&f(u, 1, &pad(&c_m)), blocks[m - 2]));
        ct.extend(&c_m);
        sum = xor(&sum, &xor(&z, &pad(&c_m)));
        4
    };
    (ct, f(u, role + usize::from(m_m.len() == 127), &sum))
}

/// LAE3's masks as printed: 2^i·δ and (2^i + 1)·δ in the two rounds, and their triples in the tag.
///
/// `errata.md` does not say how a whole last block changes the tag's mask, and the forgery does
/// not depend on it. Here it adds δ.
fn printed_mask(powers: &[Bits], i: usize, role: usize) -> Bits {
    let mask = |role| printed_mask(powers, i, role);
    let triple = |x: Bits| xor(&double(&x), &x);
    match role {
        0 => powers[i].clone(),
        2 => triple(mask(0)),
        4 => triple(mask(1)),
        _ => xor(&mask(role - 1), &powers[0]),
    }
}
