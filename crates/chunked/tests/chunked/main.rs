//! The `chunked` crate, through its public interface.

mod asynchronous;
mod chunks;
mod damage;
mod interoperation;
mod limits;
mod seeks;
mod streams;
mod support;
mod unreliable;
