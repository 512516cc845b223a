//! The four modes over a permutation of the user's own: `docs/spec/opp-mro.md`, "Instances".

use crate::{
    entries::{Entries, OppEntries},
    keys::{MroKey, MrsKey, MrsoKey, OppKey},
    plain::{Invertible, Keyed, mrs::CAPACITY},
};
use aead::{
    AeadCore, Key, KeyInit, KeySizeUser, TagPosition,
    array::{Array, ArraySize, typenum::Unsigned},
};
use masking::hazmat::{AnyLfsr, Checked, InvertiblePermutation, NamedLfsr, Permutation};
use mode::{Chunk, Depth, HasDepth, SecretKey};

/// A permutation of b bytes, and all else that makes a mode of it. **Nobody has analysed an instance of your own**, and
/// one key serves one mode and one instance.
///
/// The permutation must take constant time. One without round constants has invariant sets, which the masks must avoid:
/// see [`Permutation`]. A drop clears at least 14 KiB of stack, so one that goes deeper must clear its own.
///
/// ```
/// use opp_mro::aead::{Aead, KeyInit, consts::{U16, U32}};
/// use opp_mro::hazmat::{Blake2b, Instance, MroOver, Permutation, masking::Lfsr1024x64};
///
/// #[derive(Default)]
/// struct TwelveRounds;
///
/// impl Permutation for TwelveRounds {
///     type Block = [u8; 128];
///
///     fn permute(&self, block: &mut [u8; 128]) {
///         Blake2b::<12>.permute(block);
///     }
/// }
///
/// impl Instance for TwelveRounds {
///     type Lfsr = Lfsr1024x64;
///     type KeySize = U32;
///     type NonceSize = U16;
///     type TagSize = U32;
///     const PARAMETERS: &[u8] = b"twelve rounds";
/// }
///
/// let cipher = MroOver::<TwelveRounds>::new(&[7; 32].into());
/// let sealed = cipher.encrypt(&[1; 16].into(), &b"a message"[..])?;
/// assert_eq!(cipher.decrypt(&[1; 16].into(), &sealed[..])?, b"a message");
/// # Ok::<(), opp_mro::Error>(())
/// ```
///
/// Every mode needs k ≥ 16, n ≥ 12, t ≥ 16 and b ≥ 32, and has rules of its own besides. Other sizes fail the build.
pub trait Instance: Permutation<Block: Chunk> + Default {
    /// An LFSR of b bytes. One of `masking`'s fourteen gives the modes `KeyInit`, and any other needs `with_lfsr`.
    type Lfsr: AnyLfsr;
    /// k.
    type KeySize: ArraySize;
    /// n.
    type NonceSize: ArraySize;
    /// t. Only [`PARAMETERS`](Self::PARAMETERS) can bind it: without that, OPP's short tag is the start of its long one.
    type TagSize: ArraySize;

    /// Π, a constant string that goes before the key. Give each instance its own, such as its name.
    ///
    /// It also breaks the symmetries of a permutation without round constants (Granger, Jovanovic, Mennink and Neves,
    /// section 8). With an empty one and BLAKE2b's rounds, a key of two equal halves gives MRS a tag of equal halves.
    const PARAMETERS: &'static [u8];
}

/// An instance's sizes, by the specification's letters. Each rule is evaluated at compile time.
struct Sizes {
    b: usize,
    k: usize,
    n: usize,
    t: usize,
    pi: usize,
}

impl Sizes {
    const fn of<I: Instance>() -> Self {
        let sizes = Self {
            b: I::Block::LEN,
            k: I::KeySize::USIZE,
            n: I::NonceSize::USIZE,
            t: I::TagSize::USIZE,
            pi: I::PARAMETERS.len(),
        };
        assert!(size_of::<I::Lfsr>() == sizes.b, "the LFSR must be as wide as the permutation");
        assert!(sizes.k >= 16, "the key must have 16 bytes or more: k >= 16");
        assert!(sizes.n >= 12, "the nonce must have 12 bytes or more: n >= 12");
        assert!(sizes.t >= 16, "the tag must have 16 bytes or more: t >= 16");
        assert!(sizes.b >= 32, "the permutation must have 32 bytes or more: b >= 32");
        sizes
    }

    const fn check_first_mask(&self) {
        let Self { b, k, n, pi, .. } = *self;
        assert!(
            n + pi + k <= b,
            "the nonce, the parameters and the key must fit a block: n + |PARAMETERS| + k <= b"
        );
    }

    const fn check_opp(&self) {
        self.check_first_mask();
        assert!(self.t <= self.b, "OPP's tag must fit a block: t <= b");
    }

    const fn check_mro(&self) {
        self.check_first_mask();
        assert!(self.t + 8 <= self.b, "MRO's tag and counter must fit a block: t + 8 <= b");
    }

    const fn check_mrso(&self) {
        let Self { b, k, n, t, pi } = *self;
        let iv = if n > t { n } else { t };
        assert!(
            iv + pi + 8 + k <= b,
            "a sponge's first state must fit a block: max(n, t) + |PARAMETERS| + 8 + k <= b"
        );
        assert!(t + CAPACITY <= b, "a sponge's tag must leave its capacity hidden: t <= b - 32");
    }

    /// The last rule is from the paper's appendix D.1.
    const fn check_mrs(&self) {
        self.check_mrso();
        assert!(self.k <= CAPACITY, "MRS's key must fit its capacity: k <= 32");
    }
}

/// An instance under a key.
pub struct InstanceKey<I: Instance> {
    permutation: I,
    key: Array<u8, I::KeySize>,
}

impl<I: Instance> InstanceKey<I> {
    fn new(key: &Array<u8, I::KeySize>) -> Self {
        Self { permutation: I::default(), key: key.clone() }
    }
}

impl<I: Instance> Clone for InstanceKey<I> {
    fn clone(&self) -> Self {
        Self::new(&self.key)
    }
}

impl<I: Instance> HasDepth for InstanceKey<I> {
    fn depth(&self) -> Depth {
        Depth::Deep
    }
}

impl<I: Instance> Keyed for InstanceKey<I> {
    type Block = I::Block;
    type Mask = I::Lfsr;
    type Tag = I::Block;

    #[inline(always)]
    fn key(&self) -> &[u8] {
        &self.key
    }

    #[inline(always)]
    fn parameters(&self) -> &[u8] {
        I::PARAMETERS
    }

    #[inline(always)]
    fn tag_len(&self) -> usize {
        I::TagSize::USIZE
    }

    #[inline(always)]
    fn left_tau(&self, block: &I::Block) -> I::Block {
        crate::plain::blocks::ends(&block.as_ref()[..self.tag_len()], [])
    }

    #[inline(always)]
    fn permute(&self, block: &mut I::Block) {
        self.permutation.permute(block);
    }
}

impl<I: Instance + InvertiblePermutation> Invertible for InstanceKey<I> {
    #[inline(always)]
    fn unpermute(&self, block: &mut I::Block) {
        self.permutation.unpermute(block);
    }
}

impl<I: Instance> Entries for InstanceKey<I> {}
impl<I: Instance + InvertiblePermutation> OppEntries for InstanceKey<I> {}

macro_rules! mode_over {
    ($(#[$doc:meta])* $name:ident($mode:ident), rules $check:ident $(, needs $inverse:ident)?) => {
        $(#[$doc])*
        pub struct $name<I: Instance $(+ $inverse)?>(SecretKey<$mode<InstanceKey<I>>>);

        impl<I: Instance $(+ $inverse)?> $name<I> {
            /// Over an LFSR of your own, given the proof that it passed the check.
            pub fn with_lfsr(key: &Key<Self>, _lfsr: Checked<I::Lfsr>) -> Self {
                mode::without_residue(Depth::Deep, || Self::with_key(key))
            }

            fn with_key(key: &Key<Self>) -> Self {
                const { Sizes::of::<I>().$check() };
                Self(SecretKey::new(InstanceKey::new(key).into()))
            }
        }

        impl<I: Instance $(+ $inverse)?> Clone for $name<I> {
            fn clone(&self) -> Self {
                mode::without_residue(Depth::Deep, || Self(self.0.clone()))
            }
        }

        impl<I: Instance $(+ $inverse)?> KeySizeUser for $name<I> {
            type KeySize = I::KeySize;
        }

        impl<I: Instance<Lfsr: NamedLfsr> $(+ $inverse)?> KeyInit for $name<I> {
            mode::key_init!(depth: Depth::Deep, |key| Self::with_key(key));
        }

        impl<I: Instance $(+ $inverse)?> AeadCore for $name<I> {
            type NonceSize = I::NonceSize;
            type TagSize = I::TagSize;
            const TAG_POSITION: TagPosition = TagPosition::Postfix;
        }

        mode::aead_traits!(impl[I: Instance $(+ $inverse)?] $name<I> as $mode<InstanceKey<I>>);
        mode::start_in_pieces!(impl[I: Instance $(+ $inverse)?] $name<I>);
        mode::opaque!(impl[I: Instance $(+ $inverse)?] $name<I>, named stringify!($name));
    };
}

mode_over! {
    /// [`Opp`](crate::Opp) over an [`Instance`] that has an inverse, with n + |Π| + k ≤ b and t ≤ b. **A nonce must never
    /// repeat.**
    OppOver(OppKey), rules check_opp, needs InvertiblePermutation
}
mode_over! {
    /// [`Mro`](crate::Mro) over an [`Instance`] with n + |Π| + k ≤ b and t + 8 ≤ b.
    MroOver(MroKey), rules check_mro
}
mode_over! {
    /// [`Mrs`](crate::Mrs) over an [`Instance`] with max(n, t) + |Π| + 8 + k ≤ b, t ≤ b - 32 and k ≤ 32.
    MrsOver(MrsKey), rules check_mrs
}
mode_over! {
    /// [`Mrso`](crate::Mrso) over an [`Instance`] with max(n, t) + |Π| + 8 + k ≤ b and t ≤ b - 32.
    MrsoOver(MrsoKey), rules check_mrso
}
