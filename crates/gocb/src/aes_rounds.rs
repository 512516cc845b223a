//! The masks of A1 and A2: one or two AES rounds on a counter, keyed afresh for each chunk of the message.

use crate::generator::{Generator, Part};
use lanes::aes::{
    Block, Cipher, Vector,
    kernels::Masks,
    linear::{Linear, Offsets, Progression},
};

#[derive(Clone)]
pub struct AesRounds<const ROUNDS: usize> {
    /// G, in A2.
    round_key: Block,
    /// H.
    header_offset: Block,
}

#[derive(Clone)]
pub struct Cursor {
    nonce: Block,
    /// The chunk last used, and its F.
    chunk: u64,
    chunk_key: Block,
}

impl Cursor {
    #[inline(always)]
    fn derive<C: Cipher>(cipher: C, nonce: Block, chunk: u64) -> Self {
        Self { nonce, chunk, chunk_key: cipher.encrypt(nonce ^ Block::from_be((1 << 31 | chunk).into())) }
    }

    #[inline(always)]
    fn key_of<C: Cipher>(&mut self, cipher: C, chunk: u64) -> Block {
        if chunk != self.chunk {
            *self = Self::derive(cipher, self.nonce, chunk);
        }
        self.chunk_key
    }
}

impl<const ROUNDS: usize> AesRounds<ROUNDS> {
    /// W.
    const CHUNK_BLOCKS: u64 = if ROUNDS == 1 { 1 << 6 } else { 1 << 30 };

    const OFFSETS: &Offsets = &Offsets::spanning([
        Self::spread(4).le(),
        Self::spread(8).le(),
        Self::spread(16).le(),
        Self::spread(32).le(),
        Self::spread(64).le(),
    ]);

    /// v mod 4W, repeated across a block.
    #[inline(always)]
    const fn spread(v: u64) -> Block {
        let half =
            if ROUNDS == 1 { (v & 0xff) * 0x0101_0101_0101_0101 } else { (v & 0xffff_ffff) * 0x1_0000_0001 };
        Block::from_le((half as u128) << 64 | half as u128)
    }

    /// aes1 or aes2, from F ^ v, and then the header's offset.
    #[inline(always)]
    fn hash<C: Cipher>(&self, cipher: C, part: Part, mut state: C::Vector) -> C::Vector {
        if ROUNDS == 2 {
            state = state.round(cipher.splat(self.round_key));
        }
        state.round(cipher.splat(if part == Part::Header { self.header_offset } else { Block::ZERO }))
    }
}

impl<const ROUNDS: usize> Generator for AesRounds<ROUNDS> {
    const MAX_LEN: u64 = if ROUNDS == 1 { 1 << 40 } else { 1 << 50 };
    const NONCE_LEN: Option<usize> = Some(12);
    type Cursor = Cursor;

    #[inline(always)]
    fn new<C: Cipher>(cipher: C, _: usize) -> Self {
        let constants = cipher.encrypt_each([Block::ZERO, Block::from_be(1)]);
        Self { round_key: constants[0], header_offset: constants[ROUNDS - 1] }
    }

    #[inline(always)]
    fn start<C: Cipher>(&self, cipher: C, nonce: &[u8]) -> Cursor {
        Cursor::derive(cipher, Block::filled(&nonce[..12]), 0)
    }

    #[inline(always)]
    fn masks<'a, C: Cipher>(
        &'a self,
        cipher: C,
        cursor: &'a mut Cursor,
        part: Part,
        done: u64,
    ) -> impl Masks<C> {
        Linear::new(cipher, Walk { key: self, cursor, part }, done)
    }

    #[inline(always)]
    fn mask<C: Cipher>(&self, cipher: C, cursor: &mut Cursor, part: Part, index: u64, role: u8) -> Block {
        let input =
            cursor.key_of(cipher, index / Self::CHUNK_BLOCKS) ^ Self::spread(4 * index + u64::from(role));
        self.hash(cipher, part, cipher.splat(input)).first()
    }
}

struct Walk<'a, const ROUNDS: usize> {
    key: &'a AesRounds<ROUNDS>,
    cursor: &'a mut Cursor,
    part: Part,
}

impl<const ROUNDS: usize> Progression for Walk<'_, ROUNDS> {
    #[inline(always)]
    fn offsets(&self) -> &Offsets {
        AesRounds::<ROUNDS>::OFFSETS
    }

    #[inline(always)]
    fn base<C: Cipher>(&mut self, cipher: C, done: u64) -> Block {
        self.cursor.key_of(cipher, done / AesRounds::<ROUNDS>::CHUNK_BLOCKS)
            ^ AesRounds::<ROUNDS>::spread(4 * done)
    }

    #[inline(always)]
    fn cross<C: Cipher>(&mut self, cipher: C, _: Block, done: u64) -> (Block, Block) {
        // A chunk's last block still has that chunk's key.
        let last = self.cursor.chunk_key ^ AesRounds::<ROUNDS>::spread(4 * done);
        (last, self.base(cipher, done))
    }

    #[inline(always)]
    fn finish<C: Cipher>(&self, cipher: C, values: C::Vector) -> C::Vector {
        self.key.hash(cipher, self.part, values)
    }
}
