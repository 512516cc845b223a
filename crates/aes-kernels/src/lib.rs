#![no_std]
#![doc = include_str!("../README.md")]
//!
//! A mode is written once, generic over [`Cipher`], and [`with_cipher!`] runs it on the back end that its key has. There
//! are two implementations: `hardware`, for AES on the CPU's own instructions, and `portable`, for any block cipher.
//! On small devices, `bitsliced` is the AES that `portable` runs.

#![allow(unsafe_code)]

mod aes_crate;
#[cfg(any(own_software_aes, test))]
mod bitsliced;
mod block;
mod cipher;
#[cfg(any(vectors, own_software_aes, test))]
mod fips197;
#[cfg(vectors)]
mod hardware;
mod keyed;
pub mod linear;
mod portable;

pub use block::{BLOCK_LEN, Block};
pub use cipher::*;
pub use keyed::{Engine, Forward, Invertible, Keyed, backend, depth_of_own_code, depth_of_setup};

#[doc(hidden)]
pub use cpu::{Portable, enter};

/// Evaluates `body` in a kernel, with `cipher` bound to the [`Cipher`] of an [`Engine`]'s back end.
#[macro_export]
macro_rules! with_cipher {
    ($engine:expr, |$cipher:ident| $body:expr) => {
        match $engine {
            #[cfg(x86_vectors)]
            $crate::Engine::Vaes512($cipher) => $crate::enter!($cipher.token(), $body),
            #[cfg(x86_vectors)]
            $crate::Engine::Vaes256($cipher) => $crate::enter!($cipher.token(), $body),
            #[cfg(x86_vectors)]
            $crate::Engine::AesNi($cipher) => $crate::enter!($cipher.token(), $body),
            #[cfg(arm_vectors)]
            $crate::Engine::ArmAes($cipher) => $crate::enter!($cipher.token(), $body),
            $crate::Engine::Portable($cipher) => $crate::enter!($crate::Portable, $body),
        }
    };
}
