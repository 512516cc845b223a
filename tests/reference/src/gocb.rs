//! OCB3, and GOCB with A1 and A2 masks (`gocb.md`), over any block cipher.
//!
//! `scheme` is `"ocb3"`, `"gocb1"` or `"gocb2"`.

use crate::masking::{Multiples, gray};
use crate::notation::{apply, be128, blocks_and_tail, cat, pad, to_bits, to_bytes, xor, zeros};
use crate::{Cipher, Sealed, Variant};

/// Encrypts `msg`.
pub fn seal(e: Cipher, scheme: &str, tag_len: usize, nonce: &[u8], aad: &[u8], msg: &[u8]) -> Sealed {
    seal_variant(Variant::Specified, e, scheme, tag_len, nonce, aad, msg)
}

/// [`seal`], as specified or as printed.
pub fn seal_variant(
    variant: Variant,
    e: Cipher,
    scheme: &str,
    tag_len: usize,
    nonce: &[u8],
    aad: &[u8],
    msg: &[u8],
) -> Sealed {
    let masks = Masks::new(variant, e, scheme, tag_len, nonce);

    let (blocks, tail) = blocks_and_tail(aad, 16);
    let h = blocks.len() as u64;
    let mut auth = zeros(16);
    for (i, a_i) in (1..).zip(blocks) {
        auth = xor(&auth, &apply(e, &xor(a_i, &masks.hmask(i, 0))));
    }
    if !tail.is_empty() {
        auth = xor(&auth, &apply(e, &xor(&pad(tail, 16), &masks.hmask(h, 1))));
    }

    let m = (msg.len() / 16) as u64;
    let sum = msg.chunks(16).fold(zeros(16), |sum, m_i| xor(&sum, &pad(m_i, 16)));
    let role = if msg.len().is_multiple_of(16) { 2 } else { 3 };
    let tag = xor(&apply(e, &xor(&sum, &masks.mask(m, role))), &auth);
    Sealed::new(encrypt(e, &masks, 0, msg), &tag, tag_len)
}

/// The ciphertext of `msg` placed at the block-aligned byte `offset` of a longer message.
/// A short last block is that message's tail.
pub fn encrypt_range(
    e: Cipher,
    scheme: &str,
    tag_len: usize,
    nonce: &[u8],
    offset: u64,
    msg: &[u8],
) -> Vec<u8> {
    assert_eq!(offset % 16, 0, "not on a block boundary");
    let masks = Masks::new(Variant::Specified, e, scheme, tag_len, nonce);
    encrypt(e, &masks, offset / 16, msg)
}

/// The ciphertext of `msg`, which follows `skipped` whole blocks.
fn encrypt(e: Cipher, masks: &Masks, skipped: u64, msg: &[u8]) -> Vec<u8> {
    let (blocks, tail) = blocks_and_tail(msg, 16);
    let m = skipped + blocks.len() as u64;
    let mut ct = vec![];
    for (i, m_i) in (skipped + 1..).zip(blocks) {
        let mask = masks.mask(i, 0);
        ct.extend(xor(&apply(e, &xor(m_i, &mask)), &mask));
    }
    if !tail.is_empty() {
        ct.extend(xor(tail, &apply(e, &masks.mask(m, 1))));
    }
    ct
}

/// `round(X)`: SubBytes, ShiftRows and MixColumns, with no key.
pub fn round(x: &[u8]) -> Vec<u8> {
    let mut block = aes::Block::try_from(x).expect("a 16-byte block");
    aes::hazmat::cipher_round(&mut block, &aes::Block::default());
    block.to_vec()
}

/// `aes1(F, v)`.
pub fn aes1(f: &[u8], v: u8) -> Vec<u8> {
    round(&xor(f, &[v; 16]))
}

/// `aes2(F, G, v)`.
pub fn aes2(f: &[u8], g: &[u8], v: u32) -> Vec<u8> {
    round(&xor(g, &round(&xor(f, &v.to_le_bytes().repeat(4)))))
}

/// `hash(F, v)`, for v < 4W.
type Hash = Box<dyn Fn(&[u8], u64) -> Vec<u8>>;

/// A mask generator under one key and nonce.
enum Masks<'a> {
    Ocb3 { start: Vec<u8>, l: Multiples },
    AesRounds { variant: Variant, e: Cipher<'a>, nonce: &'a [u8], w: u64, hash: Hash, h: Vec<u8> },
}

impl<'a> Masks<'a> {
    fn new(variant: Variant, e: Cipher<'a>, scheme: &str, tag_len: usize, nonce: &'a [u8]) -> Self {
        let e_0 = apply(e, &be128(0));
        let (w, hash, h): (u64, Hash, _) = match scheme {
            "ocb3" => {
                let (start, l) = (ocb3_start(e, tag_len, nonce), Multiples::new(128, &e_0));
                return Self::Ocb3 { start, l };
            }
            "gocb1" => (1 << 6, Box::new(|f, v| aes1(f, v as u8)), e_0),
            "gocb2" => (1 << 30, Box::new(move |f, v| aes2(f, &e_0, v as u32)), apply(e, &be128(1))),
            _ => panic!("unknown scheme {scheme}"),
        };
        assert_eq!(nonce.len(), 12, "|N|");
        Self::AesRounds { variant, e, nonce, w, hash, h }
    }

    fn mask(&self, i: u64, role: u64) -> Vec<u8> {
        match self {
            Self::Ocb3 { start, .. } => xor(start, &self.hmask(i, role)),
            Self::AesRounds { variant, e, nonce, w, hash, .. } => {
                let chunk = match (variant, role) {
                    (Variant::Specified, 0) => (i - 1) / w,
                    (Variant::Specified, _) => i / w,
                    // One chunk serves the whole message, so i = W has the masks of i = 0.
                    (Variant::AsPrinted, _) => 0,
                };
                let counter = u32::try_from((1 << 31) + chunk).expect("too many chunks");
                let f = apply(*e, &cat(&[nonce, &counter.to_be_bytes()]));
                hash(&f, (4 * i + role) % (4 * w))
            }
        }
    }

    fn hmask(&self, i: u64, role: u64) -> Vec<u8> {
        match self {
            Self::Ocb3 { l, .. } => l.times(4 * gray(i) + role),
            Self::AesRounds { h, .. } => xor(&self.mask(i, role), h),
        }
    }
}

/// OCB3's `start`.
fn ocb3_start(e: Cipher, tag_len: usize, nonce: &[u8]) -> Vec<u8> {
    assert!((6..=15).contains(&nonce.len()), "|N|");
    let n = nonce.iter().fold(0, |n, &b| (n << 8) | u128::from(b));
    let v = ((8 * tag_len as u128 % 128) << 121) | (1 << (8 * nonce.len())) | n;
    let top = apply(e, &(v & !63).to_be_bytes());
    let stretch = cat(&[&top, &xor(&top[0..8], &top[1..9])]);
    to_bytes(&to_bits(&stretch)[(v % 64) as usize..][..128])
}
