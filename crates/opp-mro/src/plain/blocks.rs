//! The paper's notation for strings (section 2).

use cpu::bytes::take;
use mode::{Buf, Chunk};

/// The byte that pad¹⁰ starts with: a one bit, and seven zeros.
pub const PAD: u8 = 1;

/// `target` ← `target` ⊕ pad⁰(`string`).
#[cfg_attr(favours_speed, inline(always))]
pub fn xor(target: &mut impl Chunk, string: &[u8]) {
    // By words, since a build for size would go by bytes.
    let (target_words, target_rest) = target.as_mut()[..string.len()].as_chunks_mut();
    let (words, rest) = string.as_chunks();
    for (ours, theirs) in target_words.iter_mut().zip(words) {
        *ours = (u64::from_ne_bytes(*ours) ^ u64::from_ne_bytes(*theirs)).to_ne_bytes();
    }
    for (ours, theirs) in target_rest.iter_mut().zip(rest) {
        *ours ^= theirs;
    }
}

/// pad¹⁰(`string`), for less than a block.
#[cfg_attr(favours_speed, inline(always))]
pub fn pad10<B: Chunk>(string: &[u8]) -> B {
    let mut block = B::ZERO;
    block.as_mut()[..string.len()].copy_from_slice(string);
    block.as_mut()[string.len()] = PAD;
    block
}

/// `start` ‖ 0* ‖ all of `end`, as one block.
#[inline(always)]
pub fn ends<B: Chunk, const PARTS: usize>(start: &[u8], end: [&[u8]; PARTS]) -> B {
    let mut block = B::ZERO;
    block.as_mut()[..start.len()].copy_from_slice(start);
    let mut place = B::LEN;
    for part in end.into_iter().rev() {
        place -= part.len();
        block.as_mut()[place..][..part.len()].copy_from_slice(part);
    }
    block
}

/// left(`string`): as much of its start as a `T` holds.
#[inline(always)]
pub fn left<T: Chunk>(string: &[u8]) -> T {
    let mut start = T::ZERO;
    start.as_mut().copy_from_slice(&string[..T::LEN]);
    start
}

/// Writes left(`stream` ⊕ pad⁰(input)) to the output of `buffer`, which has up to a block. `stream` becomes that sum.
#[cfg_attr(favours_speed, inline(always))]
pub fn add_stream(stream: &mut impl Chunk, mut buffer: Buf<'_, '_>) {
    let len = buffer.len();
    xor(stream, buffer.get_in());
    buffer.get_out().copy_from_slice(&stream.as_ref()[..len]);
}

/// Removes the next `len` bytes from `buffer`, if it has as many.
#[inline(always)]
pub fn take_whole<'i, 'o>(buffer: &mut Buf<'i, 'o>, len: usize) -> Option<Buf<'i, 'o>> {
    if buffer.len() >= len { Some(take(buffer, len)) } else { None }
}

/// |H| ‖ |M|, in bytes and not bits, as the authors' code has them.
#[derive(Clone, Copy, Default)]
pub struct Lengths {
    pub header: u64,
    pub message: u64,
}

impl Lengths {
    #[inline(always)]
    pub fn of(header: &[u8], message: &[u8]) -> Self {
        Self { header: header.len() as u64, message: message.len() as u64 }
    }

    #[inline(always)]
    pub fn bytes(self) -> [u8; 16] {
        (u128::from(self.header) | u128::from(self.message) << u64::BITS).to_le_bytes()
    }
}
