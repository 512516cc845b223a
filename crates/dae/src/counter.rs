//! The encryption of DAE and DAEAD, C_i = M_i ^ E(T ^ be128(i)) for i from 1: `docs/spec/pae-dae.md`.

use aes_kernels::{
    BLOCK_LEN, Block, Cipher,
    linear::{Crossing, Linear, Offsets, Progression, RUN},
};
use cpu::bytes::take;
use mode::Buf;

/// Encrypts or decrypts the message from byte `offset`, a multiple of 16.
#[inline(always)]
pub fn apply<C: Cipher>(cipher: C, tag: Block, offset: u64, mut buffer: Buf<'_, '_>) {
    let done = offset / BLOCK_LEN as u64;
    let count = buffer.len() / BLOCK_LEN;
    cipher.counter(Linear::new(cipher, Counter(tag), done), take(&mut buffer, count * BLOCK_LEN));
    if !buffer.is_empty() {
        cipher.encrypt(Counter(tag).at(done + count as u64 + 1)).apply_to(buffer);
    }
}

/// The blocks T ^ be128(i).
pub struct Counter(pub Block);

impl Counter {
    #[inline(always)]
    pub fn at(&self, index: u64) -> Block {
        self.0 ^ Block::from_be(index.into())
    }
}

impl Progression for Counter {
    #[inline(always)]
    fn offsets(&self) -> &Offsets {
        const BASIS: [Block; 5] =
            [Block::from_be(1), Block::from_be(2), Block::from_be(4), Block::from_be(8), Block::from_be(16)];
        const { &Offsets::spanning(BASIS) }
    }

    #[inline(always)]
    fn base<C: Cipher>(&mut self, _: C, done: u64) -> Block {
        self.at(done)
    }

    #[inline(always)]
    fn cross<C: Cipher>(&mut self, _: C, done: u64) -> Crossing {
        let step = Block::from_be((done ^ (done - RUN as u64)).into());
        Crossing { to_last: step, to_next: step }
    }
}
