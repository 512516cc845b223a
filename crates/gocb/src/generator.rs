//! Where the masks come from.

use lanes::aes::{Block, Cipher, kernels::Masks};

/// Which input a mask serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The associated data: hmask in the specification.
    Header,
    /// The message: mask.
    Message,
}

/// The roles of the masks that follow the whole blocks, which have role 0.
pub const TAIL: u8 = 1;
pub const TAG: u8 = 2;
pub const TAG_AFTER_TAIL: u8 = 3;

/// A keyed mask generator.
pub trait Generator: Clone + Send + Sync {
    /// The longest message or header, in bytes.
    const MAX_LEN: u64;
    /// The one nonce length that it takes, if it is not any.
    const NONCE_LEN: Option<usize> = None;
    /// What it keeps for one message.
    type Cursor: Clone + Send + Sync;

    fn new<C: Cipher>(cipher: C, tag_len: usize) -> Self;

    fn start<C: Cipher>(&self, cipher: C, nonce: &[u8]) -> Self::Cursor;

    /// The masks of role 0, from block `done` + 1 on.
    fn masks<'a, C: Cipher>(
        &'a self,
        cipher: C,
        cursor: &'a mut Self::Cursor,
        part: Part,
        done: u64,
    ) -> impl Masks<C>;

    /// A mask of another role.
    fn mask<C: Cipher>(
        &self,
        cipher: C,
        cursor: &mut Self::Cursor,
        part: Part,
        index: u64,
        role: u8,
    ) -> Block;
}
