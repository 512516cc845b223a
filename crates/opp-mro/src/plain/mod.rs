//! The four modes as their paper gives them: one block at a time, over any permutation.
//!
//! The paper is Granger, Jovanovic, Mennink and Neves, *Improved Masking for Tweakable Blockciphers with Applications
//! to Authenticated Encryption*. "Line" means a line of the algorithm that a function names. The paper counts bits, and
//! the code bytes. `docs/spec/opp-mro.md` fixes what the paper leaves open, and each departure is marked where it is.
//!
//! A message is worked on in its buffer, so the lines that only start or return an output, such as C ← ε, have no
//! code. Each function over a string can be called again with more of it, as long as all before were whole blocks.
//! The last line of each 𝓓, which compares the tags, is `mode::verdict` for every scheme of the workspace.

pub mod blocks;
pub mod mem;
pub mod mro;
pub mod mrs;
pub mod mrso;
pub mod opp;

use masking::definitions::AnyLfsr;
use mode::Chunk;

/// What the paper's algorithms take as given: the permutation P, the LFSR φ, the sizes and the key.
pub trait Keyed {
    /// b bytes.
    type Block: Chunk;
    /// The same, as a state of φ.
    type Mask: AnyLfsr;
    /// Room for a tag.
    type Tag: Chunk;

    /// K.
    fn key(&self) -> &[u8];
    /// Π, the instance's constant string. The paper has zeros there, and its authors' code the parameters.
    fn parameters(&self) -> &[u8];
    /// τ.
    fn tag_len(&self) -> usize;
    /// left_τ(`block`). It must copy no more, since the rest of a sponge's state gives away the key.
    fn left_tau(&self, block: &Self::Block) -> Self::Tag;
    /// P.
    fn permute(&self, block: &mut Self::Block);
}

/// Only OPP needs this.
pub trait Invertible: Keyed {
    /// P⁻¹.
    fn unpermute(&self, block: &mut Self::Block);
}
