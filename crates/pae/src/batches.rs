//! A batch of packets, stage by stage.
//!
//! The single cipher calls for the nonce, the header's last block and the tag share vectors with those of other
//! packets. In between, each message runs along its own row of vectors.

use crate::encryption::{Constants, State};
use aes_kernels::{Block, Cipher};
use arrayvec::ArrayVec;
use masking::Field;
use mode::{Direction, GROUP, Job};

/// [`Constants::whole`] on each of up to [`GROUP`] jobs.
#[inline(always)]
pub fn batch<F: Field, C: Cipher>(
    cipher: C,
    constants: &Constants,
    direction: Direction,
    jobs: &mut [Job<'_>],
    tags: &mut [[u8; 16]],
) {
    // Each packet's one call on its nonce, and later its one call for the tag.
    let mut calls = ArrayVec::<Block, GROUP>::new();
    // One for each packet that has a header.
    let mut header_calls = ArrayVec::<Block, GROUP>::new();
    for job in &*jobs {
        calls.push(constants.nonce_input(job.nonce));
        if !job.header.is_empty() {
            header_calls.push(constants.header_input::<F, C>(cipher, job.header));
        }
    }
    cipher.encrypt_all(&mut calls);
    cipher.encrypt_all(&mut header_calls);

    for (job, call) in jobs.iter_mut().zip(&mut calls) {
        let state = State::new::<F, C>(cipher, *call);
        *call = constants.tag_input::<F, C>(cipher, state, direction, job.buffer.reborrow());
    }
    cipher.encrypt_all(&mut calls);

    let mut header_tags = header_calls.iter();
    for ((job, &call), tag) in jobs.iter().zip(&calls).zip(tags) {
        let header_tag = if job.header.is_empty() {
            Block::ZERO
        } else {
            *header_tags.next().expect("each header made one")
        };
        *tag = (call ^ header_tag).bytes();
    }
}
