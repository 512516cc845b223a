//! C_i = M_i ^ E(T ^ be128(i)).

use lanes::{
    aes::{
        Block, Cipher, Engine,
        kernels::counter,
        linear::{Linear, Offsets, Progression},
    },
    bytes::take,
    with_cipher,
};
use mode::Buf;

/// The blocks T ^ be128(i).
struct Counter(Block);

impl Counter {
    #[inline(always)]
    fn at(&self, index: u64) -> Block {
        self.0 ^ Block::from_be(index.into())
    }
}

impl Progression for Counter {
    #[inline(always)]
    fn offsets(&self) -> &Offsets {
        const { &Offsets::spanning([1 << 120, 2 << 120, 4 << 120, 8 << 120, 16 << 120]) }
    }

    #[inline(always)]
    fn base<C: Cipher>(&mut self, _: C, done: u64) -> Block {
        self.at(done)
    }

    #[inline(always)]
    fn cross<C: Cipher>(&mut self, _: C, _: Block, done: u64) -> (Block, Block) {
        (self.at(done), self.at(done))
    }
}

/// Encrypts or decrypts the message from byte `offset`, a multiple of 16.
#[inline(always)]
pub fn apply(engine: Engine<'_>, tag: Block, offset: u64, mut buffer: Buf<'_, '_>) {
    with_cipher!(engine, |cipher| {
        let (done, whole) = (offset / 16, buffer.len() & !15);
        counter(cipher, &mut Linear::new(cipher, Counter(tag), done), take(&mut buffer, whole));
        if !buffer.is_empty() {
            let stream = cipher.encrypt(Counter(tag).at(done + whole as u64 / 16 + 1));
            (Block::filled(buffer.get_in()) ^ stream).write(buffer.get_out());
        }
    });
}
