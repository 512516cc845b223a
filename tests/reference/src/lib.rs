//! A slow reference for every scheme, written from `docs/spec` alone.
//!
//! There is one module for each page of the specification, in the page's notation. It shares no
//! code with the crates that it checks. It only encrypts, is not constant time, and panics on
//! misuse: it is for tests and nothing else.
//!
//! ```
//! use reference::{Instance, pattern};
//!
//! let instance = Instance {
//!     scheme: "opp".into(),
//!     rounds: Some(4),
//!     key: pattern(32, 0),
//!     tag_len: 32,
//!     ..Instance::default()
//! };
//! let sealed = instance.keyed().seal(&[0; 16], b"header", b"message");
//! assert_eq!((sealed.ct.len(), sealed.tag.len()), (7, 32));
//! ```

#![forbid(unsafe_code)]

pub mod gocb;
mod instance;
pub mod lae;
pub mod masking;
mod notation;
pub mod opp_mro;
pub mod pae;
pub mod pomd;
pub mod spring;
pub mod vectors;

pub use instance::{Instance, Keyed};

/// One direction of a keyed block cipher: the specification's `E` or `D`.
pub type Cipher<'a> = &'a dyn Fn([u8; 16]) -> [u8; 16];

/// The output of an encryption or of a MAC.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sealed {
    /// C, which is empty for a MAC.
    pub ct: Vec<u8>,
    /// T.
    pub tag: Vec<u8>,
}

impl Sealed {
    /// C with the first `tag_len` bytes of the full tag.
    fn new(ct: Vec<u8>, full_tag: &[u8], tag_len: usize) -> Self {
        let tag = full_tag[..tag_len].to_vec();
        Self { ct, tag }
    }
}

/// Which text to follow where `errata.md` shows a paper to be forgeable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    /// The specification.
    Specified,
    /// The specification with the paper's flaw put back, in OPP, GOCB, LAE1 and LAE3.
    ///
    /// PAE1's flaw is in the choice of field: see [`masking::WEAK_FIELD`].
    AsPrinted,
}

/// `len` bytes, byte i being (i + `offset`) mod 251.
pub fn pattern(len: usize, offset: usize) -> Vec<u8> {
    (0..len).map(|i| ((i + offset) % 251) as u8).collect()
}
