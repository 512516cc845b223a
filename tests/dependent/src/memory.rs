//! Reads what the language says is gone: dead stack frames, padding and registers.

use std::{hint::black_box, ptr};

/// How much of the stack is watched.
const DEPTH: usize = 1 << 20;
const PAINT: u8 = 0xa5;

/// What a call left behind.
pub struct Remains {
    /// The stack below its caller, as far down as it wrote.
    pub stack: Vec<u8>,
    /// The vector registers, on x86-64.
    pub registers: Vec<u8>,
}

/// Runs `body` on a freshly painted stack.
pub fn remains_of(body: impl FnOnce() + Send) -> Remains {
    let watch = || {
        // Allocated first, since any call after `body` would write over its frames.
        let mut stack = vec![0; DEPTH];
        let mut registers = Box::new(SavedRegisters([0; _]));
        let bottom = paint();
        in_a_lower_frame(body);
        save_registers(&mut registers);
        let mut offset = 0;
        while offset < DEPTH {
            // SAFETY: not by the language's rules, but this thread's stack is mapped there, and the read is volatile.
            stack[offset] = unsafe { ptr::with_exposed_provenance::<u8>(bottom + offset).read_volatile() };
            offset += 1;
        }
        stack.drain(..stack.iter().take_while(|&&byte| byte == PAINT).count());
        Remains { stack, registers: registers.0.to_vec() }
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(2 * DEPTH);
        thread.spawn_scoped(scope, watch).unwrap().join().unwrap()
    })
}

/// Returns the lowest address that it painted.
#[inline(never)]
fn paint() -> usize {
    black_box(&mut [PAINT; DEPTH]).as_ptr().expose_provenance()
}

#[inline(never)]
fn in_a_lower_frame(body: impl FnOnce()) {
    body();
}

/// Room for all that XSAVE writes, up to AVX-512.
#[repr(align(64))]
struct SavedRegisters([u8; 4096]);

#[inline(always)]
fn save_registers(_saved: &mut SavedRegisters) {
    #[cfg(target_arch = "x86_64")]
    {
        /// The state of SSE, of AVX, and the three parts of AVX-512's.
        const VECTOR_STATE: u32 = 0b1110_0110;
        // SAFETY: every x86-64 CPU with AES-NI has XSAVE, and the area is aligned and large enough.
        unsafe { std::arch::asm!("xsave [{}]", in(reg) _saved, in("eax") VECTOR_STATE, in("edx") 0) };
    }
}

/// All of an object's memory.
pub fn bytes_of<T>(object: &T) -> Vec<u8> {
    let start = black_box(ptr::from_ref(object)).cast::<u8>();
    // SAFETY: the bytes lie within the object. Padding has no value by the language's rules, but the read is volatile.
    (0..size_of::<T>()).map(|offset| unsafe { start.add(offset).read_volatile() }).collect()
}
