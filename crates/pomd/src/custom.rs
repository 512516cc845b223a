//! A compression function of the user's own.

use crate::{
    backend::Compress,
    block::PomdBlock,
    chain::{self, Constants, State},
    entries::{Entries, function_entries},
    function::{Hash, Sealed},
    header::Header,
    sizes::{BlockSizes, NonceSizes, TagSizes},
    types::Pomd,
};
use aead::{Key, KeyInit, KeySizeUser, array::Array};
use mode::{Buf, Direction, Job};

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

type Bytes<F> = <<F as Compression>::Size as BlockSizes>::Bytes;

impl<F> Sealed for Custom<F> {}

impl<F: Compression> Hash for Custom<F> {
    type Size = F::Size;
    type Function = Self;
}

impl<F: Compression> Compress<Bytes<F>> for &Custom<F> {
    type Chain = Bytes<F>;

    fn chain(self, bytes: Bytes<F>) -> Bytes<F> {
        bytes
    }

    fn bytes(self, chain: Bytes<F>) -> Bytes<F> {
        chain
    }

    fn compress(self, chain: Bytes<F>, tweak: Bytes<F>, input: Bytes<F>) -> Bytes<F> {
        let array = mode::one_call::truncate::<F::Size>;
        PomdBlock::padded(&self.0.compress(&array((PomdBlock(chain) ^ PomdBlock(tweak)).0), &array(input))).0
    }
}

/// A user's function is its own and only back end.
macro_rules! with_custom {
    ($function:expr, |$f:ident| $body:expr) => {{
        let $f = $function;
        $body
    }};
}

/// These alone stay generic, and are compiled in the user's crate.
impl<F: Compression> Entries for Custom<F> {
    type Bytes = <F::Size as BlockSizes>::Bytes;
    function_entries!(with_custom);
}

impl<F: Compression, N: NonceSizes<F::Size>, T: TagSizes<F::Size>> From<F> for Pomd<Custom<F>, N, T> {
    fn from(function: F) -> Self {
        cpu::without_residue(cpu::Depth::Medium, || Self::with_function(Custom(function)))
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
