//! MEM, OPP, MRO, MRS and MRSO (`opp-mro.md`).

use crate::masking::{jump, lfsr};
use crate::notation::{blocks_and_tail, cat, fill, le64, xor, zeros};
use crate::{Sealed, Variant};
use keccak::Keccak;
use serde::Deserialize;

/// `P`: `rounds` rounds of BLAKE2b on 128 bytes, without message words or constants.
pub fn permute(rounds: usize, block: &[u8]) -> Vec<u8> {
    fn g(s: &mut [u64; 16], a: usize, b: usize, c: usize, d: usize) {
        for (first, second) in [(32, 24), (16, 63)] {
            s[a] = s[a].wrapping_add(s[b]);
            s[d] = (s[d] ^ s[a]).rotate_right(first);
            s[c] = s[c].wrapping_add(s[d]);
            s[b] = (s[b] ^ s[c]).rotate_right(second);
        }
    }

    assert_eq!(block.len(), 128);
    let mut s = std::array::from_fn(|i| u64::from_le_bytes(block.as_chunks().0[i]));
    for _ in 0..rounds {
        g(&mut s, 0, 4, 8, 12);
        g(&mut s, 1, 5, 9, 13);
        g(&mut s, 2, 6, 10, 14);
        g(&mut s, 3, 7, 11, 15);
        g(&mut s, 0, 5, 10, 15);
        g(&mut s, 1, 6, 11, 12);
        g(&mut s, 2, 7, 8, 13);
        g(&mut s, 3, 4, 9, 14);
    }
    s.map(u64::to_le_bytes).concat()
}

/// The tweakable cipher MEM: `Mem(δ(i, j, k), block)`.
pub fn mem(rounds: usize, key: &[u8], nonce: &[u8], (i, j, k): (u64, u8, u8), block: &[u8]) -> Vec<u8> {
    assert_eq!(block.len(), 128);
    let parameters = Parameters::blake2b(rounds, 32);
    let context = Context::new(&parameters, key, nonce);
    context.mem(&context.delta(i, j, k), block)
}

/// An instance, but for the sizes that its key and nonce show.
#[derive(Clone)]
pub struct Parameters {
    permutation: Permutation,
    /// b.
    width: usize,
    lfsr: String,
    /// t.
    tag_len: usize,
    /// Π.
    constant: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Permutation {
    Blake2b { rounds: usize },
    KeccakF1600,
    KeccakF800,
}

impl Parameters {
    /// BLAKE2b's instance. Only OPP may have a tag under 32 bytes.
    pub fn blake2b(rounds: usize, tag_len: usize) -> Self {
        let constant = cat(&[&le64(rounds), &le64(8 * tag_len)]);
        Self {
            permutation: Permutation::Blake2b { rounds },
            width: 128,
            lfsr: "1024/64".into(),
            tag_len,
            constant,
        }
    }

    /// Any other.
    pub fn over(over: &Over, tag_len: usize) -> Self {
        let (permutation, width) = match over.permutation.as_str() {
            "keccak-f1600" => (Permutation::KeccakF1600, 200),
            "keccak-f800" => (Permutation::KeccakF800, 100),
            name => panic!("unknown permutation {name}"),
        };
        Self { permutation, width, lfsr: over.lfsr.clone(), tag_len, constant: over.parameters.clone() }
    }
}

/// An instance other than BLAKE2b's, as the vectors name it.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq)]
pub struct Over {
    /// `keccak-f1600` or `keccak-f800`.
    pub permutation: String,
    /// As in `1600/64a`.
    pub lfsr: String,
    /// Π.
    #[serde(with = "hex")]
    pub parameters: Vec<u8>,
}

/// Encrypts under `"opp"`, `"mro"`, `"mrs"` or `"mrso"`, or computes `"mro-mac"` or `"mrs-mac"`,
/// which ignore `nonce` and `aad`.
pub fn seal(
    variant: Variant,
    scheme: &str,
    parameters: &Parameters,
    key: &[u8],
    nonce: &[u8],
    aad: &[u8],
    msg: &[u8],
) -> Sealed {
    let with_nonce = || Context::new(parameters, key, nonce);
    let zero_nonce = || Context::new(parameters, key, &[0; 16]);
    let (ct, tag) = match scheme {
        "opp" => with_nonce().opp(variant, aad, msg),
        "mro" => with_nonce().mro(aad, msg),
        "mrs" => with_nonce().mrs(aad, msg),
        "mrso" => with_nonce().mrso(aad, msg),
        "mro-mac" => (vec![], zero_nonce().mro_tag(&[], msg)),
        "mrs-mac" => (vec![], zero_nonce().mrs_tag(&[], msg)),
        _ => panic!("unknown scheme {scheme}"),
    };
    Sealed { ct, tag }
}

/// OPP's ciphertext of `msg` placed at the block-aligned byte `offset` of a longer message.
/// A short last block is that message's tail.
pub fn encrypt_range(parameters: &Parameters, key: &[u8], nonce: &[u8], offset: u64, msg: &[u8]) -> Vec<u8> {
    let b = parameters.width as u64;
    assert_eq!(offset % b, 0, "not on a block boundary");
    Context::new(parameters, key, nonce).opp_encrypt(offset / b, msg).0
}

/// An instance, K and N. As φ, β and γ commute, φ takes δ(i, j, k) to δ(i + 1, j, k), and β to δ(i, j + 1, k).
struct Context<'a> {
    instance: &'a Parameters,
    b: usize,
    t: usize,
    key: &'a [u8],
    nonce: &'a [u8],
}

impl<'a> Context<'a> {
    fn new(instance: &'a Parameters, key: &'a [u8], nonce: &'a [u8]) -> Self {
        Self { instance, b: instance.width, t: instance.tag_len, key, nonce }
    }

    fn p(&self, x: &[u8]) -> Vec<u8> {
        match self.instance.permutation {
            Permutation::Blake2b { rounds } => permute(rounds, x),
            Permutation::KeccakF1600 => {
                let mut lanes = std::array::from_fn(|i| u64::from_le_bytes(x.as_chunks().0[i]));
                Keccak::new().with_f1600(|f| f(&mut lanes));
                lanes.map(u64::to_le_bytes).concat()
            }
            Permutation::KeccakF800 => {
                let mut lanes = std::array::from_fn(|i| u32::from_le_bytes(x.as_chunks().0[i]));
                Keccak::new().with_f800(|f| f(&mut lanes));
                lanes.map(u32::to_le_bytes).concat()
            }
        }
    }

    fn phi(&self, x: &[u8]) -> Vec<u8> {
        lfsr(&self.instance.lfsr, x)
    }

    fn beta(&self, x: &[u8]) -> Vec<u8> {
        xor(&self.phi(x), x)
    }

    fn gamma(&self, x: &[u8]) -> Vec<u8> {
        xor(&self.phi(&self.phi(x)), &self.beta(x))
    }

    fn pad1(&self, x: &[u8]) -> Vec<u8> {
        if x.len() == self.b { x.to_vec() } else { fill(&cat(&[x, &[0x01]]), self.b) }
    }

    /// ends(X, Y) = X ‖ zeros ‖ Y
    fn ends(&self, x: &[u8], y: &[&[u8]]) -> Vec<u8> {
        cat(&[x, &zeros(self.b - x.len() - cat(y).len()), &cat(y)])
    }

    /// δ(i, j, k) = γ^k β^j φ^i (L)
    fn delta(&self, i: u64, j: u8, k: u8) -> Vec<u8> {
        let l = self.p(&self.ends(self.nonce, &[&self.instance.constant, self.key]));
        let delta = if i == 0 { l } else { jump(&self.instance.lfsr, i, &l) };
        let delta = (0..j).fold(delta, |x, _| self.beta(&x));
        (0..k).fold(delta, |x, _| self.gamma(&x))
    }

    /// Mem(δ, X) = P(X ^ δ) ^ δ
    fn mem(&self, delta: &[u8], x: &[u8]) -> Vec<u8> {
        xor(&self.p(&xor(x, delta)), delta)
    }

    fn opp(&self, variant: Variant, aad: &[u8], msg: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let (blocks, tail) = blocks_and_tail(aad, self.b);
        let mut auth = zeros(self.b);
        let mut delta = self.delta(0, 0, 0);
        for a_i in blocks {
            auth = xor(&auth, &self.mem(&delta, a_i));
            delta = self.phi(&delta);
        }
        if !tail.is_empty() {
            // δ(h, 1, 0)
            auth = xor(&auth, &self.mem(&self.beta(&delta), &self.pad1(tail)));
        }

        let (ct, delta_m) = self.opp_encrypt(0, msg);
        let sum = msg.chunks(self.b).fold(zeros(self.b), |sum, m_i| xor(&sum, &self.pad1(m_i)));
        let j = if msg.len().is_multiple_of(self.b) { 2 } else { 3 };
        let delta = match variant {
            // δ(m, j, 1)
            Variant::Specified => (0..j).fold(delta_m, |x, _| self.beta(&x)),
            // The index of A's last block, or 0 if it has none: nothing here depends on m.
            Variant::AsPrinted => self.delta((aad.len().saturating_sub(1) / self.b) as u64, j, 0),
        };
        (ct, xor(&auth, &self.mem(&delta, &sum))[..self.t].to_vec())
    }

    /// OPP's ciphertext from block `first` on, and δ(m, 0, 1).
    fn opp_encrypt(&self, first: u64, msg: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let (blocks, tail) = blocks_and_tail(msg, self.b);
        let mut ct = vec![];
        let mut delta = self.delta(first, 0, 1);
        for m_i in blocks {
            ct.extend(self.mem(&delta, m_i));
            delta = self.phi(&delta);
        }
        // C* = M* ^ Mem(δ(m, 1, 1), zeros(b))
        ct.extend(xor(tail, &self.mem(&self.beta(&delta), &zeros(self.b))));
        (ct, delta)
    }

    fn mro(&self, aad: &[u8], msg: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let tag = self.mro_tag(aad, msg);
        (self.ctr(&self.delta(0, 0, 1), &tag, msg), tag)
    }

    fn mro_tag(&self, aad: &[u8], msg: &[u8]) -> Vec<u8> {
        let mut s = zeros(self.b);
        for (j, string) in [(0, aad), (1, msg)] {
            let mut delta = self.delta(0, j, 0);
            for x in string.chunks(self.b) {
                s = xor(&s, &self.mem(&delta, &self.pad1(x)));
                delta = self.phi(&delta);
            }
        }
        let lengths = self.ends(&[], &[&le64(aad.len()), &le64(msg.len())]);
        self.mem(&self.delta(0, 2, 0), &xor(&s, &lengths))[..self.t].to_vec()
    }

    /// Ctr(δ, T, M)
    fn ctr(&self, delta: &[u8], tag: &[u8], msg: &[u8]) -> Vec<u8> {
        let mut ct = vec![];
        for (i, m_i) in msg.chunks(self.b).enumerate() {
            let counter = self.ends(tag, &[&le64(i)]);
            ct.extend(xor(m_i, &self.mem(delta, &counter)));
        }
        ct
    }

    /// init(V, d)
    fn init(&self, v: &[u8], d: usize) -> Vec<u8> {
        self.ends(v, &[&self.instance.constant, &le64(d), self.key])
    }

    fn mrs(&self, aad: &[u8], msg: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let tag = self.mrs_tag(aad, msg);
        let mut ct = vec![];
        let mut s = self.init(&tag, 1);
        for x in msg.chunks(self.b - 32) {
            s = xor(&self.p(&s), &fill(x, self.b));
            ct.extend(&s[..x.len()]);
        }
        (ct, tag)
    }

    fn mrs_tag(&self, aad: &[u8], msg: &[u8]) -> Vec<u8> {
        let lengths = cat(&[&le64(aad.len()), &le64(msg.len())]);
        let mut s = self.init(self.nonce, 0);
        for x in aad.chunks(self.b).chain(msg.chunks(self.b)).chain([&lengths[..]]) {
            s = xor(&self.p(&s), &fill(x, self.b));
        }
        self.p(&s)[..self.t].to_vec()
    }

    fn mrso(&self, aad: &[u8], msg: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let tag = self.mrs_tag(aad, msg);
        let l = self.p(&self.init(self.nonce, 0));
        let delta = cat(&[&zeros(self.t), &self.phi(&l)[self.t..]]);
        (self.ctr(&delta, &tag, msg), tag)
    }
}
