//! Masks (`masking.md`).

use crate::notation::{cat, xor, zeros};

/// The primitive field over which PAE1 is forgeable (`errata.md`): x^214 + x + 1 = 0 in it.
pub const WEAK_FIELD: &str = "1,1,2499404a0792d7fade9aa14bf4bf71b4";

/// A tower field on 16-byte blocks of n = 128/w words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tower {
    /// The bits in a word.
    pub w: usize,
    /// ρ(α) without its leading term.
    pub rho: u128,
    /// Bit i is set for each middle term x^i of μ(x), 0 < i < n.
    pub mu: u128,
}

impl Tower {
    /// `"Type0"` to `"Type4"`, or a field of one's own as `"w,rho_hex,mu_hex"`.
    pub fn parse(name: &str) -> Self {
        let terms = |powers: &[u32]| powers.iter().map(|i| 1u128 << i).sum::<u128>();
        let hex = |s: &str| u128::from_str_radix(s.trim_start_matches("0x"), 16).expect("hex");
        let (w, rho, mu) = match name.split(',').collect::<Vec<_>>()[..] {
            ["Type0"] => (1, terms(&[0]), terms(&[7, 2, 1])),
            ["Type1"] => (8, terms(&[7, 3, 2, 0]), terms(&[7, 1])),
            ["Type2"] => (16, terms(&[10, 9, 6, 0]), terms(&[3, 1])),
            ["Type3"] => (32, terms(&[27, 25, 5, 0]), terms(&[3, 1])),
            ["Type4"] => (64, terms(&[63, 29, 2, 0]), terms(&[1])),
            [w, rho, mu] => (w.parse().expect("a word size"), hex(rho), hex(mu)),
            _ => panic!("unknown field {name}"),
        };
        assert!(w <= 64 && 128 % w == 0, "{name}: bad word size");
        assert!(rho & 1 == 1 && rho >> w == 0, "{name}: bad rho");
        assert!(mu & 1 == 0 && mu >> (128 / w - 1) <= 1, "{name}: bad mu");
        Self { w, rho, mu }
    }

    /// `ψ(X)`: the product with x.
    pub fn psi(&self, x: &[u8]) -> Vec<u8> {
        let x = u128::from_le_bytes(x.try_into().expect("a 16-byte block"));
        let top = x >> (128 - self.w);
        let mut alpha_top = top << 1;
        if alpha_top >> self.w == 1 {
            alpha_top ^= self.full_rho();
        }
        let y = (x << self.w) ^ alpha_top ^ self.middle_terms(top);
        y.to_le_bytes().to_vec()
    }

    /// `ψ^-1(Y)`.
    pub fn psi_inverse(&self, y: &[u8]) -> Vec<u8> {
        let y = u128::from_le_bytes(y.try_into().expect("a 16-byte block"));
        let mut alpha_top = y % (1 << self.w);
        if alpha_top & 1 == 1 {
            alpha_top ^= self.full_rho();
        }
        let top = alpha_top >> 1;
        let x = ((y ^ self.middle_terms(top)) >> self.w) ^ (top << (128 - self.w));
        x.to_le_bytes().to_vec()
    }

    /// ρ(α) with its leading term.
    fn full_rho(&self) -> u128 {
        (1 << self.w) | self.rho
    }

    /// The block with `top` in word i for each middle term x^i of μ.
    fn middle_terms(&self, top: u128) -> u128 {
        (1..128 - self.mu.leading_zeros() as usize)
            .filter(|i| (self.mu >> i) & 1 == 1)
            .fold(0, |sum, i| sum ^ (top << (i * self.w)))
    }
}

/// One step `φ` of the word-oriented LFSR with this name, such as `"1024/64"`.
pub fn lfsr(name: &str, state: &[u8]) -> Vec<u8> {
    let (bits, w) = name.split_once('/').expect("bits/w");
    let w: usize = w.trim_end_matches(['a', 'b']).parse().expect("a word size");
    assert_eq!(bits.parse(), Ok(8 * state.len()), "the state's size");

    let word = |i: usize| &state[i * w / 8..][..w / 8];
    let x = |i: usize| word(i).iter().rfold(0, |v, &b| (v << 8) | u64::from(b));
    // Bits above the lowest w are dropped when f is written out.
    let rotl = |v: u64, r: usize| (v << r) | (v >> (w - r));
    let f = match name {
        "128/8" => rotl(x(0), 1) ^ (x(9) >> 1) ^ (x(10) << 1),
        "128/32a" => rotl(x(0), 1) ^ (x(1) & 31) ^ (x(2) & 127),
        "128/32b" => rotl(x(0), 5) ^ x(1) ^ (x(1) << 13),
        "128/64" => rotl(x(0), 11) ^ x(1) ^ (x(1) << 13),
        "256/32" => rotl(x(0), 17) ^ x(5) ^ (x(5) >> 13),
        "256/64" => rotl(x(0), 3) ^ (x(3) >> 5),
        "512/32" => rotl(x(0), 5) ^ (x(3) >> 7),
        "512/64" => rotl(x(0), 29) ^ (x(1) << 9),
        "800/32" => rotl(x(0), 25) ^ x(21) ^ (x(21) >> 13),
        "1024/8" => rotl(x(0), 1) ^ x(125) ^ (x(125) >> 5),
        "1024/64" => rotl(x(0), 53) ^ (x(5) << 13),
        "1600/32" => rotl(x(0), 3) ^ (x(23) >> 3),
        "1600/64a" => rotl(x(0), 55) ^ x(21) ^ (x(21) << 21),
        "1600/64b" => rotl(x(0), 15) ^ x(23) ^ (x(23) << 23),
        _ => panic!("unknown LFSR {name}"),
    };
    cat(&[&state[w / 8..], &f.to_le_bytes()[..w / 8]])
}

/// The jump `φ^i(L)`, for the two LFSRs whose minimal polynomial p the page gives.
pub fn jump(name: &str, i: u64, l: &[u8]) -> Vec<u8> {
    let p: &[usize] = match name {
        "512/32" => &[512, 335, 201, 67, 0],
        "1024/64" => &[1024, 901, 695, 572, 409, 366, 203, 163, 0],
        _ => panic!("no minimal polynomial for {name}"),
    };
    let degree = p[0];

    // r = x^i mod p: for each bit of i, from the top, r = r^2 · x^bit mod p.
    let mut r = vec![true];
    for position in (0..64 - i.leading_zeros()).rev() {
        let bit = ((i >> position) & 1) as usize;
        let mut next = vec![false; 2 * r.len()];
        for (k, &coefficient) in r.iter().enumerate() {
            next[2 * k + bit] = coefficient;
        }
        for k in (degree..next.len()).rev() {
            if next[k] {
                p.iter().for_each(|term| next[k - degree + term] ^= true);
            }
        }
        next.truncate(degree);
        r = next;
    }

    // r(φ) applied to L, by Horner's rule.
    r.iter().rfold(zeros(l.len()), |sum, &coefficient| {
        let sum = lfsr(name, &sum);
        if coefficient { xor(&sum, l) } else { sum }
    })
}

/// `2·X` in the field of 127, 128, 256 or 512 bits. X is a big-endian integer in whole bytes.
pub fn double(bits: usize, x: &[u8]) -> Vec<u8> {
    let polynomial: &[usize] = match bits {
        127 => &[127, 126, 0],
        128 => &[128, 7, 2, 1, 0],
        256 => &[256, 10, 5, 2, 0],
        512 => &[512, 8, 5, 2, 0],
        _ => panic!("no field of {bits} bits"),
    };
    let n = x.len();
    assert_eq!(n, bits.div_ceil(8), "the block's size");

    // y = X << 1, in n + 1 bytes. The coefficient of x^i is bit i mod 8 of y[n - i div 8].
    let mut y = zeros(n + 1);
    for (k, byte) in x.iter().enumerate() {
        y[k] |= byte >> 7;
        y[k + 1] = byte << 1;
    }
    if (y[n - bits / 8] >> (bits % 8)) & 1 == 1 {
        for i in polynomial {
            y[n - i / 8] ^= 1 << (i % 8);
        }
    }
    y[1..].to_vec()
}

/// The products `v·X` of one X with integers v.
#[derive(Debug, Clone)]
pub struct Multiples {
    /// 2^i·X for i < 64.
    powers: Vec<Vec<u8>>,
}

impl Multiples {
    /// The multiples of X in the field of `bits` bits.
    pub fn new(bits: usize, x: &[u8]) -> Self {
        let powers = std::iter::successors(Some(x.to_vec()), |x| Some(double(bits, x)));
        let powers = powers.take(64).collect();
        Self { powers }
    }

    /// `v·X`: the field product with v's bits as coefficients.
    pub fn times(&self, v: u64) -> Vec<u8> {
        (0..64)
            .filter(|i| (v >> i) & 1 == 1)
            .fold(zeros(self.powers[0].len()), |sum, i| xor(&sum, &self.powers[i]))
    }
}

/// `gray(i)`.
pub fn gray(i: u64) -> u64 {
    i ^ (i >> 1)
}
