//! SPRING-CRT: `docs/spec/lae-spring.md`.
//!
//! An input is a big-endian integer, with x_1 at the top. So is an output, whose lowest bit is always zero.

mod counter;
mod element;
mod entries;
mod key;
mod modular;
mod transform;

pub use counter::{CounterKey, Prefix};
pub use key::{KEY_LEN, Key};

pub use element::ELEMENT_LEN;
