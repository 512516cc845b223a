//! Where the masks come from: mask(i, role) and hmask(i, role) in the specification, `docs/spec/gocb.md`.

use aes_kernels::{Block, Cipher, Masks};

/// Which input a mask serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The associated data: hmask in the specification.
    Header,
    /// The message: mask.
    Message,
}

/// What a mask is for. The numbers are the specification's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Whole block number i, from 1.
    WholeBlock = 0,
    /// The tail that follows i whole blocks.
    Tail = 1,
    /// The tag, after i whole blocks.
    Tag = 2,
    /// The tag, after i whole blocks and a tail.
    TagAfterTail = 3,
}

/// An instance's sizes, in bytes.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub nonce: usize,
    pub tag: usize,
}

/// A keyed mask generator.
pub trait Generator: Clone + Send + Sync {
    /// The longest message or header, in bytes.
    const MAX_LEN: u64;
    /// The one nonce length that it takes, if it is not any.
    const NONCE_LEN: Option<usize> = None;
    /// What it derives from a nonce.
    type Cursor: Clone + Send + Sync;

    /// Derives what it needs from the key.
    fn derive<C: Cipher>(cipher: C, sizes: Sizes) -> Self;

    /// Begins a message.
    fn cursor<C: Cipher>(&self, cipher: C, nonce: &[u8]) -> Self::Cursor;

    /// The masks of `count` whole blocks, from number `done` + 1 on.
    fn masks<'a, C: Cipher>(
        &'a self,
        cipher: C,
        cursor: &'a mut Self::Cursor,
        part: Part,
        done: u64,
        count: u64,
    ) -> impl Masks<C>;

    /// Any one mask.
    fn mask<C: Cipher>(
        &self,
        cipher: C,
        cursor: &mut Self::Cursor,
        part: Part,
        index: u64,
        role: Role,
    ) -> Block;
}

/// A generator whose [`cursor`](Generator::cursor) is one cipher call, which a batch makes for all its packets at once.
pub trait OneCallPerNonce: Generator {
    /// That call's input.
    fn nonce_block<C: Cipher>(&self, cipher: C, nonce: &[u8]) -> Block;

    /// The cursor, from that call's output.
    fn cursor_from<C: Cipher>(&self, cipher: C, nonce: &[u8], encrypted: Block) -> Self::Cursor;
}
