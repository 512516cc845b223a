//! Readers and writers. Their rule is in `docs/chunked.md`, "Errors in streams".
//!
//! [`fetching`] and [`sending`] move bytes between the machines and an inner stream. They can stop at any call to it, and
//! carry on later. [`blocking`] and `asynchronous` only fit them to `std`'s traits and to `tokio`'s.

#[cfg(feature = "tokio")]
pub mod asynchronous;
pub mod blocking;
mod fetching;
pub mod format;
mod header;
mod inner;
pub mod sealing;
mod sending;
