//! Readers and writers. Their rule is in `docs/chunked.md`, "Errors in streams".
//!
//! [`reading`] and [`writing`] hold the logic, as state machines that can stop at any call to the inner stream and
//! carry on later. [`blocking`] and `asynchronous` only fit them to `std`'s traits and to `tokio`'s. [`sealing`] is small
//! enough to have all three.

#[cfg(feature = "tokio")]
pub mod asynchronous;
pub mod blocking;
mod buffer;
mod header;
mod inner;
mod reading;
pub mod sealing;
mod writing;
