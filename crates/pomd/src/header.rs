//! The associated data, which the chain reads beside the message.

use crate::function::Block;
use mode::Chunk;

/// What is still to be read.
#[derive(Clone, Default)]
pub struct Header<'a> {
    piece: &'a [u8],
    later: &'a [&'a [u8]],
    /// In all the pieces.
    remaining: u64,
    /// Whether a block has been cut short by the end.
    pub was_short: bool,
}

impl<'a> Header<'a> {
    pub fn whole(header: &'a [u8]) -> Self {
        Self { piece: header, remaining: header.len() as u64, ..Self::default() }
    }

    /// `len` is the length of them all.
    pub fn in_pieces(pieces: &'a [&'a [u8]], len: u64) -> Self {
        Self { later: pieces, remaining: len, ..Self::default() }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.remaining == 0
    }

    /// The next block, padded. At the end that is the padding alone.
    #[inline(always)]
    pub fn next_block<B: Block>(&mut self) -> B {
        let Some(bytes) = self.piece.split_off(..B::LEN) else { return self.gather() };
        self.remaining -= B::LEN as u64;
        B::padded(bytes)
    }

    #[cold]
    #[inline(never)]
    fn gather<B: Block>(&mut self) -> B {
        let len = self.remaining.min(B::LEN as u64) as usize;
        let (mut bytes, mut filled) = (B::Bytes::ZERO, 0);
        while filled < len {
            if self.piece.is_empty() {
                self.piece = self.later.split_off_first().expect("bytes remain");
            }
            let part;
            (part, self.piece) = self.piece.split_at(self.piece.len().min(len - filled));
            bytes.as_mut()[filled..][..part.len()].copy_from_slice(part);
            filled += part.len();
        }
        self.remaining -= len as u64;
        self.was_short |= len < B::LEN;
        B::padded(&bytes.as_ref()[..len])
    }
}
