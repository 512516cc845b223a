//! How deep the stack has been. `cortex-m-rt` paints all of it before `main`.

use cortex_m::register::msp;
use cortex_m_rt::STACK_PAINT_VALUE;

unsafe extern "C" {
    static mut _stack_end: u32;
}

/// The lowest word that has lost its paint.
#[inline(always)]
pub fn deepest_word() -> *const u32 {
    let mut word = &raw const _stack_end;
    // SAFETY: the scan stays within the stack, since it stops at a return address at the latest.
    while unsafe { word.read_volatile() } == STACK_PAINT_VALUE {
        word = word.wrapping_add(1);
    }
    word
}

/// Paints all that is below the caller's frame again.
#[inline(always)]
pub fn repaint() {
    let mut word = deepest_word().cast_mut();
    while word.addr() < msp::read() as usize {
        // SAFETY: the stack below its pointer is unused, and these programs take no interrupts.
        unsafe { word.write_volatile(STACK_PAINT_VALUE) };
        word = word.wrapping_add(1);
    }
}

/// Whether the deepest call was one that cleared the stack, so that no other left anything below it.
#[inline(always)]
pub fn ends_in_zeros() -> bool {
    /// In words: `memset`'s own frame, which lies below its zeros.
    const MEMSET_FRAME: usize = 12;
    /// More than any slab of blocks.
    const ZEROS: usize = 96;

    let deepest = deepest_word();
    // SAFETY: these words lie within the stack, unless it has hardly been used, and then within RAM.
    (MEMSET_FRAME..MEMSET_FRAME + ZEROS).all(|index| unsafe { deepest.add(index).read_volatile() } == 0)
}
