#![no_std]
#![doc = include_str!("../README.md")]
//!
//! A mode is written once, generic over [`Cipher`], and [`dispatch!`] runs it on the back end that its key has. There
//! are two implementations: `hardware`, for AES on the CPU's own instructions, and `portable`, for any block cipher.

#![allow(unsafe_code)]

mod block;
mod cipher;
#[cfg(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little")
))]
mod hardware;
mod keyed;
pub mod linear;
mod portable;

pub use block::{BLOCK_LEN, Block};
pub use cipher::*;
pub use keyed::{CLEARED_STACK, Engine, Forward, Invertible, Keyed, backend};

#[doc(hidden)]
pub use cpu::{Portable, enter};

/// Evaluates `body` in a kernel, with `cipher` bound to the [`Cipher`] of an [`Engine`]'s back end.
#[macro_export]
macro_rules! dispatch {
    ($engine:expr, |$cipher:ident| $body:expr) => {
        match $engine {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            $crate::Engine::Vaes512($cipher) => $crate::enter!($cipher.token(), $body),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            $crate::Engine::Vaes256($cipher) => $crate::enter!($cipher.token(), $body),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            $crate::Engine::AesNi($cipher) => $crate::enter!($cipher.token(), $body),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            $crate::Engine::ArmAes($cipher) => $crate::enter!($cipher.token(), $body),
            $crate::Engine::Portable($cipher) => $crate::enter!($crate::Portable, $body),
        }
    };
}
