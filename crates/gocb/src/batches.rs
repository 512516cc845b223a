//! A batch of packets, stage by stage.
//!
//! One packet makes three single cipher calls, for its nonce, its header's last block and its tag. Here those of
//! different packets share vectors. In between, each message runs along its own row of vectors, and since nothing
//! there waits for another cipher call, the CPU overlaps one packet with the next.

use crate::{generator::OneCallPerNonce, offset_codebook::State};
use aes_kernels::{Block, Cipher};
use arrayvec::ArrayVec;
use mode::{Direction, GROUP, Job};

/// [`whole`](crate::offset_codebook::whole) on each of up to [`GROUP`] jobs.
#[inline(always)]
pub fn batch<C: Cipher, G: OneCallPerNonce>(
    cipher: C,
    generator: &G,
    direction: Direction,
    jobs: &mut [Job<'_>],
    tags: &mut [[u8; 16]],
) {
    // Each packet's one call on its nonce, and later its one call for the tag.
    let mut calls = ArrayVec::<Block, GROUP>::new();
    for job in &*jobs {
        calls.push(generator.nonce_block(cipher, job.nonce));
    }
    cipher.encrypt_all(&mut calls);

    // One for each packet that has a header.
    let mut header_calls = ArrayVec::<Block, GROUP>::new();
    for ((job, call), tag) in jobs.iter_mut().zip(&mut calls).zip(&mut *tags) {
        let mut state = State::new(generator.cursor_from(cipher, job.nonce, *call));
        if !job.header.is_empty() {
            header_calls.push(state.last_header_input(cipher, generator, job.header));
        }
        state.crypt(cipher, generator, direction, job.buffer.reborrow());
        *call = state.tag_input(cipher, generator);
        *tag = state.auth.bytes();
    }
    cipher.encrypt_all(&mut header_calls);
    cipher.encrypt_all(&mut calls);

    let mut header_calls = header_calls.iter();
    for ((job, &call), tag) in jobs.iter().zip(&calls).zip(tags) {
        let mut sum = Block::new(*tag) ^ call;
        if !job.header.is_empty() {
            sum ^= *header_calls.next().expect("each header made one");
        }
        *tag = sum.bytes();
    }
}
