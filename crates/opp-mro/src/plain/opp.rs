//! OPP, one pass for unique nonces: section 4, figure 1.

use super::{
    Invertible, Keyed,
    blocks::{PAD, add_stream, left, pad10, take_whole, xor},
    mem::{self, Run, RunOf},
};
use masking::definitions::AnyLfsr;
use mode::{Buf, Chunk, Direction, Job};

/// OPP𝓔 and OPP𝓓, which are alike line for line. Returns T, or T'.
#[inline(always)]
pub fn whole<K: Invertible>(key: &K, direction: Direction, job: &mut Job<'_>) -> K::Tag {
    // Line 1.
    let first_mask = mem::first_mask(key, job.nonce);
    // Line 2.
    let mut message = start_message(first_mask);
    enc_or_dec(key, direction, &mut message, job.buffer.reborrow());
    // Line 3.
    let mut header = start_header(first_mask);
    abs_header(key, &mut header, job.header);
    abs_checksum(key, &header, &message)
}

/// OPPEnc and OPPDec, line 3: S ← 0. The first block has the tweak (0, 0, 1).
#[inline(always)]
pub fn start_message<B: Chunk, M: AnyLfsr>(first_mask: M) -> Run<B, M> {
    Run::from(first_mask.gamma())
}

/// OPPEnc and OPPDec, which are alike line for line.
#[cfg_attr(favours_speed, inline(always))]
pub fn enc_or_dec<K: Invertible>(key: &K, direction: Direction, run: &mut RunOf<K>, mut buffer: Buf<'_, '_>) {
    // Lines 1 and 4: the whole blocks.
    while let Some(mut place) = take_whole(&mut buffer, K::Block::LEN) {
        let mask = run.next_mask();
        let mut block: K::Block = left(place.get_in());
        // Lines 5 and 7: the block goes through MEM with the tweak (i, 0, 1), and S ← S ⊕ M_i.
        match direction {
            Direction::Seal => {
                xor(&mut run.sum, place.get_in());
                mem::encrypt(key, &mask, &mut block);
            }
            Direction::Open => {
                mem::decrypt(key, &mask, &mut block);
                xor(&mut run.sum, block.as_ref());
            }
        }
        // Line 6.
        place.get_out().copy_from_slice(block.as_ref());
    }

    // Line 9: the last block, which is short.
    if !buffer.is_empty() {
        // Line 10: Z ← Ẽ^(m-1,1,1)(0).
        run.mask = run.mask.beta();
        let mut z = K::Block::ZERO;
        mem::encrypt(key, &run.mask, &mut z);
        // Lines 11 and 12 add Z, and line 13 is S ← S ⊕ pad¹⁰(M_(m-1)). In place, sealing overwrites that M_(m-1).
        run.sum.as_mut()[buffer.len()] ^= PAD;
        if direction == Direction::Seal {
            xor(&mut run.sum, buffer.get_in());
        }
        add_stream(&mut z, buffer.reborrow());
        if direction == Direction::Open {
            xor(&mut run.sum, buffer.get_out());
        }
    }
}

/// OPPAbs, line 2: S' ← 0. The first block has the tweak (0, 0, 0).
#[inline(always)]
pub fn start_header<B: Chunk, M>(first_mask: M) -> Run<B, M> {
    Run::from(first_mask)
}

/// OPPAbs, lines 1 to 8. The run's sum is S'.
#[cfg_attr(favours_speed, inline(always))]
pub fn abs_header<K: Keyed>(key: &K, run: &mut RunOf<K>, mut header: &[u8]) {
    // Lines 1 and 3: the whole blocks.
    while let Some(whole) = header.split_off(..K::Block::LEN) {
        let mask = run.next_mask();
        // Line 4: S' ← S' ⊕ Ẽ^(i,0,0)(H_i).
        let mut block: K::Block = left(whole);
        mem::encrypt(key, &mask, &mut block);
        xor(&mut run.sum, block.as_ref());
    }

    // Line 6: the last block, which is short.
    if !header.is_empty() {
        // Line 7: S' ← S' ⊕ Ẽ^(h-1,1,0)(pad¹⁰(H_(h-1))).
        let mut block: K::Block = pad10(header);
        mem::encrypt(key, &run.mask.beta(), &mut block);
        xor(&mut run.sum, block.as_ref());
    }
}

/// OPPAbs, lines 9 and 10: left(S' ⊕ Ẽ(S)).
///
/// **A departure.** The paper's tweak is (h-1, j, 0), which is forgeable (`docs/spec/errata.md`). Ours is (m-1, j, 1).
#[cfg_attr(favours_speed, inline(always))]
pub fn abs_checksum<K: Keyed>(key: &K, header: &RunOf<K>, message: &RunOf<K>) -> K::Tag {
    // Line 9: j is 3 after a short block, and otherwise 2. Either way that is two more than the message's mask has.
    let mask = message.mask.beta().beta();
    // Line 10.
    let mut block = message.sum;
    mem::encrypt(key, &mask, &mut block);
    xor(&mut block, header.sum.as_ref());
    key.left_tau(&block)
}
