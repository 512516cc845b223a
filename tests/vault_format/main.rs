//! The `vault` example's file format, driven in memory. `tests/examples` runs the program itself.

mod damage;
#[path = "../../examples/vault/format/mod.rs"]
mod format;
mod keys;
mod ranges;
mod stability;
mod support;
