//! Ctr(δ, T, M), which MRO and MRSO share.

use crate::{
    backend::{Lanes, Words},
    block::{BLOCK_LEN, Block, Blocks, Stored},
    key::Key,
    permutation::{FORWARD, permute_slices, permute_some},
};
use lanes::bytes::take;
use mode::Buf;

impl Key {
    /// XORs in Mem(`mask`, `tag` ‖ zeros ‖ i) for each block i, from byte `offset` of the message.
    pub fn counter(&self, mask: &Stored, tag: &[u8], offset: u64, buffer: Buf<'_, '_>) {
        let first = offset / BLOCK_LEN as u64;
        if buffer.len() > BLOCK_LEN {
            dispatch!(self, |lanes| counter(lanes, self.rounds, mask, tag, first, buffer));
        } else if !buffer.is_empty() {
            dispatch_chain!(self, |lanes| {
                let mut input = lanes.zero();
                (input.0[0], input.0[3]) = (lanes.load(&tag.as_chunks().0[0]), lanes.row([0, 0, 0, first]));
                lanes.apply_stream(&lanes.mem(self.rounds, lanes.block(&mask.0), input), buffer);
            });
        }
    }
}

#[inline(always)]
fn counter<L: Lanes<N>, const N: usize>(
    lanes: L,
    rounds: u64,
    stored_mask: &Stored,
    tag: &[u8],
    first: u64,
    mut buffer: Buf<'_, '_>,
) {
    let mask = lanes.block(&stored_mask.0);
    let mut input = mask;
    input.0[0] = input.0[0] ^ lanes.load(&tag.as_chunks().0[0]);

    let whole = buffer.len() / (N * BLOCK_LEN) * N;
    let batches = take(&mut buffer, whole * BLOCK_LEN);
    if whole > 0 {
        let input = &input.store();
        lanes::enter!(lanes, counter_batches(lanes, rounds, stored_mask, input, first, batches));
    }

    if buffer.is_empty() {
        return;
    }
    let mut calls = [input; N];
    let calls = &mut calls[..buffer.len().div_ceil(BLOCK_LEN)];
    for (index, Block(rows)) in calls.iter_mut().enumerate() {
        rows[3] = rows[3] ^ lanes.row([0, 0, 0, first + (whole + index) as u64]);
    }
    permute_some::<L, N, FORWARD>(lanes, rounds, calls);
    for call in calls {
        let len = buffer.len().min(BLOCK_LEN);
        lanes.apply_stream(&(*call ^ mask), take(&mut buffer, len));
    }
}

/// The inputs differ in their last word alone, so they are made already sliced.
#[inline(always)]
fn counter_batches<L: Lanes<N>, const N: usize>(
    lanes: L,
    rounds: u64,
    mask: &Stored,
    input: &Stored,
    first: u64,
    mut batches: Buf<'_, '_>,
) {
    let mut indices = [first; N];
    for (step, index) in indices.iter_mut().enumerate() {
        *index += step as u64;
    }
    let mut indices = lanes.slice(indices);
    while batches.len() >= N * BLOCK_LEN {
        let mut batch = take(&mut batches, N * BLOCK_LEN);
        let mut slices = [indices; 16];
        for (slice, word) in slices.iter_mut().zip(input.0) {
            *slice = lanes.slice([word; N]);
        }
        slices[15] = slices[15] ^ indices;
        permute_slices::<_, FORWARD>(rounds, &mut slices);
        lanes::unrolled!(half in 0..2 {
            let mut streams: [_; 8] = slices.as_chunks().0[half];
            for (stream, &word) in streams.iter_mut().zip(&mask.0[8 * half..]) {
                *stream = *stream ^ lanes.slice([word; N]);
            }
            lanes.write_half::<true>(streams, &mut batch, half);
        });
        indices = indices.add(lanes.slice([N as u64; N]));
    }
}
