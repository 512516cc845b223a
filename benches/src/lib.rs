//! What `cargo bench` and `cargo compare` share. This crate uses the schemes as any dependent crate would.

pub mod clock;
pub mod job;
pub mod race;
pub mod streams;
pub mod subjects;
pub mod table;
pub mod timing;
pub mod traffic;
