//! Loops that are unrolled whatever the optimiser would prefer.
//!
//! An array of vectors stays in registers only if every index into it is a constant. At `opt-level = 3` the compiler
//! sees to that by unrolling short loops. At `"s"` and `"z"` it will not, and a kernel then runs many times slower. So
//! kernels ask for it, and get it except where it would only cost space.

use crate::space::FAVOURS_SPEED;
use core::mem::MaybeUninit;

/// Calls `body` with each number under `COUNT`. [`unrolled!`](crate::unrolled) writes this as a loop.
///
/// Unoptimised, inlined code shares no stack slots, so there the loop keeps a frame of its own.
#[cfg_attr(optimised, inline(always))]
pub fn unroll<const COUNT: usize>(mut body: impl FnMut(usize)) {
    const { assert!(COUNT <= 16) };
    macro_rules! each_of {
        ($($index:literal)+) => { $(if const { $index < COUNT } { body($index) })+ };
    }
    if const { FAVOURS_SPEED } {
        each_of!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    } else {
        for index in 0..COUNT {
            body(index);
        }
    }
}

/// `[value; COUNT]`, which is itself a loop unless `value` is a constant.
#[inline(always)]
pub fn repeat<T: Copy, const COUNT: usize>(value: T) -> [T; COUNT] {
    if const { !FAVOURS_SPEED } {
        return [value; COUNT];
    }
    let mut copies = MaybeUninit::<[T; COUNT]>::uninit();
    let first = copies.as_mut_ptr().cast::<T>();
    crate::unrolled!(for index in 0..COUNT {
        // SAFETY: each index is within the array.
        unsafe { first.add(index).write(value) }
    });
    // SAFETY: every item has been written.
    unsafe { copies.assume_init() }
}

/// `unrolled!(for index in 0..COUNT { ... })` is that loop, with a constant `index` in each copy of its body.
#[macro_export]
macro_rules! unrolled {
    (for $index:tt in 0..$count:tt $body:block) => {
        $crate::unroll::<$count>(
            #[inline(always)]
            |$index| $body,
        )
    };
}
