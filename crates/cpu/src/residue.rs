//! What a key leaves outside its own memory: in dead stack frames, and in vector registers.
//!
//! Kernels spill round keys and masks. Clearing those after each call would take longer than a packet does, so a key's
//! drop clears as deep as one message goes. Whatever goes deeper, as set-up and batches do, clears after itself.

use crate::{Dit, Secret, registers::clear_vector_registers};
use core::{
    mem::MaybeUninit,
    ops::{Deref, DerefMut},
};

const KIB: usize = 1 << 10;

/// Zeroes `BYTES` below the caller's frame.
///
/// `zeroize_stack` does that with one `memset`. Past 2 KiB, glibc's takes a string instruction, whose start alone costs a
/// Zen 3 as long as a packet does, and which is then quicker than plain stores. So a short frame goes in pieces.
#[inline(never)]
fn clear_frame<const BYTES: usize>() {
    let piece_len = if BYTES <= 4 * KIB { 2 * KIB } else { BYTES };
    let mut frame = [MaybeUninit::<u8>::uninit(); BYTES];
    for piece in frame.chunks_mut(piece_len) {
        piece.fill(MaybeUninit::new(0));
        zeroize::optimization_barrier(piece);
    }
}

/// Zeroes at least `bytes` below the caller's frame, and at most 24 KiB. A constant makes this one call.
#[inline(always)]
fn clear_stack(bytes: usize) {
    macro_rules! least_of {
        ($($size:expr),+) => {
            $(if bytes <= $size { clear_frame::<{ $size }>() } else)+ { clear_frame::<{ 24 * KIB }>() }
        };
    }
    least_of!(
        KIB / 2,
        KIB,
        2 * KIB,
        5 * KIB / 2,
        3 * KIB,
        4 * KIB,
        5 * KIB,
        6 * KIB,
        8 * KIB,
        10 * KIB,
        12 * KIB,
        14 * KIB,
        20 * KIB
    )
}

/// Runs `body`, and then clears the vector registers and the `stack` bytes that its frames used, up to 24 KiB.
///
/// Rust has no placement syntax, so a key is copied from frame to frame as it is put together. Those frames all lie
/// below this one. The last copy goes straight to the caller's slot, and only then does the guard's drop run.
#[inline(always)]
pub fn without_residue<T>(stack: usize, body: impl FnOnce() -> T) -> T {
    struct Guard(usize);

    impl Drop for Guard {
        #[inline(always)]
        fn drop(&mut self) {
            clear_stack(self.0);
            clear_vector_registers();
        }
    }

    #[inline(never)]
    fn in_a_lower_frame<T>(body: impl FnOnce() -> T) -> T {
        let _dit = Dit::set();
        body()
    }

    let _guard = Guard(stack);
    in_a_lower_frame(body)
}

/// Makes a large value with no second copy on the stack. `build` initialises the slot, and returns what is in it.
///
/// One call that fills a fresh slot, and then a move, is a form that the optimiser turns into a call on the final place.
/// The language does not promise that, so `tests/dependent` checks it.
#[inline(always)]
pub fn in_final_place<T>(build: impl FnOnce(&mut MaybeUninit<T>) -> &mut T) -> T {
    #[inline(never)]
    fn fill<T>(slot: &mut MaybeUninit<T>, build: impl FnOnce(&mut MaybeUninit<T>) -> &mut T) {
        let place = slot.as_mut_ptr();
        assert!(core::ptr::eq(build(slot), place));
    }

    let mut slot = MaybeUninit::uninit();
    fill(&mut slot, build);
    // SAFETY: `fill` has seen a `&mut T` to the slot, so it holds a `T`.
    unsafe { slot.assume_init() }
}

/// A key whose calls leave secrets on the stack.
pub trait StackUse {
    /// How far below its caller one message goes, in an optimised build.
    fn stack_of_message(&self) -> usize;
}

/// A keyed object: a [`Secret`] whose drop also clears the vector registers, and the stack that a message used.
#[derive(Clone)]
#[repr(transparent)]
pub struct SecretKey<T: StackUse>(Secret<T>);

impl<T: StackUse> SecretKey<T> {
    /// Takes the value.
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Self(Secret::new(value))
    }
}

impl<T: StackUse> Deref for SecretKey<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: StackUse> DerefMut for SecretKey<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: StackUse> Drop for SecretKey<T> {
    #[inline]
    fn drop(&mut self) {
        clear_stack(self.stack_of_message());
        clear_vector_registers();
    }
}
