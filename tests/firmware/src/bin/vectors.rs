//! Checks the committed vectors. A failure panics, which makes the emulator exit with an error.

#![no_std]
#![no_main]

use cortex_m_semihosting::hprintln;

/// Longer vectors would take the emulator minutes.
const MOST_BYTES: usize = 150_000;

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut scratch = [0; vectors::SCRATCH_PER_BYTE * MOST_BYTES];
    for file in vectors::FILES {
        hprintln!("{}", file.check(MOST_BYTES, &mut scratch));
    }
    masked_aead_firmware::exit()
}
