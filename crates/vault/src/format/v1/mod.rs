//! Version 1: a random file key, wrapped in the header, and segments under the STREAM construction.
//!
//! Its files open for ever.

pub mod header;
pub(super) mod opener;
pub(super) mod sealer;
pub(super) mod segment;
mod stream;
