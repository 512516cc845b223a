//! What every program that runs under the emulator needs.

#![no_std]

pub mod stack;

use cortex_m_rt::{ExceptionFrame, exception};
use cortex_m_semihosting::debug;
// A panic prints its message, and makes the emulator exit with an error.
use panic_semihosting as _;

/// Makes the emulator exit with success.
pub fn exit() -> ! {
    debug::exit(debug::EXIT_SUCCESS);
    unreachable!("the emulator has stopped");
}

/// The default handler would spin for ever.
#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    panic!("hard fault at {:#x}", frame.pc());
}
