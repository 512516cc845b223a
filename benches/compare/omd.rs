//! Plain OMD, which p-OMD's paper measures itself against: Cogliani, Maimuţ, Naccache, do Canto, Reyhanitabar, Vaudenay
//! and Vizár, *OMD: A Compression Function Mode of Operation for Authenticated Encryption*.
//!
//! It is a baseline and not a scheme. It makes OMD's calls, on whole blocks only, and its bytes are not checked.

use masked_aead::masking::{Be256, Double};
use masked_aead_bench::{
    job::Job,
    subjects::{Operation, sealing},
};
use sha2::block_api::compress256;
use std::{array, iter};

const BLOCK_LEN: usize = 32;
type Block = [u8; BLOCK_LEN];

/// Chains and masks stay in the compression function's words, as in p-OMD, so that neither side pays to convert them.
type Words = [u32; 8];

fn words(block: &Block) -> Words {
    array::from_fn(|index| u32::from_be_bytes(block.as_chunks().0[index]))
}

fn xor(left: Words, right: Words) -> Words {
    array::from_fn(|index| left[index] ^ right[index])
}

/// The `sha2` crate's compression function, keyed as in p-OMD's portable back end.
#[inline(always)]
fn compress(mut chain: Words, input: &Block) -> Words {
    compress256(&mut chain, [crate::c_libraries::KEY, *input].as_flattened().as_chunks().0);
    chain
}

pub fn over_sha256(operation: Operation) -> Option<Job> {
    const ZEROS: &Block = &[0; BLOCK_LEN];
    let doublings =
        iter::successors(Some(Be256::from_bytes(crate::c_libraries::KEY)), |mask| Some(mask.double()));
    let doublings: Vec<Words> =
        doublings.take(usize::BITS as usize).map(|mask| words(mask.bytes())).collect();
    let step = move |mask: Words, number: usize| xor(mask, doublings[number.trailing_zeros() as usize]);

    sealing(operation, move |header, data| {
        // The message is a chain, as in p-OMD, but no associated data rides along.
        let mut mask = compress([1; 8], ZEROS);
        let mut chain = compress(mask, ZEROS);
        for (number, block) in (1..).zip(data.as_chunks_mut().0) {
            let plaintext = *block;
            let ciphertext = xor(chain, words(&plaintext));
            block.copy_from_slice(ciphertext.map(u32::to_be_bytes).as_flattened());
            mask = step(mask, number);
            chain = compress(xor(chain, mask), &plaintext);
        }

        // Each two blocks of associated data take a call of their own.
        let mut tag = chain;
        let mut mask = Words::default();
        for (number, [left, right]) in (1..).zip(header.as_chunks().0.as_chunks().0) {
            mask = step(mask, number);
            tag = xor(tag, compress(xor(words(left), mask), right));
        }
        tag
    })
}
