//! A block cipher's key, and the choice of its back end.

#[cfg(vectors)]
use crate::hardware::{self, Aes, Schedule};
use crate::portable::AnyCipher;
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt, Key, KeyInit, consts::U16};
use cpu::{Backend, StackUse};

/// A block cipher with 16-byte blocks, in its forward direction.
pub trait Forward: BlockCipherEncrypt<BlockSize = U16> {}
impl<C: BlockCipherEncrypt<BlockSize = U16>> Forward for C {}

/// A block cipher with 16-byte blocks, in both directions.
pub trait Invertible: Forward + BlockCipherDecrypt {}
impl<C: Forward + BlockCipherDecrypt> Invertible for C {}

/// How far below its caller the set-up or one message of an AES mode goes, on our own kernels.
const HARDWARE_STACK: usize = 3 << 10;
/// The same on a cipher's own code. The deepest that we know is the `aes` crate's for AVX-512.
pub const OWN_CIPHER_STACK: usize = if cfg!(small_device) { 2 << 10 } else { 10 << 10 };

/// How far below its caller the set-up of a mode over `C` goes.
#[inline]
pub fn stack_of_setup<C>() -> usize {
    if hardware_for::<C>().is_some() { HARDWARE_STACK } else { OWN_CIPHER_STACK }
}

/// The back end, if `C` is the `aes` crate's and the CPU has AES instructions.
#[inline(always)]
fn hardware_for<C>() -> Option<Backend> {
    #[cfg(vectors)]
    if hardware::is_aes::<C>() {
        return Some(best()).filter(|backend| !matches!(backend, Backend::Portable));
    }
    None
}

#[inline]
pub(crate) fn best() -> Backend {
    cpu::best!([Vaes512, Vaes256, AesNi], [ArmAes])
}

/// The back end that AES gets on this CPU: `"vaes512"`, `"vaes256"`, `"aesni"`, `"armv8"` or `"portable"`.
pub fn backend() -> &'static str {
    best().name()
}

/// A keyed block cipher. Its owner wipes it.
pub struct Keyed<C>(Inner<C>);

impl<C: Clone> Clone for Keyed<C> {
    /// The derived form copies the round keys twice.
    #[inline(never)]
    fn clone(&self) -> Self {
        match &self.0 {
            #[cfg(vectors)]
            Inner::Hardware(schedule) => Self(Inner::Hardware(*schedule)),
            Inner::Own(cipher) => cipher.clone().into(),
        }
    }
}

#[allow(clippy::large_enum_variant, reason = "there is no allocator")]
enum Inner<C> {
    #[cfg(vectors)]
    Hardware(Schedule),
    Own(C),
}

/// A borrowed key that no longer names its cipher's type, so that an entry which takes one need not be generic.
/// [`with_cipher!`](crate::with_cipher) takes it apart.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "each is named for its token")]
pub enum Engine<'a> {
    #[cfg(x86_vectors)]
    Vaes512(Aes<'a, hardware::Zmm>),
    #[cfg(x86_vectors)]
    Vaes256(Aes<'a, hardware::Ymm>),
    #[cfg(x86_vectors)]
    AesNi(Aes<'a, hardware::Xmm>),
    #[cfg(arm_vectors)]
    ArmAes(Aes<'a, hardware::Neon>),
    Portable(AnyCipher<'a>),
}

impl<C> StackUse for Keyed<C> {
    #[inline]
    fn stack_of_message(&self) -> usize {
        if matches!(self.0, Inner::Own(_)) { OWN_CIPHER_STACK } else { HARDWARE_STACK }
    }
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
        #[cfg(vectors)]
        if let Some(backend) = hardware_for::<C>() {
            return Self(Inner::Hardware(Schedule::new(backend, key)));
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
            #[cfg(vectors)]
            Inner::Hardware(key) => key.engine(),
            Inner::Own(cipher) => Engine::Portable(erase(cipher)),
        }
    }
}
