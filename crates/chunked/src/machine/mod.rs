//! The one way to read a message and the one way to write it. Neither does any I/O, or knows the suite.
//!
//! The streams of `std` and `tokio`, an object store's ranges and Python's files only move bytes to and from these.

mod buffer;
pub mod reading;
pub mod writing;
