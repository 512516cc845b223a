//! PAuth, PAEAD, DAE and DAEAD (`pae-dae.md`), over any block cipher.

use std::fmt;

use crate::masking::Tower;
use crate::notation::{apply, at_least_one_block, be128, cat, fill, pad, xor, zeros};
use crate::{Cipher, Sealed};

/// A keyed block cipher, a field and an fStr.
#[derive(Clone, Copy)]
pub struct Pae<'a> {
    /// `E`.
    pub e: Cipher<'a>,
    /// `D`, which only PAEAD2 calls.
    pub d: Cipher<'a>,
    /// The field of `ψ`.
    pub field: Tower,
    /// `fStr`.
    pub fstr: [u8; 16],
}

impl fmt::Debug for Pae<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pae").field("field", &self.field).field("fstr", &self.fstr).finish_non_exhaustive()
    }
}

impl<'a> Pae<'a> {
    /// The defaults: `Type0`, and an fStr of zeros.
    pub fn new(e: Cipher<'a>, d: Cipher<'a>) -> Self {
        let (field, fstr) = (Tower::parse("Type0"), [0; 16]);
        Self { e, d, field, fstr }
    }

    /// Encrypts under `"paead1"`, `"paead2"`, `"dae"` or `"daead"`, or computes `"pauth"`, which
    /// ignores `nonce` and `aad`.
    pub fn seal(&self, scheme: &str, tag_len: usize, nonce: &[u8], aad: &[u8], msg: &[u8]) -> Sealed {
        let (ct, tag) = match scheme {
            "pauth" => (vec![], self.pauth(&self.fstr, msg)),
            "paead1" | "paead2" => {
                let header = if aad.is_empty() { zeros(16) } else { self.pauth(&self.delta_0(), aad) };
                self.paead(scheme, nonce, &header, msg)
            }
            "dae" => {
                assert!(nonce.is_empty() && aad.is_empty(), "DAE has no N and no A");
                self.dae(self.pauth(&self.fstr, msg), msg)
            }
            "daead" => return self.seal_with_headers(scheme, tag_len, nonce, &[aad], msg),
            _ => panic!("unknown scheme {scheme}"),
        };
        Sealed::new(ct, &tag, tag_len)
    }

    /// The vector form of `"paead1"`, `"paead2"` or `"daead"`. For `"pauth"` it is the vector MAC
    /// of `headers`, and ignores `nonce` and `msg`.
    pub fn seal_with_headers(
        &self,
        scheme: &str,
        tag_len: usize,
        nonce: &[u8],
        headers: &[&[u8]],
        msg: &[u8],
    ) -> Sealed {
        let (ct, tag) = match scheme {
            "pauth" => (vec![], self.vauth(&self.fstr, headers)),
            "paead1" | "paead2" => {
                let header =
                    if headers.is_empty() { zeros(16) } else { self.vauth(&self.delta_0(), headers) };
                self.paead(scheme, nonce, &header, msg)
            }
            "daead" => {
                let mut strings = headers.to_vec();
                if !nonce.is_empty() {
                    strings.push(nonce);
                }
                strings.push(msg);
                self.dae(self.vauth(&self.fstr, &strings), msg)
            }
            _ => panic!("{scheme} has no vector form"),
        };
        Sealed::new(ct, &tag, tag_len)
    }

    /// `PAuth(seed, X)`.
    pub fn pauth(&self, seed: &[u8], x: &[u8]) -> Vec<u8> {
        let Self { e, field, .. } = *self;
        let kappa = apply(e, seed);
        let blocks = at_least_one_block(x, 16);
        let (m, x_m) = (blocks.len(), blocks[blocks.len() - 1]);
        let r = x_m.len();

        let mut sum = pad(x_m, 16);
        if m == 1 && r < 16 {
            sum = xor(&sum, &field.psi_inverse(&kappa));
        } else if m == 1 {
            sum = xor(&sum, &field.psi_inverse(&field.psi_inverse(&kappa)));
        } else {
            // ψ^i(κ), from i = 1
            let mut mask = field.psi(&kappa);
            for x_i in &blocks[..m - 1] {
                sum = xor(&sum, &apply(e, &xor(x_i, &mask)));
                mask = field.psi(&mask);
            }
            if r < 16 {
                sum = xor(&sum, &mask);
            }
        }
        apply(e, &sum)
    }

    /// `VAuth(seed, strings)`.
    pub fn vauth(&self, seed: &[u8], strings: &[&[u8]]) -> Vec<u8> {
        assert!(strings.len() <= 254, "too many strings");
        if strings.is_empty() {
            return self.pauth(seed, &[0x00]);
        }
        let mut sum = zeros(16);
        for (i, x_i) in (1..=254).zip(strings) {
            sum = xor(&sum, &self.pauth(seed, &cat(&[&[i], x_i])));
        }
        self.pauth(seed, &cat(&[&[0x00], &sum]))
    }

    fn delta_0(&self) -> Vec<u8> {
        apply(self.e, &self.fstr)
    }

    fn paead(&self, scheme: &str, nonce: &[u8], header: &[u8], msg: &[u8]) -> (Vec<u8>, Vec<u8>) {
        assert_eq!(nonce.len(), 16, "|N|");
        let Self { e, d, field, .. } = *self;
        let core = if scheme == "paead1" { e } else { d };
        let blocks = at_least_one_block(msg, 16);
        let (m, m_m) = (blocks.len(), blocks[blocks.len() - 1]);

        let delta_1 = field.psi(&self.delta_0());
        // Γ_i, from i = 1
        let mut gamma = field.psi(&apply(e, &xor(nonce, &delta_1)));
        let mut ct = vec![];
        let mut sum = zeros(16);
        for m_i in &blocks[..m - 1] {
            ct.extend(xor(&apply(core, &xor(m_i, &gamma)), &gamma));
            sum = xor(&sum, m_i);
            gamma = field.psi(&gamma);
        }

        let stream = apply(e, &xor(&be128(8 * m_m.len()), &gamma));
        let c_m = xor(m_m, &stream);
        for term in [fill(&c_m, 16), stream, field.psi(&gamma), delta_1] {
            sum = xor(&sum, &term);
        }
        ct.extend(c_m);
        (ct, xor(&apply(e, &sum), header))
    }

    /// C_i = M_i ^ E(T ^ be128(i)), i from 1
    fn dae(&self, tag: Vec<u8>, msg: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let mut ct = vec![];
        for (i, m_i) in (1..).zip(msg.chunks(16)) {
            ct.extend(xor(m_i, &apply(self.e, &xor(&tag, &be128(i)))));
        }
        (ct, tag)
    }
}
