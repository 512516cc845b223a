//! OCB3's masks, which [RFC 7253] calls offsets: `docs/spec/gocb.md`, "OCB3".
//!
//! The RFC steps from one offset to the next, Offset_i = Offset_(i-1) ^ L_ntz(i) (section 4.2). Those steps are a Gray
//! code's, so in closed form Offset_i = Offset_0 ^ 4·gray(i)·L_*. That is linear in i, which lets a whole vector of
//! offsets come from a table, and any one from a single product.
//!
//! [RFC 7253]: https://www.rfc-editor.org/rfc/rfc7253

use crate::generator::{Generator, OneCallPerNonce, Part, Role, Sizes};
use aes_kernels::{
    BLOCK_LEN, Block, Cipher, Masks,
    linear::{Crossing, Linear, Offsets, Progression, RUN, RUN_BITS},
};
use masking::{Be128, Double, gray};

/// These steps between runs serve 31 crossings of 32. The others take a product, which keeps a key small.
const TABULATED: usize = 5;

/// The nonce's last six bits, "bottom", choose a shift of the stretch and do not go through the cipher (section 4.2).
const BOTTOM: u8 = 0b11_1111;

/// What comes from the key (section 4.1).
#[derive(Clone)]
pub struct Ocb3Masks {
    /// 4·gray(i)·L_* for small i.
    offsets: Offsets,
    /// L_* = E(zeros).
    l_star: Block,
    /// L_$ = 2·L_*.
    l_dollar: Block,
    /// From the base of a run to that of the next, if that follows 32, 64, 128, 256 or 512 blocks or an odd multiple.
    steps: [Block; TABULATED],
    /// The RFC's Nonce without N: the tag's length in its top seven bits, and a one bit before N's place.
    nonce_frame: Block,
}

impl Ocb3Masks {
    /// A small device keeps this frame apart from the cipher's, to spare its stack.
    #[cfg_attr(small_device, inline(never))]
    #[cfg_attr(not(small_device), inline(always))]
    fn from_l_star(l_star: Block, sizes: Sizes) -> Self {
        let mut multiple = Be128::from_bytes(l_star.bytes()).double();
        let l_dollar = Block::new(*multiple.bytes());
        // L_i = 2^(i + 2)·L_*.
        let mut l = [Block::ZERO; RUN_BITS + TABULATED];
        for l_i in &mut l {
            multiple = multiple.double();
            *l_i = Block::new(*multiple.bytes());
        }

        // gray(1) = 1, and otherwise gray(2^k) = 2^k + 2^(k - 1).
        let mut basis = [l[0]; RUN_BITS];
        for k in 1..RUN_BITS {
            basis[k] = l[k] ^ l[k - 1];
        }

        // The RFC's step L_ntz follows block 31 of a run, and gray(31) = 16.
        let mut steps = [l[RUN_BITS - 1]; TABULATED];
        for (step, &l_ntz) in steps.iter_mut().zip(&l[RUN_BITS..]) {
            *step ^= l_ntz;
        }

        let mut nonce_frame = [0; BLOCK_LEN];
        nonce_frame[0] = (8 * sizes.tag % 128) as u8 * 2;
        nonce_frame[BLOCK_LEN - 1 - sizes.nonce] |= 1;

        Self { offsets: Offsets::spanning(basis), l_star, l_dollar, steps, nonce_frame: nonce_frame.into() }
    }

    /// 4·gray(`index`)·L_*, for a multiple of 32.
    #[inline(always)]
    fn far_offset<C: Cipher>(&self, cipher: C, index: u64) -> Block {
        if index == 0 { Block::ZERO } else { cipher.times(self.offsets.at(1), gray(index)) }
    }
}

/// The message's offsets start from Offset_0 (section 4.2), and the header's from zero (section 4.1).
#[inline(always)]
fn origin(offset_0: Block, part: Part) -> Block {
    if part == Part::Message { offset_0 } else { Block::ZERO }
}

impl Generator for Ocb3Masks {
    const MAX_LEN: u64 = 1 << 50;
    /// Offset_0.
    type Cursor = Block;

    #[inline(always)]
    fn derive<C: Cipher>(cipher: C, sizes: Sizes) -> Self {
        Self::from_l_star(cipher.encrypt(Block::ZERO), sizes)
    }

    #[inline(always)]
    fn cursor<C: Cipher>(&self, cipher: C, nonce: &[u8]) -> Block {
        self.cursor_from(cipher, nonce, cipher.encrypt(self.nonce_block(cipher, nonce)))
    }

    #[inline(always)]
    fn masks<'a, C: Cipher>(
        &'a self,
        cipher: C,
        offset_0: &'a mut Block,
        part: Part,
        done: u64,
        _: u64,
    ) -> impl Masks<C> {
        Linear::new(cipher, GrayCode { key: self, origin: origin(*offset_0, part) }, done)
    }

    #[inline(always)]
    fn mask<C: Cipher>(&self, cipher: C, offset_0: &mut Block, part: Part, index: u64, role: Role) -> Block {
        let offset_i = match self.offsets.tabulated(index) {
            Some(offset) => offset,
            None => self.far_offset(cipher, index - index % RUN as u64) ^ self.offsets.at(index),
        };
        let for_role = match role {
            Role::WholeBlock => Block::ZERO,
            Role::Tail => self.l_star,
            Role::Tag => self.l_dollar,
            Role::TagAfterTail => self.l_star ^ self.l_dollar,
        };
        offset_i ^ for_role ^ origin(*offset_0, part)
    }
}

impl OneCallPerNonce for Ocb3Masks {
    /// The RFC's Nonce, without bottom (section 4.2).
    #[inline(always)]
    fn nonce_block<C: Cipher>(&self, cipher: C, nonce: &[u8]) -> Block {
        let at_the_end = cipher.shift_bytes(Block::from_nonce(nonce), (BLOCK_LEN - nonce.len()) as i32);
        (at_the_end & Block::from_be(!(BOTTOM as u128))) ^ self.nonce_frame
    }

    /// Offset_0: the 128 bits of Stretch = Ktop ‖ (Ktop\[1..64\] ^ Ktop\[9..72\]) that begin at bottom (section 4.2).
    #[inline(always)]
    fn cursor_from<C: Cipher>(&self, cipher: C, nonce: &[u8], ktop: Block) -> Block {
        let bottom = nonce[nonce.len() - 1] & BOTTOM;
        cipher.bit_window(ktop, ktop ^ cipher.shift_bytes(ktop, -1), bottom)
    }
}

/// `origin` ^ 4·gray(i)·L_*.
struct GrayCode<'a> {
    key: &'a Ocb3Masks,
    origin: Block,
}

impl Progression for GrayCode<'_> {
    #[inline(always)]
    fn offsets(&self) -> &Offsets {
        &self.key.offsets
    }

    #[inline(always)]
    fn base<C: Cipher>(&mut self, cipher: C, done: u64) -> Block {
        self.origin ^ self.key.far_offset(cipher, done)
    }

    /// The RFC's own step, from block `done` - 1. Block `done` then has offset zero, so its mask is the next base.
    #[inline(always)]
    fn cross<C: Cipher>(&mut self, cipher: C, done: u64) -> Crossing {
        let step = match self.key.steps.get(done.trailing_zeros() as usize - RUN_BITS) {
            Some(&step) => step,
            None => self.key.far_offset(cipher, done ^ (done - RUN as u64)),
        };
        Crossing { to_last: step, to_next: step }
    }
}
