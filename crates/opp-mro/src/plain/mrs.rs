//! MRS, a sponge for the tag and then a duplex from the tag: section 6, figure 5.
//!
//! In MRSAbs every S ← S ⊕ ... stands between two S ← P(S). The paper groups it with the one before. Here it goes with
//! the one after, so that the first, P(N ‖ 0* ‖ 0 ‖ K), stands alone and can also serve MRSO.

use super::{
    Keyed,
    blocks::{Lengths, add_stream, ends, take_whole, xor},
};
use mode::{Buf, Chunk, Direction, Job};

/// c, the bytes that MRSEnc never outputs.
pub const CAPACITY: usize = 32;

/// The number before K, which keeps the two sponges apart.
#[derive(Clone, Copy)]
pub enum Phase {
    Absorbing = 0,
    Encrypting = 1,
}

/// MRS𝓔 and MRS𝓓, which take the same two steps in opposite orders. Returns T, or T'.
#[inline(always)]
pub fn whole<K: Keyed>(key: &K, direction: Direction, job: &mut Job<'_>) -> K::Tag {
    // Lines 1 and 2.
    match direction {
        Direction::Seal => {
            let tag = abs(key, start(key, job.nonce), job.header, job.buffer.get_in());
            enc_or_dec(key, direction, tag.as_ref(), job.buffer.reborrow());
            tag
        }
        Direction::Open => {
            enc_or_dec(key, direction, job.received_tag, job.buffer.reborrow());
            abs(key, start(key, job.nonce), job.header, job.buffer.get_out())
        }
    }
}

/// `iv` ‖ 0* ‖ `phase` ‖ K, where the zeros end in the parameters.
#[inline(always)]
fn init<K: Keyed>(key: &K, iv: &[u8], phase: Phase) -> K::Block {
    ends(iv, [key.parameters(), &(phase as u64).to_le_bytes(), key.key()])
}

/// MRSAbs, line 1, and the first S ← P(S).
pub fn start<K: Keyed>(key: &K, nonce: &[u8]) -> K::Block {
    let mut s = init(key, nonce, Phase::Absorbing);
    key.permute(&mut s);
    s
}

/// MRSAbs, from its [`start`].
pub fn abs<K: Keyed>(key: &K, mut s: K::Block, header: &[u8], message: &[u8]) -> K::Tag {
    // Line 2.
    absorb(key, &mut s, header);
    // Line 3.
    absorb(key, &mut s, message);
    // Line 4 was the last P of `absorb`, or of `start` if both strings are empty.
    abs_lengths(key, &mut s, Lengths::of(header, message))
}

/// Absorb.
pub fn absorb<K: Keyed>(key: &K, s: &mut K::Block, mut string: &[u8]) {
    // Lines 2 to 6: S ← S ⊕ A_i, and the P(S) of the next line 4, here or in MRSAbs.
    while let Some(whole) = string.split_off(..K::Block::LEN) {
        xor(s, whole);
        key.permute(s);
    }
    // The last block, if it needs pad⁰.
    if !string.is_empty() {
        xor(s, string);
        key.permute(s);
    }
}

/// MRSAbs, lines 5 to 8. The lengths start the block.
#[cfg_attr(favours_speed, inline(always))]
pub fn abs_lengths<K: Keyed>(key: &K, s: &mut K::Block, lengths: Lengths) -> K::Tag {
    // Line 5.
    xor(s, &lengths.bytes());
    // Line 6.
    key.permute(s);
    // Lines 7 and 8.
    key.left_tau(s)
}

/// MRSEnc and MRSDec.
pub fn enc_or_dec<K: Keyed>(key: &K, direction: Direction, tag: &[u8], buffer: Buf<'_, '_>) {
    // Line 3.
    duplex(key, direction, &mut init(key, &tag[..key.tag_len()], Phase::Encrypting), buffer);
}

/// The rest of both.
#[inline]
pub fn duplex<K: Keyed>(key: &K, direction: Direction, s: &mut K::Block, mut buffer: Buf<'_, '_>) {
    let rate = K::Block::LEN - CAPACITY;
    // Lines 2, 4 and 5: the whole blocks, of r bytes.
    while let Some(place) = take_whole(&mut buffer, rate) {
        // Line 6.
        key.permute(s);
        // Lines 7 and 8 of MRSEnc: S ← S ⊕ (M_i ‖ 0^c), whose left is C_i.
        if direction == Direction::Seal {
            add_stream(s, place);
            continue;
        }
        // Lines 7 and 8 of MRSDec: M_i ← left(S ⊕ C_i), and S ← C_i ‖ right(S).
        let mut stream = *s;
        s.as_mut()[..rate].copy_from_slice(place.get_in());
        add_stream(&mut stream, place);
    }
    // Lines 4 and 11, around lines 6 to 8: the last block is padded, and cut again.
    if !buffer.is_empty() {
        key.permute(s);
        add_stream(s, buffer);
    }
}
