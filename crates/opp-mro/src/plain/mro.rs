//! MRO, a parallel hash and then counter mode from the tag: section 5, figure 3.

use super::{
    Keyed,
    blocks::{Lengths, add_stream, ends, left, pad10, take_whole, xor},
    mem::{self, Run, RunOf},
};
use masking::definitions::AnyLfsr;
use mode::{Buf, Chunk, Direction, Job};

/// MRO𝓔 and MRO𝓓, which take the same two steps in opposite orders. Returns T, or T'.
#[inline(always)]
pub fn whole<K: Keyed>(key: &K, direction: Direction, job: &mut Job<'_>) -> K::Tag {
    // Line 1.
    let first_mask = mem::first_mask(key, job.nonce);
    let counter_mask = counter_mask(first_mask);
    // Lines 2 and 3.
    match direction {
        Direction::Seal => {
            let tag = abs(key, &first_mask, job.header, job.buffer.get_in());
            enc_or_dec(key, &counter_mask, tag.as_ref(), 0, job.buffer.reborrow());
            tag
        }
        Direction::Open => {
            enc_or_dec(key, &counter_mask, job.received_tag, 0, job.buffer.reborrow());
            abs(key, &first_mask, job.header, job.buffer.get_out())
        }
    }
}

/// MROAbs.
#[cfg_attr(favours_speed, inline(always))]
fn abs<K: Keyed>(key: &K, first_mask: &K::Mask, header: &[u8], message: &[u8]) -> K::Tag {
    // Lines 1 and 2: the header, with j = 0.
    let mut run = Run::from(*first_mask);
    absorb(key, &mut run, header);
    // Line 3: the message, with j = 1.
    run.mask = first_mask.beta();
    absorb(key, &mut run, message);
    abs_lengths(key, first_mask, &run.sum, Lengths::of(header, message))
}

/// Absorb. Its j is in the run's mask.
///
/// **A departure.** The paper pads with pad⁰. We follow its authors' code, which has pad¹⁰ for a short block.
#[cfg_attr(favours_speed, inline(always))]
pub fn absorb<K: Keyed>(key: &K, run: &mut RunOf<K>, string: &[u8]) {
    // Lines 1 to 3.
    for piece in string.chunks(K::Block::LEN) {
        let mut block: K::Block = if piece.len() == K::Block::LEN { left(piece) } else { pad10(piece) };
        // Line 4: S ← S ⊕ Ẽ^(i,j,0)(A_i).
        mem::encrypt(key, &run.next_mask(), &mut block);
        xor(&mut run.sum, block.as_ref());
    }
}

/// MROAbs, lines 4 and 5: left(Ẽ^(0,2,0)(S ⊕ |H| ‖ |M|)). The lengths end the block.
#[cfg_attr(favours_speed, inline(always))]
pub fn abs_lengths<K: Keyed>(key: &K, first_mask: &K::Mask, sum: &K::Block, lengths: Lengths) -> K::Tag {
    let mut block: K::Block = ends(&[], [&lengths.bytes()]);
    xor(&mut block, sum.as_ref());
    mem::encrypt(key, &first_mask.beta().beta(), &mut block);
    key.left_tau(&block)
}

/// δ(0, 0, 1), the one mask of MROEnc and MRODec.
#[inline(always)]
pub fn counter_mask<M: AnyLfsr>(first_mask: M) -> M {
    first_mask.gamma()
}

/// MROEnc and MRODec, which are the same, from block `first` on.
#[cfg_attr(favours_speed, inline(always))]
pub fn enc_or_dec<K: Keyed>(key: &K, mask: &K::Mask, tag: &[u8], first: u64, mut buffer: Buf<'_, '_>) {
    // Lines 2 to 4 and 6.
    let mut i = first;
    while let Some(place) = take_whole(&mut buffer, K::Block::LEN) {
        add_stream(&mut stream(key, mask, tag, i), place);
        i += 1;
    }
    // Lines 3 and 9: the last block is padded, and cut again.
    if !buffer.is_empty() {
        add_stream(&mut stream(key, mask, tag, i), buffer);
    }
}

/// Line 5: Ẽ(T ‖ i), which is added to block i. The counter ends the block.
#[cfg_attr(favours_speed, inline(always))]
fn stream<K: Keyed>(key: &K, mask: &K::Mask, tag: &[u8], i: u64) -> K::Block {
    let mut block = ends(&tag[..key.tag_len()], [&i.to_le_bytes()]);
    mem::encrypt(key, mask, &mut block);
    block
}
