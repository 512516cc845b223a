//! The least module that uses the subject named by `$SUBJECT`. It is only weighed, and never run.

#![no_std]
#![no_main]

const ROUND_TRIP: subjects::RoundTrip = subjects::chosen!().round_trip;

#[unsafe(no_mangle)]
extern "C" fn run() -> bool {
    ROUND_TRIP(&[], &mut [], false)
}

/// Ignores the message, so that no formatting code is linked.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
