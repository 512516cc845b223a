//! A user's own block cipher, shaped like the driver of a hardware AES engine.

use core::hint::black_box;
use masked_aead::gocb::cipher::{
    Block, BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherDecrypt, BlockCipherEncBackend,
    BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut, Key, KeyInit, KeySizeUser,
    ParBlocksSizeUser,
    consts::{U1, U16},
};

/// It encrypts nothing: `black_box` stands for the engine's registers, so that only the mode's code is weighed.
pub struct Engine;

/// Its own inverse. It does not leave zero as it is, or OCB3's masks would look like cleared stack.
fn stand_in(block: Block<Engine>) -> Block<Engine> {
    black_box((!u128::from_ne_bytes(block.into())).to_ne_bytes().into())
}

impl KeySizeUser for Engine {
    type KeySize = U16;
}

impl BlockSizeUser for Engine {
    type BlockSize = U16;
}

impl ParBlocksSizeUser for Engine {
    type ParBlocksSize = U1;
}

impl KeyInit for Engine {
    fn new(key: &Key<Self>) -> Self {
        black_box(key);
        Self
    }
}

impl BlockCipherEncBackend for Engine {
    fn encrypt_block(&self, mut block: InOut<'_, '_, Block<Self>>) {
        *block.get_out() = stand_in(block.clone_in());
    }
}

impl BlockCipherDecBackend for Engine {
    fn decrypt_block(&self, mut block: InOut<'_, '_, Block<Self>>) {
        *block.get_out() = stand_in(block.clone_in());
    }
}

impl BlockCipherEncrypt for Engine {
    fn encrypt_with_backend(&self, work: impl BlockCipherEncClosure<BlockSize = U16>) {
        work.call(self);
    }
}

impl BlockCipherDecrypt for Engine {
    fn decrypt_with_backend(&self, work: impl BlockCipherDecClosure<BlockSize = U16>) {
        work.call(self);
    }
}
