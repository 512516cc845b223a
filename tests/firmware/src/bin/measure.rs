//! Counts the stack and the instructions that the subject named by `$SUBJECT` takes, and prints them on one line:
//! bytes of stack, instructions to set up a key, and instructions to seal and to open each of [`LENGTHS`].

#![no_std]
#![no_main]

use core::{arch::asm, hint::black_box};
use cortex_m::{
    Peripherals,
    peripheral::{SYST, syst::SystClkSource},
    register::msp,
};
use cortex_m_rt::entry;
use cortex_m_semihosting::{hprint, hprintln};
use masked_aead_firmware::stack;
use subjects::Subject;

const SUBJECT: Subject = subjects::chosen!();

/// scripts/firmware divides by these.
const LENGTHS: [usize; 2] = [64, LONGEST];
const LONGEST: usize = 4096;

/// Between them, these take the paths for no blocks, a partial one, whole ones, and a long run with a tail.
const STACK_LENGTHS: [usize; 6] = [0, 1, 128, 300, LONGEST - 1, LONGEST];

#[entry]
fn main() -> ! {
    let mut message = [0; LONGEST];
    // First, while the paint is fresh.
    let stack = peak_stack(&mut message);
    hprint!("{}", stack);

    let mut counter = Counter::new(Peripherals::take().unwrap().SYST);
    counter.restart();
    (SUBJECT.with_key)(&mut |cipher| {
        let set_up = counter.instructions();
        hprint!(" {}", set_up);
        for len in LENGTHS {
            let message = &mut message[..len];
            let (tag, sealing) = counter.count(|| cipher.seal(&[], message));
            let (is_authentic, opening) = counter.count(|| cipher.open(&[], message, &tag));
            assert!(is_authentic);
            hprint!(" {} {}", sealing, opening);
        }
    });
    hprintln!();
    masked_aead_firmware::exit()
}

/// The most stack that a round trip takes, with its key and without its message.
#[inline(never)]
fn peak_stack(message: &mut [u8; LONGEST]) -> usize {
    static ASSOCIATED_DATA: [u8; LONGEST] = [0; LONGEST];

    // Hidden from the optimiser, so that none of its frame can move into this one.
    let round_trip = black_box(SUBJECT.round_trip);
    let top = msp::read() as usize;
    for associated_len in STACK_LENGTHS {
        for len in STACK_LENGTHS {
            for forges in [false, true] {
                let opens = round_trip(&ASSOCIATED_DATA[..associated_len], &mut message[..len], forges);
                assert!(opens != forges);
            }
        }
    }
    top - stack::deepest_word().addr()
}

/// Counts instructions with the system timer, since under `-icount` each one advances QEMU's clock equally.
struct Counter(SYST);

impl Counter {
    /// From `-icount shift=5`.
    const NANOSECONDS_PER_INSTRUCTION: u32 = 1 << 5;
    /// The board's clock runs at 25 MHz.
    const NANOSECONDS_PER_TICK: u32 = 40;
    /// The timer has 24 bits, and counts down.
    const FULL: u32 = (1 << 24) - 1;

    fn new(mut timer: SYST) -> Self {
        timer.set_clock_source(SystClkSource::Core);
        timer.set_reload(Self::FULL);
        timer.enable_counter();
        let mut counter = Self(timer);
        counter.check_against_a_known_loop();
        counter
    }

    fn check_against_a_known_loop(&mut self) {
        const TURNS: u32 = 100_000;
        const INSTRUCTIONS_PER_TURN: u32 = 2;
        const MOST_OVERHEAD: u32 = 20;

        // SAFETY: the loop changes only its own register and the flags.
        let ((), counted) = self.count(|| unsafe {
            asm!("2: subs {0}, #1", "bne 2b", inout(reg) TURNS => _, options(nostack));
        });
        let error = counted.abs_diff(TURNS * INSTRUCTIONS_PER_TURN);
        assert!(error <= MOST_OVERHEAD, "the timer does not count instructions: QEMU needs -icount shift=5");
    }

    fn count<R>(&mut self, work: impl FnOnce() -> R) -> (R, u32) {
        self.restart();
        let result = work();
        (result, self.instructions())
    }

    fn restart(&mut self) {
        self.0.clear_current();
    }

    /// Since the last restart.
    fn instructions(&mut self) -> u32 {
        let ticks = Self::FULL - SYST::get_current();
        assert!(!self.0.has_wrapped(), "too many instructions for the timer");
        ticks * Self::NANOSECONDS_PER_TICK / Self::NANOSECONDS_PER_INSTRUCTION
    }
}
