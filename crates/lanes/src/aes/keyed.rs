//! A block cipher's key, and the choice of its back end.

#![allow(unused, reason = "some targets have no fused back end")]

use super::{
    fused::{Fused, Hardware, Schedule},
    generic::Generic,
};
use crate::cpu::{self, Backend};
use aes::{Aes128, Aes128Enc, Aes192, Aes192Enc, Aes256, Aes256Enc};
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt, Key, KeyInit, consts::U16};

/// A block cipher with 16-byte blocks, in its forward direction.
pub trait Forward: BlockCipherEncrypt<BlockSize = U16> {}
impl<C: BlockCipherEncrypt<BlockSize = U16>> Forward for C {}

/// A block cipher with 16-byte blocks, in both directions.
pub trait Invertible: Forward + BlockCipherDecrypt {}
impl<C: Forward + BlockCipherDecrypt> Invertible for C {}

#[inline]
fn best() -> Backend {
    crate::best!([Vaes512, Vaes256, AesNi], [ArmAes])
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
    /// Never with the portable back end.
    Fused(Backend, Schedule),
    Own(C),
}

impl<C> From<C> for Keyed<C> {
    #[inline]
    fn from(cipher: C) -> Self {
        Self(Inner::Own(cipher))
    }
}

impl<C: KeyInit> Keyed<C> {
    /// Takes the fused kernels if `C` is the `aes` crate's and the CPU has AES instructions.
    #[inline]
    pub fn new(key: &Key<C>) -> Self {
        use typeid::of;
        let sizes = [of::<Aes128>(), of::<Aes192>(), of::<Aes256>()];
        let forward_only = [of::<Aes128Enc>(), of::<Aes192Enc>(), of::<Aes256Enc>()];
        let backend = best();
        if matches!(backend, Backend::Portable)
            || !sizes.contains(&of::<C>()) && !forward_only.contains(&of::<C>())
        {
            return C::new(key).into();
        }
        let mut keyed = Self(Inner::Fused(backend, Schedule::EMPTY));
        if let Inner::Fused(_, schedule) = &mut keyed.0 {
            expand(backend, schedule, key);
        }
        keyed
    }
}

fn expand(backend: Backend, schedule: &mut Schedule, key: &[u8]) {
    fn on(hardware: impl Hardware, schedule: &mut Schedule, key: &[u8]) {
        crate::enter!(
            hardware,
            match key.len() {
                16 => schedule.expand::<_, 4>(hardware, key),
                24 => schedule.expand::<_, 6>(hardware, key),
                _ => schedule.expand::<_, 8>(hardware, key),
            }
        );
    }
    macro_rules! on_each {
        ($($token:ident)+) => { $(if let Backend::$token(token) = backend { on(token, schedule, key) })+ };
    }
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    on_each!(Vaes512 Vaes256 AesNi);
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    on_each!(ArmAes);
}

macro_rules! engine {
    ($(#[$cfg:meta] $($token:ident)+;)+) => {
        /// A borrowed key that no longer names its cipher's type, for [`with_cipher!`](crate::with_cipher).
        #[derive(Clone, Copy)]
        #[allow(missing_docs)]
        pub enum Engine<'a> {
            $($(#[$cfg] $token(Fused<'a, cpu::$token>),)+)+
            Generic(Generic<'a>),
        }

        impl<C: Forward> Keyed<C> {
            /// The forward direction alone.
            #[inline(always)]
            pub fn forward(&self) -> Engine<'_> {
                match &self.0 {
                    $($(#[$cfg] Inner::Fused(Backend::$token(token), schedule) => Engine::$token(Fused(*token, schedule)),)+)+
                    Inner::Fused(..) => unreachable!("`new` fuses only these"),
                    Inner::Own(cipher) => Engine::Generic(Generic { forward: cipher, inverse: None }),
                }
            }
        }
    };
}

engine! {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Vaes512 Vaes256 AesNi;
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    ArmAes;
}

impl<C: Invertible> Keyed<C> {
    /// Both directions.
    #[inline(always)]
    pub fn both(&self) -> Engine<'_> {
        match &self.0 {
            Inner::Own(cipher) => Engine::Generic(Generic { forward: cipher, inverse: Some(cipher) }),
            Inner::Fused(..) => self.forward(),
        }
    }
}
