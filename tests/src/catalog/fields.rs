//! Fields of a user's own, which take other paths through the mask kernels than the named ones.

use masked_aead::masking::hazmat::{Checked, Tower};
use std::sync::LazyLock;

/// x^128 + x^29 + x^27 + x^2 + 1.
pub type Sparse = Tower<1, 1, { 1 << 29 | 1 << 27 | 1 << 2 }>;
/// x^128 + x^127 + x^126 + x^121 + 1, which allows only one step for each reduction.
pub type Dense = Tower<1, 1, { 1 << 127 | 1 << 126 | 1 << 121 }>;

/// A field that is checked once, since the check is slow.
pub trait Proven: Sized {
    fn proof() -> Self;
}

macro_rules! proven {
    ($($field:ty),+) => {$(
        impl Proven for Checked<$field> {
            fn proof() -> Self {
                static PROOF: LazyLock<Checked<$field>> = LazyLock::new(|| Checked::new().unwrap());
                *PROOF
            }
        }
    )+};
}

proven!(Sparse, Dense);
