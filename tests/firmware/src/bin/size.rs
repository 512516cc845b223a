//! The least program that uses the subject named by `$SUBJECT`. It is only weighed, and never run.

#![no_std]
#![no_main]

const ROUND_TRIP: subjects::RoundTrip = subjects::chosen!().round_trip;

#[cortex_m_rt::entry]
fn main() -> ! {
    core::hint::black_box(ROUND_TRIP(&[], &mut [], false));
    halt()
}

/// Ignores the message, as a small firmware would, so that no formatting code is linked.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    halt()
}

fn halt() -> ! {
    loop {
        core::hint::spin_loop();
    }
}
