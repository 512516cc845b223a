//! What the firmware and the WebAssembly module check and measure. It needs no system and no allocator.

#![no_std]
#![forbid(unsafe_code)]

mod engine;
pub mod subjects;
