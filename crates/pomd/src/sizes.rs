//! The sizes that are allowed.

use crate::block::Size;
use aead::{array::ArraySize, consts::*};

/// A compression function's block size n: 32 or 64 bytes. Sealed.
#[diagnostic::on_unimplemented(message = "the block size must be 32 or 64 bytes", label = "out of range")]
pub trait BlockSizes: ArraySize {
    #[doc(hidden)]
    type Bytes: Size;
}

impl BlockSizes for U32 {
    type Bytes = [u8; 32];
}

impl BlockSizes for U64 {
    type Bytes = [u8; 64];
}

/// The nonce sizes for blocks of `N` bytes: 12 to `N` - 1. Sealed.
#[diagnostic::on_unimplemented(
    message = "the nonce size must be 12 to 31 bytes with SHA-256, and 12 to 63 bytes with SHA-512",
    label = "out of range"
)]
pub trait NonceSizes<N: BlockSizes>: ArraySize {}

/// The tag sizes for blocks of `N` bytes: 8 to `N`. Sealed.
#[diagnostic::on_unimplemented(
    message = "the tag size must be 8 to 32 bytes with SHA-256, and 8 to 64 bytes with SHA-512",
    label = "out of range"
)]
pub trait TagSizes<N: BlockSizes>: ArraySize {}

macro_rules! allow {
    ($bounds:tt: $($size:ident)+) => { $(allow!(@each $size $bounds);)+ };
    (@each $size:ident [$($bound:ident<$block:ident>),+]) => { $(impl $bound<$block> for $size {})+ };
}

allow!([TagSizes<U32>, TagSizes<U64>]: U8 U9 U10 U11);
allow!([NonceSizes<U32>, NonceSizes<U64>, TagSizes<U32>, TagSizes<U64>]:
    U12 U13 U14 U15 U16 U17 U18 U19 U20 U21 U22 U23 U24 U25 U26 U27 U28 U29 U30 U31);
allow!([NonceSizes<U64>, TagSizes<U32>, TagSizes<U64>]: U32);
allow!([NonceSizes<U64>, TagSizes<U64>]:
    U33 U34 U35 U36 U37 U38 U39 U40 U41 U42 U43 U44 U45 U46 U47 U48 U49 U50 U51 U52 U53 U54 U55 U56 U57
    U58 U59 U60 U61 U62 U63);
allow!([TagSizes<U64>]: U64);
