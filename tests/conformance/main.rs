//! What holds for every scheme in the catalog, on every back end that this CPU has.
//!
//! `cargo test-thoroughly` tries more cases and types. `MASKED_AEAD_QUICK=1` cuts the cases and the long vectors, for emulators.

mod allocation;
mod back_ends;
mod batches;
mod buffers;
mod failures;
mod forgeries;
mod latencies;
mod limits;
mod outside;
mod reads;
mod secrets;
mod splits;
mod support;
mod vectors;
mod versus_reference;
