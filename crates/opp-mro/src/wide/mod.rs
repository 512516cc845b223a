//! BLAKE2b's instance on vectors, with many blocks side by side. It gives the bytes of `plain/`, which is the place to
//! learn the modes, and it keeps a message in stages in the same state.
//!
//! A back end has `N` *lanes*, from 2 to 16. Long inputs go through `strides.rs`, `N` blocks at a time. All other calls
//! of Mem wait in the queue of `calls.rs`, and then run together.

mod batch;
pub mod calls;
pub mod counter;
pub mod hash;
mod masks;
pub mod mro;
pub mod opp;
mod permuter;
pub mod rows;
pub mod seeds;
pub mod sponge;
mod sponge_batch;
mod strides;

pub use batch::batch;
