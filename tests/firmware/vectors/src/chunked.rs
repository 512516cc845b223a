//! The vectors of the chunked format, through the calls that need no allocator.

use crate::{MESSAGE_START, Verdict, ensure, is_pattern, take_pattern};
use core::convert::Infallible;
use masked_aead::{
    aead::rand_core::{TryCryptoRng, TryRng, utils::next_word_via_fill},
    chunked::{CHUNK_LEN, Chunked, KeyInit, Suite},
    pomd::sha2::{Digest, Sha256},
};

/// One message, and what it seals to.
pub struct Known {
    pub key: &'static [u8],
    pub salt: &'static [u8],
    pub context: &'static [u8],
    pub commitment: &'static [u8],
    pub message_len: usize,
    pub sealed_sha256: [u8; 32],
}

/// Seals each chunk, and opens it again.
pub fn check<S: Suite>(known: &Known, scratch: &mut [u8]) -> Verdict {
    let key = Chunked::<S>::new_from_slice(known.key).unwrap();
    let mut sealer = key.sealer_with_rng(known.context, &mut Salt(known.salt)).unwrap();
    ensure(sealer.header().ends_with(known.commitment), "wrong commitment")?;
    let opener = key.opener(known.context, sealer.header()).or(Err("the header is refused"))?;

    let mut hash = Sha256::new_with_prefix(sealer.header());
    // The last chunk is always short, so it may be empty.
    for (index, start) in (0..).zip((0..=known.message_len).step_by(CHUNK_LEN)) {
        let len = CHUNK_LEN.min(known.message_len - start);
        let chunk = take_pattern(&mut &mut *scratch, len, MESSAGE_START + start);
        let tag = sealer.seal_chunk(chunk.into()).or(Err("a chunk is not sealed"))?;
        let sealed = &mut scratch[..len + tag.len()];
        sealed[len..].copy_from_slice(&tag);
        hash.update(&sealed);

        let opened = opener.open_chunk(index, sealed).or(Err("a chunk is refused"))?;
        ensure(opened.len() == len && is_pattern(opened, MESSAGE_START + start), "wrong plaintext")?;
    }
    ensure(hash.finalize() == known.sealed_sha256, "wrong sealed message")
}

/// A generator that gives the vector's salt.
struct Salt(&'static [u8]);

impl TryRng for Salt {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.copy_from_slice(self.0.split_off(..bytes.len()).expect("the salt is used up"));
        Ok(())
    }
}

impl TryCryptoRng for Salt {}
