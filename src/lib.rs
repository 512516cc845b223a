#![no_std]
#![doc = include_str!(concat!(env!("OUT_DIR"), "/front.md"))]
#![cfg_attr(docsrs, feature(doc_cfg))]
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
#[cfg(feature = "std")]
pub use storage;

/// The manual, a page to a module. These hold no code, and exist only in the documentation.
#[cfg(doc)]
pub mod manual {
    include!(concat!(env!("OUT_DIR"), "/manual.rs"));
}

/// The specification, likewise. It starts at [`notation`](spec::notation).
#[cfg(doc)]
pub mod spec {
    include!(concat!(env!("OUT_DIR"), "/spec.rs"));
}
