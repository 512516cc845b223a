//! A compression function of the user's own.

use crate::{
    BlockSizes, Hash, NonceSizes, Pomd, TagSizes,
    function::{Block, Compress, Function, Kernel, Sealed},
};
use aead::{Key, KeyInit, KeySizeUser, array::Array};

/// A keyed compression function, such as a hardware engine. It must be a pseudorandom function, and constant-time.
///
/// ```
/// use pomd::aead::{Aead, KeyInit, array::Array, consts::{U24, U32}};
/// use pomd::{Pomd, PomdSha256, hazmat::{Compression, Custom}, sha2::block_api::compress256};
///
/// #[derive(Clone)]
/// struct Engine([u8; 32]);
///
/// impl Compression for Engine {
///     type Size = U32;
///
///     fn compress(&self, chain: &Array<u8, U32>, input: &Array<u8, U32>) -> Array<u8, U32> {
///         let mut words = std::array::from_fn(|i| u32::from_be_bytes(chain.as_chunks().0[i]));
///         compress256(&mut words, &[Array::<u8, U32>::from(self.0).concat(*input).0]);
///         words.into_iter().flat_map(u32::to_be_bytes).collect()
///     }
/// }
///
/// let cipher = Pomd::<Custom<Engine>, U24, U32>::from(Engine([7; 32]));
/// let sealed = cipher.encrypt(&[1; 24].into(), &b"message"[..])?;
/// assert_eq!(PomdSha256::new(&[7; 32].into()).decrypt(&[1; 24].into(), &sealed[..])?, b"message");
/// # Ok::<(), pomd::Error>(())
/// ```
pub trait Compression: Clone + Send + Sync {
    /// The size n of its chaining value and of its input.
    type Size: BlockSizes;

    /// F(`chain`, `input`).
    fn compress(&self, chain: &Array<u8, Self::Size>, input: &Array<u8, Self::Size>)
    -> Array<u8, Self::Size>;
}

/// A [`Compression`] as [`Pomd`]'s first parameter. Such a `Pomd` has `From<F>`, and `KeyInit` if `F` has.
#[derive(Clone)]
pub struct Custom<F>(F);

type BlockOf<F> = <<F as Compression>::Size as BlockSizes>::Block;

impl<F> Sealed for Custom<F> {}

impl<F: Compression> Hash for Custom<F> {
    type Size = F::Size;
    type Function = Self;
}

impl<F: Compression> Function for Custom<F> {
    type Block = BlockOf<F>;

    fn run(&self, kernel: impl Kernel<BlockOf<F>>) {
        kernel.run(self, &Default::default());
    }
}

impl<F: Compression> Compress<BlockOf<F>> for &Custom<F> {
    type Chain = BlockOf<F>;

    fn chain(self, block: BlockOf<F>) -> BlockOf<F> {
        block
    }

    fn block(self, chain: BlockOf<F>) -> BlockOf<F> {
        chain
    }

    fn compress(self, _: &BlockOf<F>, chain: BlockOf<F>, tweak: BlockOf<F>, input: BlockOf<F>) -> BlockOf<F> {
        let array = |block: BlockOf<F>| mode::one_call::truncate(block.to_bytes());
        Block::padded(&self.0.compress(&array(chain ^ tweak), &array(input)))
    }
}

impl<F: Compression, N: NonceSizes<F::Size>, T: TagSizes<F::Size>> From<F> for Pomd<Custom<F>, N, T> {
    fn from(function: F) -> Self {
        Self::with_function(Custom(function))
    }
}

impl<F: KeySizeUser> KeySizeUser for Custom<F> {
    type KeySize = F::KeySize;
}

impl<F: KeyInit> KeyInit for Custom<F> {
    fn new(key: &Key<Self>) -> Self {
        Self(F::new(key))
    }
}

mode::opaque!(impl[F] Custom<F>, named "Custom", wraps F);
