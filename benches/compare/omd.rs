//! Plain OMD, which p-OMD's paper measures itself against: Cogliani, Maimuţ, Naccache, do Canto, Reyhanitabar, Vaudenay
//! and Vizár, *OMD: A Compression Function Mode of Operation for Authenticated Encryption*.
//!
//! It is a baseline and not a scheme. It makes OMD's calls, on whole blocks only, and its bytes are not checked.

use masked_aead::masking::{Be256, Gray};
use masked_aead_bench::{
    subjects::{Operation, sealing},
    timing::Job,
};
use sha2::block_api::compress256;

const BLOCK_LEN: usize = 32;

/// The `sha2` crate's compression function, keyed as in p-OMD's portable back end.
fn compress(chain: Be256, input: &[u8; BLOCK_LEN]) -> Be256 {
    let mut words = std::array::from_fn(|index| u32::from_be_bytes(chain.bytes().as_chunks().0[index]));
    compress256(&mut words, [crate::peers::KEY, *input].as_flattened().as_chunks().0);
    Be256::from_bytes(words.map(u32::to_be_bytes).as_flattened().as_chunks().0[0])
}

pub fn over_sha256(operation: Operation) -> Option<Job> {
    const ZEROS: &[u8; BLOCK_LEN] = &[0; BLOCK_LEN];
    let steps = Gray::new(compress(Be256::default(), ZEROS));
    sealing(operation, move |header, data| {
        // The message is a chain, as in p-OMD, but no associated data rides along.
        let mut mask = compress(Be256::from_bytes([1; BLOCK_LEN]), ZEROS);
        let mut chain = compress(mask, ZEROS);
        for (number, block) in (1..).zip(data.as_chunks_mut().0) {
            let plaintext = *block;
            *block = *(chain ^ Be256::from_bytes(plaintext)).bytes();
            mask = mask ^ *steps.difference(number);
            chain = compress(chain ^ mask, &plaintext);
        }
        // Each two blocks of associated data take a call of their own.
        let mut tag = chain;
        for (mask, [left, right]) in steps.after(0).zip(header.as_chunks().0.as_chunks().0) {
            tag = tag ^ compress(Be256::from_bytes(*left) ^ mask, right);
        }
        tag
    })
}
