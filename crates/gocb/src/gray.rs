//! OCB3's masks: (4·gray(i) + role)·L, from an offset that the nonce gives.

use crate::generator::{Generator, Part};
use lanes::aes::{
    Block, Cipher, Vector,
    kernels::Masks,
    linear::{GROUP, Linear, Offsets, Progression},
};
use masking::{Be128, Double, gray};

/// Enough for every step within 256 KiB. Rarer steps take a product, which keeps key setup short.
const DOUBLINGS: usize = 16;

#[derive(Clone)]
pub struct Gray {
    offsets: Offsets,
    /// 2^k·L.
    doublings: [Block; DOUBLINGS],
    /// The tag's length, where it goes in the nonce block.
    tag_bits: Block,
}

impl Gray {
    /// 4·gray(`index`)·L, by a carry-less product.
    #[inline(always)]
    fn product<C: Cipher>(&self, cipher: C, index: u64) -> Block {
        if index == 0 {
            return Block::ZERO;
        }
        let (factor, l) = (4 * gray(index), cipher.splat(Block::from_le(self.doublings[0].be())));
        let upper = l.carryless::<true>(factor);
        let product = l.carryless::<false>(factor) ^ upper.shift_bytes(8) ^ upper.carryless::<true>(0x87);
        Block::from_be(product.first().le())
    }
}

/// The message's masks start from the nonce's offset, and the header's from zero.
#[inline(always)]
fn origin(start: Block, part: Part) -> Block {
    if part == Part::Message { start } else { Block::ZERO }
}

impl Generator for Gray {
    const MAX_LEN: u64 = 1 << 50;
    type Cursor = Block;

    #[inline(always)]
    fn new<C: Cipher>(cipher: C, tag_len: usize) -> Self {
        let mut l = Be128::from_bytes(cipher.encrypt(Block::ZERO).bytes());
        let mut doublings = [Block::ZERO; DOUBLINGS];
        for doubling in &mut doublings {
            (*doubling, l) = (Block::new(*l.bytes()), l.double());
        }
        // gray(2^k) = 2^k + 2^(k - 1).
        let mut basis = [doublings[2].le(); 5];
        for k in 1..5 {
            basis[k] = (doublings[k + 2] ^ doublings[k + 1]).le();
        }
        let tag_bits = Block::from_be((8 * tag_len as u128 % 128) << 121);
        Self { offsets: Offsets::spanning(basis), doublings, tag_bits }
    }

    #[inline(always)]
    fn start<C: Cipher>(&self, cipher: C, nonce: &[u8]) -> Block {
        let bottom = nonce[nonce.len() - 1] % 64;
        let marked = cipher.splat(Block::filled(nonce)).shift_bytes(1) ^ cipher.splat(Block::from_le(1));
        let aligned = marked.shift_bytes(15 - nonce.len() as i32) & cipher.splat(Block::from_be(!63));
        let top = cipher.encrypt(aligned.first() ^ self.tag_bits).be();
        let stretch = ((top ^ top << 8) >> 64) as u64;
        Block::from_be(top << bottom | u128::from(stretch >> 1 >> (63 - bottom)))
    }

    #[inline(always)]
    fn masks<'a, C: Cipher>(
        &'a self,
        cipher: C,
        start: &'a mut Block,
        part: Part,
        done: u64,
    ) -> impl Masks<C> {
        Linear::new(cipher, Walk { key: self, origin: origin(*start, part) }, done)
    }

    #[inline(always)]
    fn mask<C: Cipher>(&self, cipher: C, start: &mut Block, part: Part, index: u64, role: u8) -> Block {
        let mut mask = self.product(cipher, index - index % GROUP as u64) ^ self.offsets.at(index);
        for bit in 0..2 {
            if role >> bit & 1 == 1 {
                mask ^= self.doublings[bit];
            }
        }
        mask ^ origin(*start, part)
    }
}

struct Walk<'a> {
    key: &'a Gray,
    origin: Block,
}

impl Progression for Walk<'_> {
    #[inline(always)]
    fn offsets(&self) -> &Offsets {
        &self.key.offsets
    }

    #[inline(always)]
    fn base<C: Cipher>(&mut self, cipher: C, done: u64) -> Block {
        self.origin ^ self.key.product(cipher, done)
    }

    #[inline(always)]
    fn cross<C: Cipher>(&mut self, cipher: C, base: Block, done: u64) -> (Block, Block) {
        let next = match self.key.doublings.get(done.trailing_zeros() as usize + 2) {
            Some(&step) => base ^ self.key.offsets.at(GROUP as u64 - 1) ^ step,
            None => self.base(cipher, done),
        };
        (next, next)
    }
}
