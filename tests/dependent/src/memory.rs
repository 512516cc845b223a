//! Reads what the language says is gone: dead stack frames, padding and registers.

use std::{hint::black_box, ptr};

/// What the stack holds where nothing wrote.
pub const PAINT: u8 = 0xa5;

/// What a call left behind.
pub struct Remains {
    /// The stack below its caller, as far down as it wrote.
    pub stack: Vec<u8>,
    /// The vector registers.
    pub registers: Vec<u8>,
}

/// Runs `body` on `depth` bytes of freshly painted stack, which this thread must have.
#[inline(never)]
pub fn remains_of(depth: usize, body: impl FnOnce()) -> Remains {
    // Allocated first, since any call after `body` would write over its frames.
    let mut words = vec![0; depth / size_of::<u64>()];
    let mut registers = Box::new(SavedRegisters([0; _]));
    let bottom = ptr::with_exposed_provenance_mut::<u64>(below_the_caller() - depth);
    // These loops call nothing in an optimised build. A plain one only measures depth, which their frames do not reach.
    let mut index = 0;
    while index < words.len() - OWN_FRAMES {
        // SAFETY: not by the language's rules, but this thread's stack is there, unused, and the write is volatile.
        unsafe { bottom.add(index).write_volatile(u64::from_ne_bytes([PAINT; _])) };
        index += 1;
    }
    in_a_lower_frame(body);
    save_registers(&mut registers);
    index = 0;
    while index < words.len() {
        // SAFETY: as above.
        words[index] = unsafe { bottom.add(index).read_volatile() };
        index += 1;
    }
    let untouched = words.iter().take_while(|word| word.to_ne_bytes() == [PAINT; _]).count();
    let stack = words[untouched..].iter().flat_map(|word| word.to_ne_bytes()).collect();
    Remains { stack, registers: registers.0.to_vec() }
}

/// The words that are left unpainted, for the calls that an unoptimised loop makes.
const OWN_FRAMES: usize = if cfg!(debug_assertions) { 128 } else { 0 };

/// An address in the frame that the caller's next call will have.
#[inline(never)]
fn below_the_caller() -> usize {
    let local = 0u64;
    ptr::from_ref(black_box(&local)).expose_provenance()
}

#[inline(never)]
fn in_a_lower_frame(body: impl FnOnce()) {
    body();
}

/// Room for all that XSAVE writes, up to AVX-512.
#[repr(align(64))]
struct SavedRegisters([u8; 4096]);

#[inline(always)]
fn save_registers(saved: &mut SavedRegisters) {
    #[cfg(target_arch = "x86_64")]
    {
        /// The state of SSE, of AVX, and the three parts of AVX-512's.
        const VECTOR_STATE: u32 = 0b1110_0110;
        // SAFETY: every x86-64 CPU with AES-NI has XSAVE, and the area is aligned and large enough.
        unsafe { std::arch::asm!("xsave [{}]", in(reg) saved, in("eax") VECTOR_STATE, in("edx") 0) };
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the area has room for the 32 registers.
    unsafe {
        std::arch::asm!(
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            "str q\\n, [{0}, 16 * \\n]",
            ".endr",
            in(reg) saved,
        );
    }
}
