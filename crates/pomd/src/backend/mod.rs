//! SHA-2's compression functions on the block K ‖ X, with the chain kept in registers between calls.

#![allow(unsafe_code)]

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod armv8;
mod constants;
mod portable;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod sha_ni;

use crate::function::{Function, Hash, Kernel, Sealed};
use aead::{
    Key, KeyInit, KeySizeUser,
    consts::{U32, U64},
};
use lanes::cpu::Backend;
use masking::{Be256, Be512};

macro_rules! keyed {
    ($name:ident for $hash:ty: $size:ident, $block:ident, $best:ident, $x86:tt, $arm:tt) => {
        pub fn $best() -> Backend {
            lanes::best!($x86, $arm)
        }

        #[derive(Clone)]
        pub struct $name {
            key: $block,
            backend: Backend,
        }

        impl Sealed for $hash {}

        impl Hash for $hash {
            type Size = $size;
            type Function = $name;
        }

        impl KeySizeUser for $name {
            type KeySize = $size;
        }

        impl KeyInit for $name {
            fn new(key: &Key<Self>) -> Self {
                Self { key: $block::from_bytes(key.0), backend: $best() }
            }
        }

        impl Function for $name {
            type Block = $block;

            #[inline]
            fn run(&self, kernel: impl Kernel<$block>) {
                lanes::dispatch!(self.backend, $x86, $arm, |token| kernel.run(token, &self.key));
            }
        }
    };
}

keyed!(KeyedSha256 for sha2::Sha256: U32, Be256, best_sha256, [ShaNi], [ArmSha2]);
// On x86 the rounds, not the schedule, bound SHA-512, and `sha2` already runs them as fast as we could.
keyed!(KeyedSha512 for sha2::Sha512: U64, Be512, best_sha512, [], [ArmSha512]);
