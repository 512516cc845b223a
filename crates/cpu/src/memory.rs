//! Wiping, and the other things that safe code cannot do with memory.

use crate::Buf;
use core::{
    fmt,
    mem::MaybeUninit,
    ops::{Deref, DerefMut},
};

/// A value whose every byte is zeroed on drop, padding and unused enum variants included, since moves can fill
/// those with stale secrets.
#[repr(transparent)]
pub struct Secret<T>(MaybeUninit<T>);

impl<T> Secret<T> {
    /// Takes the value.
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Self(MaybeUninit::new(value))
    }
}

impl<T> Deref for Secret<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the value is initialised from `new` until `drop`.
        unsafe { self.0.assume_init_ref() }
    }
}

impl<T> DerefMut for Secret<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the value is initialised from `new` until `drop`.
        unsafe { self.0.assume_init_mut() }
    }
}

impl<T> Drop for Secret<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the value is initialised and never read again, and `MaybeUninit` may hold any bytes.
        unsafe {
            self.0.assume_init_drop();
            self.0.as_mut_ptr().write_bytes(0, 1);
        }
        zeroize::optimization_barrier(&self.0);
    }
}

impl<T: Clone> Clone for Secret<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self::new(T::clone(self))
    }
}

impl<T> fmt::Debug for Secret<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// A buffer that may move to another thread.
pub struct SendBuf<'i, 'o>(pub Buf<'i, 'o>);

// SAFETY: a `Buf` stands for `&mut [u8]`, or for `&[u8]` and `&mut [u8]`, which are all `Send`.
unsafe impl Send for SendBuf<'_, '_> {}

/// The same constant, in a way that hides its value from the compiler. Unlike `black_box`, this may move out of a loop.
#[cfg(x86_vectors)]
#[inline(always)]
pub fn hidden<T>(constant: &'static T) -> &'static T {
    let mut pointer = core::ptr::from_ref(constant);
    // SAFETY: the assembly is empty, so the pointer is still `constant`.
    unsafe {
        #[cfg(not(miri))]
        #[allow(clippy::pointers_in_nomem_asm_block, reason = "nothing is read through it")]
        {
            core::arch::asm!("/* {0} */", inout(reg) pointer, options(pure, nomem, nostack, preserves_flags));
        }
        &*pointer
    }
}

/// Marks a decryption's verdict as public for the constant-time check. In any other build it does nothing.
#[inline(always)]
pub fn declassify(verdict: u8) -> u8 {
    #[cfg(masked_aead_taint)]
    {
        unsafe extern "Rust" {
            safe fn masked_aead_declassify(verdict: u8) -> u8;
        }
        masked_aead_declassify(verdict)
    }
    #[cfg(not(masked_aead_taint))]
    verdict
}
