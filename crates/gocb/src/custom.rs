//! A mask generator of the user's own.

use crate::{
    Gocb,
    generator::{Generator, Part, Role, Sizes},
};
use aead::consts::{U12, U16};
use aes_kernels::{BLOCK_LEN, Block, Cipher, Masks, STRIDE, WIDEST};

/// The block cipher, under the mode's key.
type Encrypt<'a> = &'a dyn Fn([u8; 16]) -> [u8; 16];

/// Masks for [`CustomGocb`].
///
/// The mode is only as secure as its masks. Jha, Mancillas-López, Nandi and Sen Gupta's *On Random Read Access in OCB*
/// gives the conditions. Keeping them constant-time is up to you too, and so is wiping anything on the heap.
///
/// ```
/// use gocb::{aead::{Aead, KeyInit}, aes::Aes128, hazmat::{CustomGocb, MaskGenerator, Part}};
///
/// /// A whole cipher call for each mask: slow, and for illustration only.
/// #[derive(Clone)]
/// struct Encrypted;
///
/// impl MaskGenerator for Encrypted {
///     const MAX_LEN: u64 = 1 << 32;
///     type State = [u8; 16];
///
///     fn new(_: &dyn Fn([u8; 16]) -> [u8; 16], _tag_len: usize) -> Self {
///         Self
///     }
///
///     fn start(&self, _: &dyn Fn([u8; 16]) -> [u8; 16], nonce: &[u8]) -> [u8; 16] {
///         std::array::from_fn(|index| nonce.get(index).copied().unwrap_or(0))
///     }
///
///     fn mask(&self, e: &dyn Fn([u8; 16]) -> [u8; 16], nonce: &mut [u8; 16], part: Part, i: u64, role: u8) -> [u8; 16] {
///         let tweak = 8 * i + 4 * u64::from(part == Part::Header) + u64::from(role);
///         e((u128::from_be_bytes(*nonce) | u128::from(tweak)).to_be_bytes())
///     }
/// }
///
/// let cipher = CustomGocb::<Aes128, Encrypted>::new(&[7; 16].into());
/// let sealed = cipher.encrypt(&[1; 12].into(), &b"research"[..])?;
/// assert_eq!(cipher.decrypt(&[1; 12].into(), &sealed[..])?, b"research");
/// # Ok::<(), gocb::Error>(())
/// ```
pub trait MaskGenerator: Clone + Send + Sync {
    /// The longest message, and the longest associated data, in bytes.
    const MAX_LEN: u64;
    /// What it keeps for one message.
    type State: Clone + Send + Sync;

    /// Derives what it needs from the key.
    fn new(encrypt: Encrypt<'_>, tag_len: usize) -> Self;

    /// Begins a message.
    fn start(&self, encrypt: Encrypt<'_>, nonce: &[u8]) -> Self::State;

    /// The mask of block `index`, from 1, for `role` 0. After `index` whole blocks, role 1 masks the tail, role 2 the
    /// tag if there is no tail, and role 3 the tag if there is one.
    ///
    /// Masks are asked for in any order, so `state` may only cache.
    fn mask(
        &self,
        encrypt: Encrypt<'_>,
        state: &mut Self::State,
        part: Part,
        index: u64,
        role: u8,
    ) -> [u8; 16];
}

/// GOCB over a [`MaskGenerator`]: a nonce of 6 to 15 bytes, and a tag of 8 to 16. **A nonce must never repeat.** It is
/// used as in the example on the [crate's page](crate).
pub type CustomGocb<C, G, NonceSize = U12, TagSize = U16> = Gocb<C, Custom<G>, NonceSize, TagSize>;

#[derive(Clone)]
pub struct Custom<G>(G);

/// The user's code calls this from outside any kernel, so it goes through a function that is one.
fn on_bytes(cipher: impl Cipher) -> impl Fn([u8; 16]) -> [u8; 16] {
    move |block| {
        let mut blocks = [block.into()];
        cipher.encrypt_all(&mut blocks);
        blocks[0].bytes()
    }
}

impl<G: MaskGenerator> Generator for Custom<G> {
    const MAX_LEN: u64 = G::MAX_LEN;
    type Cursor = G::State;

    fn derive<C: Cipher>(cipher: C, sizes: Sizes) -> Self {
        Self(G::new(&on_bytes(cipher), sizes.tag))
    }

    fn cursor<C: Cipher>(&self, cipher: C, nonce: &[u8]) -> G::State {
        self.0.start(&on_bytes(cipher), nonce)
    }

    #[inline(always)]
    fn masks<'a, C: Cipher>(
        &'a self,
        _: C,
        state: &'a mut G::State,
        part: Part,
        done: u64,
        _: u64,
    ) -> impl Masks<C> {
        OneByOne { generator: self, state, part, done }
    }

    #[inline(always)]
    fn mask<C: Cipher>(&self, cipher: C, state: &mut G::State, part: Part, index: u64, role: Role) -> Block {
        self.0.mask(&on_bytes(cipher), state, part, index, role as u8).into()
    }
}

/// Asks the user's generator for each mask.
struct OneByOne<'a, G: MaskGenerator> {
    generator: &'a Custom<G>,
    state: &'a mut G::State,
    part: Part,
    done: u64,
}

impl<C: Cipher, G: MaskGenerator> Masks<C> for OneByOne<'_, G> {
    type Window = ();
    type Seed = [C::Vector; STRIDE];
    type Next = ();

    #[inline(always)]
    fn window(&self, _: C, _: C::Vector) {}

    #[inline(always)]
    fn finish(self) {}

    #[inline(always)]
    fn stride(&self, _: C, masks: Self::Seed) -> Self::Seed {
        masks
    }

    #[inline(always)]
    fn seed(&mut self, cipher: C, (): &mut (), addend: C::Vector) -> [C::Vector; STRIDE] {
        let mut masks = [cipher.splat(Block::ZERO); STRIDE];
        for mask in &mut masks {
            *mask = self.vector(cipher, C::BLOCKS).0 ^ addend;
        }
        masks
    }

    #[inline(always)]
    fn vector(&mut self, cipher: C, remaining: usize) -> (C::Vector, usize) {
        let count = remaining.min(C::BLOCKS);
        let mut masks = [[0; BLOCK_LEN]; WIDEST];
        for mask in &mut masks[..count] {
            self.done += 1;
            *mask = self.generator.mask(cipher, self.state, self.part, self.done, Role::WholeBlock).bytes();
        }
        (cipher.load(masks.as_flattened(), 0), count)
    }
}
