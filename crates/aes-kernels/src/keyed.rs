//! A block cipher's key, and the choice of its back end.

use crate::aes_crate::is_aes;
#[cfg(own_software_aes)]
use crate::bitsliced;
#[cfg(vectors)]
use crate::hardware::{self, Aes, Schedule};
use crate::portable::AnyCipher;
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt, Key, KeyInit, consts::U16};
use cpu::{Backend, Depth, HasDepth};
use masking::Field;

/// A block cipher with 16-byte blocks, in its forward direction.
pub trait Forward: BlockCipherEncrypt<BlockSize = U16> {}
impl<C: BlockCipherEncrypt<BlockSize = U16>> Forward for C {}

/// A block cipher with 16-byte blocks, in both directions.
pub trait Invertible: Forward + BlockCipherDecrypt {}
impl<C: Forward + BlockCipherDecrypt> Invertible for C {}

/// The depth of the set-up or of one message, on `C`'s own code. The deepest that we know is the `aes` crate's. On a small
/// device any other cipher is taken for an engine's driver, whose owner has no such stack to spare.
#[inline(always)]
pub fn depth_of_own_code<C>() -> Depth {
    if cfg!(small_device) && !is_aes::<C>() { Depth::Shallow } else { Depth::Deep }
}

/// The depth of the set-up of a mode over `C`, from the bytes of a key.
#[inline(always)]
pub fn depth_of_setup<C>() -> Depth {
    let is_ours = hardware_for::<C>().is_some() || cfg!(own_software_aes) && is_aes::<C>();
    if is_ours { Depth::Shallow } else { depth_of_own_code::<C>() }
}

/// The back end, if `C` is the `aes` crate's and the CPU has AES instructions.
#[inline(always)]
fn hardware_for<C>() -> Option<Backend> {
    is_aes::<C>().then(best).filter(|backend| !matches!(backend, Backend::Portable))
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
            #[cfg(own_software_aes)]
            Inner::Bitsliced(schedule) => Self(Inner::Bitsliced(*schedule)),
            Inner::Own(own) => Self(Inner::Own(own.clone())),
        }
    }
}

#[allow(clippy::large_enum_variant, reason = "there is no allocator")]
enum Inner<C> {
    #[cfg(vectors)]
    Hardware(Schedule),
    #[cfg(own_software_aes)]
    Bitsliced(bitsliced::Schedule),
    Own(Own<C>),
}

/// A cipher that runs on its own code.
#[derive(Clone)]
struct Own<C> {
    cipher: C,
    /// The way to that code, if it is the `aes` crate's. Only `From` names it, so other programs link no second AES.
    #[cfg(own_software_aes)]
    erase_aes: fn(&C) -> AnyCipher<'_>,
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

impl<C> Keyed<C> {
    /// The depth of one message, if its masks are [`powers`](crate::Cipher::powers) in `F`.
    #[inline]
    pub fn depth_with_powers<F: Field>(&self) -> Depth {
        // A field over words keeps a window of vectors, which the registers cannot hold.
        let has_window = cfg!(vectors) && F::WORD_BITS > 1;
        if has_window { self.depth().max(Depth::Medium) } else { self.depth() }
    }
}

impl Engine<'_> {
    /// Whether its kernels spill more, since they have 32 registers to fill.
    #[inline]
    pub fn has_large_frames(&self) -> bool {
        match self {
            #[cfg(x86_vectors)]
            Self::Vaes512(_) => true,
            _ => cfg!(arm_vectors),
        }
    }
}

impl<C> HasDepth for Keyed<C> {
    #[inline]
    fn depth(&self) -> Depth {
        if matches!(self.0, Inner::Own(_)) { depth_of_own_code::<C>() } else { Depth::Shallow }
    }
}

impl<C: Forward> From<C> for Keyed<C> {
    #[inline]
    fn from(cipher: C) -> Self {
        Self(Inner::Own(Own {
            cipher,
            #[cfg(own_software_aes)]
            erase_aes: crate::aes_crate::erase,
        }))
    }
}

impl<C: Forward + KeyInit> Keyed<C> {
    /// Takes our own AES if `C` is the `aes` crate's, and the CPU has AES instructions or is a small device's.
    ///
    /// Out of line, so that its copies of the key share their stack with the rest of the set-up.
    #[inline(never)]
    pub fn new(key: &Key<C>) -> Self {
        #[cfg(vectors)]
        if let Some(backend) = hardware_for::<C>() {
            return Self(Inner::Hardware(Schedule::new(backend, key)));
        }
        #[cfg(own_software_aes)]
        if is_aes::<C>() {
            return Self(Inner::Bitsliced(bitsliced::Schedule::new(key)));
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
            #[cfg(own_software_aes)]
            Inner::Bitsliced(key) if is_aes::<C>() => Engine::Portable(AnyCipher::both(key)),
            #[cfg(own_software_aes)]
            Inner::Bitsliced(_) => {
                unreachable!("it stands in for no other cipher, and is not linked for one")
            }
            #[cfg(own_software_aes)]
            Inner::Own(own) if is_aes::<C>() => Engine::Portable((own.erase_aes)(&own.cipher)),
            Inner::Own(own) => Engine::Portable(erase(&own.cipher)),
        }
    }
}
