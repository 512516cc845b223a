//! Version 1: a random file key, wrapped in the header, and segments under the STREAM construction.
//!
//! Nothing seals it, and its files open for ever.

pub mod header;
pub(super) mod opener;
pub(super) mod segment;
mod stream;
