//! The masked Even-Mansour tweakable cipher (OPP paper, section 3.1) over any permutation.

mod error;
mod masks;
mod tweak;

pub use error::MemError;
pub use masks::NamedLfsr;
pub use tweak::Tweak;

use crate::definitions::even_mansour;
use core::{fmt, slice};
use cpu::{Depth, Dit, HasDepth, SecretKey, without_residue};
use zeroize::ZeroizeOnDrop;

/// The paper's bound has a term for guessing the key, which shorter keys would make the weakest.
const MIN_KEY_LEN: usize = 16;

/// A public permutation for [`Mem`]. It sees secrets, so its time must not depend on the block.
///
/// One without round constants has invariant sets, such as states whose words are all equal, and then falls short of
/// the ideal permutation that the proofs assume. The masks must keep out of those sets, and nothing here checks that. See
/// Mennink and Neves, *On the Resilience of Even-Mansour to Invariant Permutations*.
pub trait Permutation {
    /// `[u8; N]`, for a permutation of `N` bytes.
    type Block;

    /// Applies the permutation.
    fn permute(&self, block: &mut Self::Block);
}

/// A permutation with its inverse, which only decryption needs.
pub trait InvertiblePermutation: Permutation {
    /// Undoes [`permute`](Permutation::permute).
    fn unpermute(&self, block: &mut Self::Block);
}

/// The tweakable cipher MEM over the permutation `P` and the LFSR `L`, under one key and nonce.
///
/// A block X encrypts to P(X ^ δ) ^ δ, where δ is the mask that the [`Tweak`] names. This is a part for building
/// modes: it authenticates nothing, and equal blocks under equal tweaks encrypt alike. Its security rests on `P`
/// behaving as a random permutation: see the warning at [`Permutation`]. A key must serve one permutation, one LFSR and one mode.
///
/// ```
/// use masking::Lfsr800x32;
/// use masking::hazmat::{Mem, Permutation, Tweak};
///
/// struct KeccakF800;
/// impl Permutation for KeccakF800 {
///     type Block = [u8; 100];
///     fn permute(&self, block: &mut [u8; 100]) {
///         let (chunks, _) = block.as_chunks_mut();
///         let mut lanes = core::array::from_fn(|lane| u32::from_le_bytes(chunks[lane]));
///         keccak::Keccak::new().with_f800(|f800| f800(&mut lanes));
///         chunks.copy_from_slice(&lanes.map(u32::to_le_bytes));
///     }
/// }
///
/// let key = [7; 32];
/// let nonce = [9; 68];
/// let mem = Mem::<_, Lfsr800x32>::new(KeccakF800, &key, &nonce)?;
/// let mut block = [0; 100];
/// mem.encrypt(Tweak { i: 1 << 40, j: 0, k: 0 }, &mut block)?;
/// assert!(mem.encrypt(Tweak { i: 0, j: 4, k: 0 }, &mut block).is_err());
/// # Ok::<(), masking::hazmat::MemError>(())
/// ```
///
/// The permutation and the LFSR must have the same width:
///
/// ```compile_fail,E0271
/// # use masking::hazmat::{Mem, Permutation};
/// fn too_narrow(permutation: impl Permutation<Block = [u8; 100]>) {
///     Mem::<_, masking::Lfsr512x32>::new(permutation, &[7; 32], &[9; 32]);
/// }
/// ```
#[derive(Clone)]
pub struct Mem<P, L: NamedLfsr> {
    permutation: P,
    first_mask: SecretKey<FirstMask<L>>,
}

/// P(nonce ‖ key), the mask of the zero tweak.
#[derive(Clone)]
struct FirstMask<L>(L);

impl<L> HasDepth for FirstMask<L> {
    fn depth(&self) -> Depth {
        Depth::Deep
    }
}

impl<P: Permutation<Block = L::Block>, L: NamedLfsr> Mem<P, L> {
    /// Derives the first mask, P(`nonce` ‖ `key`).
    ///
    /// The nonce is the paper's X: all of the block that the key leaves, which may be nothing. A mode with shorter
    /// nonces pads them itself, in such a way that no two come out alike.
    ///
    /// # Errors
    /// The key has fewer than 16 bytes, or the two do not fill a block exactly.
    pub fn new(permutation: P, key: &[u8], nonce: &[u8]) -> Result<Self, MemError> {
        if key.len() < MIN_KEY_LEN {
            return Err(MemError::ShortKey);
        }
        if size_of::<L::Block>().checked_sub(key.len()) != Some(nonce.len()) {
            return Err(MemError::WrongLength);
        }

        without_residue(Depth::Deep, || {
            let mut block = L::ZERO_BLOCK;
            let (nonce_part, key_part) = block.as_mut().split_at_mut(nonce.len());
            nonce_part.copy_from_slice(nonce);
            key_part.copy_from_slice(key);
            permutation.permute(&mut block);
            Ok(Self { permutation, first_mask: SecretKey::new(FirstMask(L::read(block.as_ref()))) })
        })
    }

    /// Encrypts one block, in time logarithmic in `tweak.i`.
    ///
    /// # Errors
    /// The tweak is outside `L`'s tweak space. The block is unchanged.
    pub fn encrypt(&self, tweak: Tweak, block: &mut L::Block) -> Result<(), MemError> {
        self.encrypt_blocks(tweak, slice::from_mut(block))
    }

    /// Encrypts blocks under consecutive values of `i`, from `first` on. Each further mask costs a step, not a jump.
    ///
    /// # Errors
    /// `first` or a later tweak is outside `L`'s tweak space. The blocks are unchanged.
    pub fn encrypt_blocks(&self, first: Tweak, blocks: &mut [L::Block]) -> Result<(), MemError> {
        self.between_masks(first, blocks, P::permute)
    }

    /// Adds each block's mask, applies `direction`, and adds the mask again. It is out of line, so that the masks lie
    /// below the caller's frame, where a drop clears them.
    #[inline(never)]
    fn between_masks(
        &self,
        first: Tweak,
        blocks: &mut [L::Block],
        direction: impl Fn(&P, &mut L::Block),
    ) -> Result<(), MemError> {
        first.check_run::<L>(blocks.len())?;
        let _dit = Dit::set();

        // β and γ are polynomials in φ, so they commute with it, and a step advances i whatever j and k are.
        let mut mask = first.mask(self.first_mask.0);
        for block in blocks {
            even_mansour(&mask, block, |block| direction(&self.permutation, block));
            mask = mask.step();
        }
        Ok(())
    }
}

impl<P: InvertiblePermutation<Block = L::Block>, L: NamedLfsr> Mem<P, L> {
    /// Decrypts one block, in time logarithmic in `tweak.i`.
    ///
    /// # Errors
    /// The tweak is outside `L`'s tweak space, or is (0, 0, 0). The block is unchanged.
    pub fn decrypt(&self, tweak: Tweak, block: &mut L::Block) -> Result<(), MemError> {
        self.decrypt_blocks(tweak, slice::from_mut(block))
    }

    /// Undoes [`encrypt_blocks`](Self::encrypt_blocks).
    ///
    /// # Errors
    /// `first` or a later tweak is outside `L`'s tweak space, or `first` is (0, 0, 0). The blocks are unchanged.
    pub fn decrypt_blocks(&self, first: Tweak, blocks: &mut [L::Block]) -> Result<(), MemError> {
        // Theorem 2 leaves this case out. The zero tweak's mask is itself an output of P, so decrypting zeros would
        // run P backwards onto the key. No later tweak of a run can be zero, since i does not wrap.
        if first == Tweak::ZERO {
            return Err(MemError::ZeroTweak);
        }
        self.between_masks(first, blocks, P::unpermute)
    }
}

impl<P, L: NamedLfsr> ZeroizeOnDrop for Mem<P, L> {}

impl<P, L: NamedLfsr> fmt::Debug for Mem<P, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mem").finish_non_exhaustive()
    }
}
