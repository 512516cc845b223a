//! What `cargo bench` and `cargo compare` share. This crate uses the schemes as any dependent crate would.

pub mod subjects;
pub mod table;
pub mod timing;
