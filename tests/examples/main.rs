//! The example programs, run as a user runs them.
//!
//! Cargo does not build examples for a test, so these ask it to, for the host. Under an emulator they therefore
//! add nothing, and `-- --skip command_line` leaves them out.

#[path = "../../crates/vault/tests/command_line/endings.rs"]
mod endings;

mod command_line {
    mod packets;
    mod parts;
    mod roundtrip;
    mod support;
    mod wrap_key;
}
