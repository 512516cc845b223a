//! Sealing a part of a message into memory. A record is the part that has it all.

use crate::{CHUNK_LEN, Error, layout::chunk_at, message_key::ChunkCipher};
use alloc::vec::Vec;

/// Where a part ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    /// Every chunk of it is whole.
    OfChunk,
    /// The short chunk follows the whole ones, even if it is empty.
    OfMessage,
}

/// A range of a message, of a shape that can be sealed.
pub struct Part<'a, K: ?Sized> {
    key: &'a K,
    offset: u64,
    bytes: &'a [u8],
    end: End,
}

impl<'a, K: ChunkCipher + ?Sized> Part<'a, K> {
    /// The message's `bytes` from `offset` on.
    pub fn new(key: &'a K, offset: u64, bytes: &'a [u8], end: End) -> Result<Self, Error> {
        let is_whole_chunks = bytes.len().is_multiple_of(CHUNK_LEN);
        if !offset.is_multiple_of(CHUNK_LEN as u64) || end == End::OfChunk && !is_whole_chunks {
            return Err(Error::Misaligned);
        }
        if offset.saturating_add(bytes.len() as u64) > key.layout().max_message_len() {
            return Err(Error::TooLong);
        }
        Ok(Self { key, offset, bytes, end })
    }

    /// Its length with its tags.
    pub fn sealed_len(&self) -> usize {
        let chunks = self.bytes.len() / CHUNK_LEN + usize::from(self.end == End::OfMessage);
        self.bytes.len() + chunks * self.key.layout().tag_len
    }

    /// Fills `sealed`, which has [`sealed_len`](Self::sealed_len) bytes.
    #[cfg(feature = "std")]
    pub fn seal_into(&self, sealed: &mut [u8]) -> Result<(), Error> {
        let mut done = 0;
        for (index, chunk) in self.chunks() {
            done += self.key.seal_into(index, chunk, &mut sealed[done..])?;
        }
        Ok(())
    }

    /// The strings of `before`, and then the sealed part.
    pub(crate) fn seal_after(&self, before: &[&[u8]]) -> Result<Vec<u8>, Error> {
        let len = before.iter().map(|string| string.len()).sum::<usize>() + self.sealed_len();
        let mut sealed = Vec::with_capacity(isize::try_from(len).or(Err(Error::TooLong))? as usize);
        for string in before {
            sealed.extend_from_slice(string);
        }
        for (index, chunk) in self.chunks() {
            // Growing by a chunk at a time leaves the zeros in the cache for the cipher to overwrite.
            let start = sealed.len();
            sealed.resize(start + chunk.len() + self.key.layout().tag_len, 0);
            self.key.seal_into(index, chunk, &mut sealed[start..])?;
        }
        Ok(sealed)
    }

    fn chunks(&self) -> impl Iterator<Item = (u64, &'a [u8])> {
        let whole_chunks = self.bytes.chunks_exact(CHUNK_LEN);
        let last_chunk = (self.end == End::OfMessage).then_some(whole_chunks.remainder());
        (chunk_at(self.offset)..).zip(whole_chunks.chain(last_chunk))
    }
}
