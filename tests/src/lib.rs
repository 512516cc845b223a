//! What the tests, the fuzzers and the constant-time check share.

pub mod catalog;
pub use reference;
