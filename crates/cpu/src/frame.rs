//! The alignment of a kernel's stack frame.

use core::{hint::black_box, mem::MaybeUninit};

/// Aligns the frame of the kernel that calls it to a cache line.
///
/// LLVM aligns a frame for its variables, but not for the vectors that it spills. Those then straddle cache lines, and
/// at some depths of the stack a page, which can make a loop take half as long again. Aligning costs a register and a
/// few cycles, so it is for kernels that run long: the AES strides, and all of LAE's.
#[inline(always)]
pub fn align_frame() {
    #[repr(align(64))]
    struct CacheLine {
        _byte: u8,
    }

    black_box(&mut MaybeUninit::<CacheLine>::uninit());
}
