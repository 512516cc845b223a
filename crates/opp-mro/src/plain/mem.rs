//! The tweakable cipher MEM (section 3.1), with the masks of section 3.5: δ(i, j, k) = γ^k β^j φ^i (P(X ‖ K)).
//!
//! The paper's Ẽ^(i,j,k) is [`encrypt`] under δ(i, j, k). No mask is made from its tweak: from δ(i, j, k), `step` gives
//! δ(i + 1, j, k), `beta` δ(i, j + 1, k) and `gamma` δ(i, j, k + 1). The paper calls φ also α.

use super::{Invertible, Keyed, blocks::ends};
use masking::definitions::{AnyLfsr, even_mansour};
use mode::Chunk;

/// δ(0, 0, 0) = P(X ‖ K), where X = pad⁰(N) ends in the parameters.
#[cfg_attr(favours_speed, inline(always))]
pub fn first_mask<K: Keyed>(key: &K, nonce: &[u8]) -> K::Mask {
    let mut block: K::Block = ends(nonce, [key.parameters(), key.key()]);
    key.permute(&mut block);
    K::Mask::read(block.as_ref())
}

/// Ẽ(M) = P(M ⊕ δ) ⊕ δ.
#[cfg_attr(favours_speed, inline(always))]
pub fn encrypt<K: Keyed>(key: &K, mask: &K::Mask, block: &mut K::Block) {
    even_mansour(
        mask,
        block,
        #[inline(always)]
        |block| key.permute(block),
    );
}

/// D̃(C) = P⁻¹(C ⊕ δ) ⊕ δ.
#[cfg_attr(favours_speed, inline(always))]
pub fn decrypt<K: Invertible>(key: &K, mask: &K::Mask, block: &mut K::Block) {
    even_mansour(
        mask,
        block,
        #[inline(always)]
        |block| key.unpermute(block),
    );
}

/// What a loop over a string's blocks carries from one to the next.
#[derive(Clone)]
pub struct Run<B, M> {
    /// δ(i, j, k), for the next block i.
    pub mask: M,
    /// S.
    pub sum: B,
}

/// That of an instance.
pub type RunOf<K> = Run<<K as Keyed>::Block, <K as Keyed>::Mask>;

impl<B: Chunk, M> Run<B, M> {
    /// S ← 0, before the block that has this mask.
    #[inline(always)]
    pub fn from(mask: M) -> Self {
        Self { mask, sum: B::ZERO }
    }
}

impl<B, M: AnyLfsr> Run<B, M> {
    /// δ(i, j, k), and then i ← i + 1. Stepping before the block's call keeps it off the path to the next call.
    #[inline(always)]
    pub fn next_mask(&mut self) -> M {
        let mask = self.mask;
        self.mask = mask.step();
        mask
    }
}
