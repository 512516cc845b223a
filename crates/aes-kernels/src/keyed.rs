//! A block cipher's key, and the choice of its back end.

#[cfg(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little")
))]
use crate::hardware::{self, Aes, ExpandedKey};
use crate::portable::AnyCipher;
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt, Key, KeyInit, consts::U16};
use cpu::Backend;

/// A block cipher with 16-byte blocks, in its forward direction.
pub trait Forward: BlockCipherEncrypt<BlockSize = U16> {}
impl<C: BlockCipherEncrypt<BlockSize = U16>> Forward for C {}

/// A block cipher with 16-byte blocks, in both directions.
pub trait Invertible: Forward + BlockCipherDecrypt {}
impl<C: Forward + BlockCipherDecrypt> Invertible for C {}

/// The stack that an AES mode takes in an optimised build, to set up a key or for one call, and so must clear.
pub const CLEARED_STACK: usize = if cpu::IS_SMALL_DEVICE { 2 << 10 } else { 8 << 10 };

#[inline]
pub(crate) fn best() -> Backend {
    cpu::best!([Vaes512, Vaes256, AesNi], [ArmAes])
}

/// The back end that AES gets on this CPU: `"vaes512"`, `"vaes256"`, `"aesni"`, `"armv8"` or `"portable"`.
pub fn backend() -> &'static str {
    best().name()
}

/// A keyed block cipher. Its owner wipes it.
#[derive(Clone)]
pub struct Keyed<C>(Inner<C>);

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "there is no allocator")]
enum Inner<C> {
    #[cfg(any(
        all(target_arch = "x86_64", target_feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon", target_endian = "little")
    ))]
    Hardware(ExpandedKey),
    Own(C),
}

/// A borrowed key that no longer names its cipher's type, so that an entry which takes one need not be generic.
/// [`dispatch!`](crate::dispatch) takes it apart.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "each is named for its token")]
pub enum Engine<'a> {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Vaes512(Aes<'a, hardware::Zmm>),
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Vaes256(Aes<'a, hardware::Ymm>),
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    AesNi(Aes<'a, hardware::Xmm>),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    ArmAes(Aes<'a, hardware::Neon>),
    Portable(AnyCipher<'a>),
}

impl<C> From<C> for Keyed<C> {
    #[inline]
    fn from(cipher: C) -> Self {
        Self(Inner::Own(cipher))
    }
}

impl<C: KeyInit> Keyed<C> {
    /// Takes our own kernels if `C` is the `aes` crate's and the CPU has AES instructions.
    #[inline(always)]
    pub fn new(key: &Key<C>) -> Self {
        #[cfg(any(
            all(target_arch = "x86_64", target_feature = "sse2"),
            all(target_arch = "aarch64", target_feature = "neon", target_endian = "little")
        ))]
        if hardware::is_aes::<C>()
            && let backend = best()
            && !matches!(backend, Backend::Portable)
        {
            return Self(Inner::Hardware(ExpandedKey::new(backend, key)));
        }
        C::new(key).into()
    }
}

impl<C: Forward> Keyed<C> {
    /// The forward direction alone.
    #[inline(always)]
    pub fn forward(&self) -> Engine<'_> {
        self.engine(AnyCipher::forward)
    }

    /// Both directions.
    #[inline(always)]
    pub fn both(&self) -> Engine<'_>
    where
        C: Invertible,
    {
        self.engine(AnyCipher::both)
    }

    #[inline(always)]
    fn engine<'a>(&'a self, erase: impl FnOnce(&'a C) -> AnyCipher<'a>) -> Engine<'a> {
        match &self.0 {
            #[cfg(any(
                all(target_arch = "x86_64", target_feature = "sse2"),
                all(target_arch = "aarch64", target_feature = "neon", target_endian = "little")
            ))]
            Inner::Hardware(key) => key.engine(),
            Inner::Own(cipher) => Engine::Portable(erase(cipher)),
        }
    }
}
