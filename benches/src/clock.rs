//! Core cycles. The time-stamp counter runs at another rate, so it is of no use.

use crate::job::Job;
use std::hint::black_box;

/// The hardware's count of this thread's cycles. Virtual machines often hide it, and only Linux offers it to users.
pub struct CycleCounter(#[cfg(target_os = "linux")] perf_event::Counter);

#[cfg(target_os = "linux")]
impl CycleCounter {
    /// The counter, running, if the system allows it and it counts.
    pub fn open() -> Option<Self> {
        let mut counter =
            perf_event::Builder::new().kind(perf_event::events::Hardware::CPU_CYCLES).build().ok()?;
        counter.enable().ok()?;
        additions()(100);
        (counter.read().ok()? > 0).then_some(Self(counter))
    }

    /// The cycles so far.
    pub fn read(&mut self) -> u64 {
        self.0.read().expect("it could be read before")
    }
}

#[cfg(not(target_os = "linux"))]
#[allow(missing_docs, reason = "as above")]
impl CycleCounter {
    pub fn open() -> Option<Self> {
        None
    }

    pub fn read(&mut self) -> u64 {
        unreachable!("none is ever opened")
    }
}

/// The cycles in one operation of [`additions`].
pub const ADDITIONS: usize = 64;

/// A chain of dependent additions, which take one cycle each: the clock where there is no counter.
#[allow(unsafe_code)]
pub fn additions() -> Job {
    Box::new(|count| {
        let (mut sum, step) = black_box((0usize, 3));
        for _ in 0..count {
            for _ in 0..ADDITIONS {
                sum = sum.wrapping_add(step);
                // SAFETY: the assembly is empty. It only keeps the compiler from merging the additions.
                unsafe {
                    std::arch::asm!("/* {0} */", inout(reg) sum, options(nomem, nostack, preserves_flags))
                };
            }
        }
    })
}
