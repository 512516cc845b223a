//! The sealed file's formats, as `docs/vault.md` lays them out, over any `Read` and `Write`.

mod buffer;
pub mod error;
mod info;
pub mod key;
mod opener;
mod prefix;
mod read_ahead;
pub mod scheme;
mod span;
pub mod v1;
mod v2;

pub use info::{Info, Layout, info};
pub use opener::{read_at, read_through, rekey};
pub use span::Span;
pub use v2::seal;
