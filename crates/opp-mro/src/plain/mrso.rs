//! MRSO, which has MRS's tag and MRO's encryption: section 7, figure 7.

use super::{Keyed, mro, mrs};
use masking::definitions::AnyLfsr;
use mode::{Chunk, Direction, Job};

/// MRSO𝓔 and MRSO𝓓, which take the same two steps in opposite orders. Returns T, or T'.
#[inline(always)]
pub fn whole<K: Keyed>(key: &K, direction: Direction, job: &mut Job<'_>) -> K::Tag {
    // Line 1. P(X ‖ K) is also the state that MRSAbs starts from.
    let start = mrs::start(key, job.nonce);
    let counter_mask = counter_mask(key, &start);
    // Lines 2 and 3.
    match direction {
        Direction::Seal => {
            let tag = mrs::abs(key, start, job.header, job.buffer.get_in());
            mro::enc_or_dec(key, &counter_mask, tag.as_ref(), 0, job.buffer.reborrow());
            tag
        }
        Direction::Open => {
            mro::enc_or_dec(key, &counter_mask, job.received_tag, 0, job.buffer.reborrow());
            mrs::abs(key, start, job.header, job.buffer.get_out())
        }
    }
}

/// MROEnc's mask in MRSO (section 7.1): φ(P(X ‖ K)), of which only the rightmost b - τ bytes are kept.
#[cfg_attr(favours_speed, inline(always))]
pub fn counter_mask<K: Keyed>(key: &K, start: &K::Block) -> K::Mask {
    let mut mask = K::Block::ZERO;
    K::Mask::read(start.as_ref()).step().add_to(mask.as_mut());
    mask.as_mut()[..key.tag_len()].fill(0);
    K::Mask::read(mask.as_ref())
}
