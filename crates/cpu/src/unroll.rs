//! Loops that are unrolled whatever the optimiser would prefer.
//!
//! An array of vectors stays in registers only if every index into it is a constant. At `opt-level = 3` the compiler
//! sees to that by unrolling short loops. At `"s"` and `"z"` it will not, and a kernel then runs many times slower. So
//! kernels ask for it, and get it except where it would only cost space.

use core::mem::MaybeUninit;

/// `unroll!(COUNT, |index| ...)` calls the closure with each number under `COUNT`, as a constant where the calling
/// crate favours speed.
#[macro_export]
macro_rules! unroll {
    ($count:tt, |$index:pat_param| $body:expr) => {{
        #[cfg(not(favours_speed))]
        use $crate::unroll::in_a_loop as for_each;
        #[cfg(favours_speed)]
        use $crate::unroll::written_out as for_each;
        for_each::<$count>(
            #[inline(always)]
            |$index| $body,
        )
    }};
}

/// One copy of `body` for each number.
#[inline(always)]
pub fn written_out<const COUNT: usize>(mut body: impl FnMut(usize)) {
    const { assert!(COUNT <= 16) };
    macro_rules! each_of {
        ($($index:literal)+) => { $(if const { $index < COUNT } { body($index) })+ };
    }
    each_of!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
}

/// One copy for all. Unoptimised it keeps a frame of its own, since inlined code there shares no stack slots.
#[inline]
pub fn in_a_loop<const COUNT: usize>(mut body: impl FnMut(usize)) {
    for index in 0..COUNT {
        body(index);
    }
}

/// `[value; COUNT]`, which is itself a loop unless `value` is a constant.
#[inline(always)]
pub fn repeat<T: Copy, const COUNT: usize>(value: T) -> [T; COUNT] {
    if cfg!(not(favours_speed)) {
        return [value; COUNT];
    }
    let mut copies = MaybeUninit::<[T; COUNT]>::uninit();
    let first = copies.as_mut_ptr().cast::<T>();
    // SAFETY: each index is within the array.
    unroll!(COUNT, |index| unsafe { first.add(index).write(value) });
    // SAFETY: every item has been written.
    unsafe { copies.assume_init() }
}
