#![no_std]
#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub use aead;
#[cfg(feature = "chunked")]
pub use chunked;
#[cfg(feature = "dae")]
pub use dae;
#[cfg(feature = "gocb")]
pub use gocb;
#[cfg(feature = "lae-spring")]
pub use lae_spring;
#[cfg(feature = "masking")]
pub use masking;
#[doc(inline)]
pub use mode::batch;
#[cfg(feature = "opp-mro")]
pub use opp_mro;
#[cfg(feature = "pae")]
pub use pae;
#[cfg(feature = "pomd")]
pub use pomd;

/// Runs the Rust samples in `docs/`.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/chunked.md")]
    mod chunked {}
    #[doc = include_str!("../docs/from-ocb3.md")]
    mod from_ocb3 {}
    #[doc = include_str!("../docs/large-data.md")]
    mod large_data {}
    #[doc = include_str!("../docs/limits.md")]
    mod limits {}
    #[doc = include_str!("../docs/vault.md")]
    mod vault {}
}
