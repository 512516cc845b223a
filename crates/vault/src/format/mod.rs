//! `vault`'s work on sealed files, over any `Read` and `Write`. `storage` has the current formats, and `v1` the old one.

mod buffer;
mod copy;
pub mod error;
mod info;
mod opener;
mod read_ahead;
mod sealer;
mod span;
pub mod v1;

pub use info::{Info, Layout, info};
pub use opener::{read_at, read_through, rekey};
pub use sealer::seal;
pub use span::Span;

/// What a file is sealed under.
#[derive(Clone, Copy)]
pub struct Under<'a> {
    pub keys: &'a storage::Keys,
    pub context: &'a [u8],
}
