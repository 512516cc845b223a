//! A block of n bytes, which is also an element of the field that the masks come from.

use crate::backend::{LIMB_LEN, xor_limbs};
use core::ops::BitXor;
use cpu::{
    bytes::{array_at, array_at_mut, load_short, store_short},
    unroll,
};
use masking::{Be256, Be512, Double};
use mode::Chunk;

/// The byte that starts the padding: a one bit, and seven zeros.
const PADDING: u8 = 0x80;

/// The most limbs that a block has.
const MOST_LIMBS: usize = 4;

/// The bytes of a block: 32 with SHA-256, and 64 with SHA-512.
pub trait Size: Chunk {
    /// The product with x: `docs/spec/masking.md`, "Big-endian doubling".
    fn double(self) -> Self;
}

impl Size for [u8; 32] {
    fn double(self) -> Self {
        *Be256::from_bytes(self).double().bytes()
    }
}

impl Size for [u8; 64] {
    fn double(self) -> Self {
        *Be512::from_bytes(self).double().bytes()
    }
}

/// n bytes, which are worked on 16 at a time. Where those are vectors, alignment keeps each within a cache line.
#[derive(Clone, Copy)]
#[cfg_attr(target_pointer_width = "64", repr(align(16)))]
pub struct PomdBlock<S>(pub S);

impl<S: Size> PomdBlock<S> {
    pub const ZERO: Self = Self(S::ZERO);

    /// pad(`bytes`, n), for up to n bytes.
    #[cfg_attr(favours_speed, inline(always))]
    pub fn padded(bytes: &[u8]) -> Self {
        let whole_limbs = bytes.len() / LIMB_LEN;
        let mut block = Self::ZERO;
        unroll!(MOST_LIMBS, |limb| {
            let offset = limb * LIMB_LEN;
            if offset < S::LEN && limb <= whole_limbs {
                *array_at_mut(block.0.as_mut(), offset) = if limb < whole_limbs {
                    *array_at(bytes, offset)
                } else {
                    let rest = &bytes[offset..];
                    (load_short(rest) | u128::from(PADDING) << (8 * rest.len())).to_le_bytes()
                };
            }
        });
        block
    }

    /// Writes as many of its first bytes as `bytes` has room for, which is at most n.
    #[cfg_attr(favours_speed, inline(always))]
    pub fn write(self, bytes: &mut [u8]) {
        let whole_limbs = bytes.len() / LIMB_LEN;
        unroll!(MOST_LIMBS, |limb| {
            let offset = limb * LIMB_LEN;
            if offset < S::LEN && limb <= whole_limbs {
                let value = *array_at(self.0.as_ref(), offset);
                if limb < whole_limbs {
                    *array_at_mut(bytes, offset) = value;
                } else {
                    store_short(u128::from_le_bytes(value), &mut bytes[offset..]);
                }
            }
        });
    }
}

impl<S: Size> BitXor for PomdBlock<S> {
    type Output = Self;

    #[cfg_attr(favours_speed, inline(always))]
    fn bitxor(mut self, other: Self) -> Self {
        unroll!(MOST_LIMBS, |limb| {
            let offset = limb * LIMB_LEN;
            if offset < S::LEN {
                let ours = array_at_mut(self.0.as_mut(), offset);
                *ours = xor_limbs(*ours, *array_at(other.0.as_ref(), offset));
            }
        });
        self
    }
}
