//! Sealing a range of a message into memory. A record is the range that has it all.

use crate::{CHUNK_LEN, Chunked, Error, Suite, keys::MessageKey, layout::chunk_at};
use aead::{AeadInOut, inout::InOutBuf};
use alloc::vec::Vec;

/// Where a range ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    OfChunk,
    /// The short chunk follows the whole ones, even if it is empty.
    OfMessage,
}

impl<S: Suite> MessageKey<S> {
    /// The strings of `before`, and then the sealed chunks of the message's `bytes` from `offset` on.
    pub fn seal_range(
        &self,
        before: &[&[u8]],
        offset: u64,
        bytes: &[u8],
        end: End,
    ) -> Result<Vec<u8>, Error> {
        let whole_chunks = bytes.chunks_exact(CHUNK_LEN);
        let rest = whole_chunks.remainder();
        if !offset.is_multiple_of(CHUNK_LEN as u64) || end == End::OfChunk && !rest.is_empty() {
            return Err(Error::Misaligned);
        }
        if offset.saturating_add(bytes.len() as u64) > Chunked::<S>::MAX_MESSAGE_LEN {
            return Err(Error::TooLong);
        }

        let last_chunk = (end == End::OfMessage).then_some(rest);
        let tags_len = (whole_chunks.len() + usize::from(last_chunk.is_some())) * Chunked::<S>::TAG_LEN;
        let len = before.iter().map(|string| string.len()).sum::<usize>() + bytes.len() + tags_len;
        let mut sealed = Vec::with_capacity(isize::try_from(len).or(Err(Error::TooLong))? as usize);
        for string in before {
            sealed.extend_from_slice(string);
        }
        for (index, chunk) in (chunk_at(offset)..).zip(whole_chunks.chain(last_chunk)) {
            // Growing by a chunk at a time leaves the zeros in the cache for the cipher to overwrite.
            let start = sealed.len();
            sealed.resize(start + chunk.len(), 0);
            let buffer = InOutBuf::new(chunk, &mut sealed[start..]).expect("grown by the chunk's length");
            let tag = self.aead.encrypt_inout_detached(&self.nonce(index), &[], buffer);
            sealed.extend_from_slice(&tag.or(Err(Error::TooLong))?);
        }
        Ok(sealed)
    }
}
