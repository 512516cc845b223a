//! The associated data, which the chain reads beside the message.

use crate::block::{PomdBlock, Size};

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
    #[inline(always)]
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
    #[cfg_attr(favours_speed, inline(always))]
    pub fn next_block<S: Size>(&mut self) -> PomdBlock<S> {
        if self.piece.len() >= S::LEN {
            let block = PomdBlock::padded(&self.piece[..S::LEN]);
            self.piece = &self.piece[S::LEN..];
            self.remaining -= S::LEN as u64;
            return block;
        }
        if self.piece.len() as u64 == self.remaining {
            self.remaining = 0;
            self.was_short = true;
            return PomdBlock::padded(core::mem::take(&mut self.piece));
        }
        // By value, since a reference would keep all of the caller's state out of registers.
        let block;
        (block, *self) = self.clone().gather();
        block
    }

    /// The next block, where it spans pieces.
    #[cold]
    #[inline(never)]
    fn gather<S: Size>(mut self) -> (PomdBlock<S>, Self) {
        let len = self.remaining.min(S::LEN as u64) as usize;
        let mut bytes = S::ZERO;
        let mut filled = 0;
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
        self.was_short |= len < S::LEN;
        (PomdBlock::padded(&bytes.as_ref()[..len]), self)
    }
}
