//! The `chunked` crate, through its public interface.

mod asynchronous;
mod chunks;
mod damage;
mod interoperation;
mod keyring;
mod limits;
mod own_suite;
mod parts;
mod rule;
mod seeks;
mod streams;
mod support;
#[cfg(target_os = "linux")]
mod tokio_streams;
mod unreliable;
