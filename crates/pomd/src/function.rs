//! Where the compression function comes from.

use crate::{
    backend::{Sha256Key, Sha512Key},
    entries::Entries,
    sizes::BlockSizes,
};
use aead::consts::{U32, U64};

pub trait Sealed {}

/// Where the compression function comes from: `sha2::Sha256`, `sha2::Sha512`, or behind `hazmat` your own. Sealed.
pub trait Hash: Sealed {
    /// Its block size n.
    type Size: BlockSizes;

    #[doc(hidden)]
    type Function: Entries<Bytes = <Self::Size as BlockSizes>::Bytes>;
}

impl Sealed for sha2::Sha256 {}

impl Hash for sha2::Sha256 {
    type Size = U32;
    type Function = Sha256Key;
}

impl Sealed for sha2::Sha512 {}

impl Hash for sha2::Sha512 {
    type Size = U64;
    type Function = Sha512Key;
}
