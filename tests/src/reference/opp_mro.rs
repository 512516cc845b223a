//! MEM, OPP, MRO, MRS and MRSO (`opp-mro.md`).

use crate::reference::masking::{jump, lfsr};
use crate::reference::notation::{blocks_and_tail, cat, fill, le64, xor, zeros};
use crate::reference::{Sealed, Variant};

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
    let context = Context::new(Parameters { rounds, tag_len: 32 }, key, nonce);
    context.mem(&context.delta(i, j, k), block)
}

/// R, and the tag's length t, which only OPP may set below 32.
#[derive(Clone, Copy)]
pub struct Parameters {
    /// R.
    pub rounds: usize,
    /// t.
    pub tag_len: usize,
}

/// Encrypts under `"opp"`, `"mro"`, `"mrs"` or `"mrso"`, or computes `"mro-mac"` or `"mrs-mac"`,
/// which ignore `nonce` and `aad`.
pub fn seal(
    variant: Variant,
    scheme: &str,
    parameters: Parameters,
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
pub fn encrypt_range(parameters: Parameters, key: &[u8], nonce: &[u8], offset: u64, msg: &[u8]) -> Vec<u8> {
    assert_eq!(offset % 128, 0, "not on a block boundary");
    Context::new(parameters, key, nonce).opp_encrypt(offset / 128, msg).0
}

fn phi(x: &[u8]) -> Vec<u8> {
    lfsr("1024/64", x)
}

fn beta(x: &[u8]) -> Vec<u8> {
    xor(&phi(x), x)
}

fn gamma(x: &[u8]) -> Vec<u8> {
    xor(&phi(&phi(x)), &beta(x))
}

fn pad1(x: &[u8]) -> Vec<u8> {
    if x.len() == 128 { x.to_vec() } else { fill(&cat(&[x, &[0x01]]), 128) }
}

/// R, t, K and N. As φ, β and γ commute, φ takes δ(i, j, k) to δ(i + 1, j, k), and β to δ(i, j + 1, k).
struct Context<'a> {
    rounds: usize,
    tag_len: usize,
    key: &'a [u8],
    nonce: &'a [u8],
}

impl<'a> Context<'a> {
    fn new(Parameters { rounds, tag_len }: Parameters, key: &'a [u8], nonce: &'a [u8]) -> Self {
        assert_eq!((key.len(), nonce.len()), (32, 16), "|K| and |N|");
        Self { rounds, tag_len, key, nonce }
    }

    fn p(&self, x: &[u8]) -> Vec<u8> {
        permute(self.rounds, x)
    }

    /// δ(i, j, k) = γ^k β^j φ^i (L)
    fn delta(&self, i: u64, j: u8, k: u8) -> Vec<u8> {
        let l =
            self.p(&cat(&[self.nonce, &zeros(64), &le64(self.rounds), &le64(8 * self.tag_len), self.key]));
        let delta = jump("1024/64", i, &l);
        let delta = (0..j).fold(delta, |x, _| beta(&x));
        (0..k).fold(delta, |x, _| gamma(&x))
    }

    /// Mem(δ, X) = P(X ^ δ) ^ δ
    fn mem(&self, delta: &[u8], x: &[u8]) -> Vec<u8> {
        xor(&self.p(&xor(x, delta)), delta)
    }

    fn opp(&self, variant: Variant, aad: &[u8], msg: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let (blocks, tail) = blocks_and_tail(aad, 128);
        let mut auth = zeros(128);
        let mut delta = self.delta(0, 0, 0);
        for a_i in blocks {
            auth = xor(&auth, &self.mem(&delta, a_i));
            delta = phi(&delta);
        }
        if !tail.is_empty() {
            // δ(h, 1, 0)
            auth = xor(&auth, &self.mem(&beta(&delta), &pad1(tail)));
        }

        let (ct, delta_m) = self.opp_encrypt(0, msg);
        let sum = msg.chunks(128).fold(zeros(128), |sum, m_i| xor(&sum, &pad1(m_i)));
        let j = if msg.len().is_multiple_of(128) { 2 } else { 3 };
        let delta = match variant {
            // δ(m, j, 1)
            Variant::Specified => (0..j).fold(delta_m, |x, _| beta(&x)),
            // The index of A's last block, or 0 if it has none: nothing here depends on m.
            Variant::AsPrinted => self.delta((aad.len().saturating_sub(1) / 128) as u64, j, 0),
        };
        (ct, xor(&auth, &self.mem(&delta, &sum))[..32].to_vec())
    }

    /// OPP's ciphertext from block `first` on, and δ(m, 0, 1).
    fn opp_encrypt(&self, first: u64, msg: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let (blocks, tail) = blocks_and_tail(msg, 128);
        let mut ct = vec![];
        let mut delta = self.delta(first, 0, 1);
        for m_i in blocks {
            ct.extend(self.mem(&delta, m_i));
            delta = phi(&delta);
        }
        // C* = M* ^ Mem(δ(m, 1, 1), zeros(128))
        ct.extend(xor(tail, &self.mem(&beta(&delta), &zeros(128))));
        (ct, delta)
    }

    fn mro(&self, aad: &[u8], msg: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let tag = self.mro_tag(aad, msg);
        (self.ctr(&self.delta(0, 0, 1), &tag, msg), tag)
    }

    fn mro_tag(&self, aad: &[u8], msg: &[u8]) -> Vec<u8> {
        let mut s = zeros(128);
        for (j, string) in [(0, aad), (1, msg)] {
            let mut delta = self.delta(0, j, 0);
            for x in string.chunks(128) {
                s = xor(&s, &self.mem(&delta, &pad1(x)));
                delta = phi(&delta);
            }
        }
        let lengths = cat(&[&zeros(112), &le64(aad.len()), &le64(msg.len())]);
        self.mem(&self.delta(0, 2, 0), &xor(&s, &lengths))[..32].to_vec()
    }

    /// Ctr(δ, T, M)
    fn ctr(&self, delta: &[u8], tag: &[u8], msg: &[u8]) -> Vec<u8> {
        let mut ct = vec![];
        for (i, m_i) in msg.chunks(128).enumerate() {
            let counter = cat(&[tag, &zeros(88), &le64(i)]);
            ct.extend(xor(m_i, &self.mem(delta, &counter)));
        }
        ct
    }

    /// init(V, d)
    fn init(&self, v: &[u8], d: usize) -> Vec<u8> {
        cat(&[&fill(v, 72), &le64(self.rounds), &le64(256), &le64(d), self.key])
    }

    fn mrs(&self, aad: &[u8], msg: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let tag = self.mrs_tag(aad, msg);
        let mut ct = vec![];
        let mut s = self.init(&tag, 1);
        for x in msg.chunks(96) {
            s = xor(&self.p(&s), &fill(x, 128));
            ct.extend(&s[..x.len()]);
        }
        (ct, tag)
    }

    fn mrs_tag(&self, aad: &[u8], msg: &[u8]) -> Vec<u8> {
        let lengths = cat(&[&le64(aad.len()), &le64(msg.len())]);
        let mut s = self.init(self.nonce, 0);
        for x in aad.chunks(128).chain(msg.chunks(128)).chain([&lengths[..]]) {
            s = xor(&self.p(&s), &fill(x, 128));
        }
        self.p(&s)[..32].to_vec()
    }

    fn mrso(&self, aad: &[u8], msg: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let tag = self.mrs_tag(aad, msg);
        let l = self.p(&self.init(self.nonce, 0));
        let delta = cat(&[&zeros(32), &phi(&l)[32..]]);
        (self.ctr(&delta, &tag, msg), tag)
    }
}
