//! What a key leaves outside its own memory: in dead stack frames, and in vector registers.
//!
//! Kernels spill round keys and masks. Clearing those after each call would take longer than a packet does, so a key's
//! drop clears as deep as one message goes. Whatever goes deeper, as set-up and batches do, clears after itself.

use crate::{Depth, Dit, Secret, registers::clear_vector_registers};
use core::{
    mem::MaybeUninit,
    ops::{Deref, DerefMut},
};

/// Runs `body`, and then clears the vector registers and the stack that its frames used.
///
/// Rust has no placement syntax, so a key is copied from frame to frame as it is put together. Those frames all lie
/// below this one. The last copy goes straight to the caller's slot, and only then is the stack cleared.
#[inline(always)]
pub fn without_residue<T>(depth: Depth, body: impl FnOnce() -> T) -> T {
    let sweeper = Sweeper(depth);
    sweeper.run(body)
}

/// [`without_residue`] for many calls from one frame. Its drop clears after them all.
pub struct Sweeper(pub Depth);

impl Sweeper {
    /// Runs `body` in a lower frame.
    #[inline(always)]
    pub fn run<T>(&self, body: impl FnOnce() -> T) -> T {
        #[inline(never)]
        fn in_a_lower_frame<T>(body: impl FnOnce() -> T) -> T {
            let _dit = Dit::set();
            body()
        }

        in_a_lower_frame(body)
    }
}

impl Drop for Sweeper {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.clear();
        clear_vector_registers();
    }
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
pub trait HasDepth {
    /// That of one message.
    fn depth(&self) -> Depth;
}

/// A keyed object: a [`Secret`] whose drop also clears the vector registers, and the stack that a message used.
#[derive(Clone)]
#[repr(transparent)]
pub struct SecretKey<T: HasDepth>(Secret<T>);

impl<T: HasDepth> SecretKey<T> {
    /// Takes the value.
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Self(Secret::new(value))
    }
}

impl<T: HasDepth> Deref for SecretKey<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: HasDepth> DerefMut for SecretKey<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: HasDepth> Drop for SecretKey<T> {
    #[inline]
    fn drop(&mut self) {
        drop(Sweeper(self.depth()));
    }
}
