//! What a key leaves outside its own memory: in dead stack frames, and in vector registers.

use crate::Secret;
use core::ops::{Deref, DerefMut};

/// Builds a key, and then clears the vector registers and `STACK` bytes of the frames that `build` used.
///
/// Rust has no placement syntax, so a key is copied from frame to frame as it is put together. Those frames all lie
/// below this one. The last copy goes straight to the caller's slot, and only then does the guard's drop run.
#[inline(always)]
pub fn without_residue<T, const STACK: usize>(build: impl FnOnce() -> T) -> T {
    struct Guard<const STACK: usize>;

    impl<const STACK: usize> Drop for Guard<STACK> {
        #[inline(always)]
        fn drop(&mut self) {
            clear_stack::<STACK>();
            clear_vector_registers();
        }
    }

    #[inline(never)]
    fn in_a_lower_frame<T>(build: impl FnOnce() -> T) -> T {
        build()
    }

    let _guard = Guard::<STACK>;
    in_a_lower_frame(build)
}

#[inline(never)]
fn clear_stack<const LEN: usize>() {
    let zeros = [0u8; LEN];
    zeroize::optimization_barrier(&zeros);
}

/// A keyed object: a [`Secret`] whose drop also clears what using it left behind. That is the vector registers, and the
/// `STACK` bytes below the dropping frame, where kernels spill round keys and masks.
///
/// Clearing after each call would reach every frame, but would take longer than a packet does.
#[derive(Clone)]
#[repr(transparent)]
pub struct SecretKey<T, const STACK: usize>(Secret<T>);

impl<T, const STACK: usize> SecretKey<T, STACK> {
    /// Takes the value.
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Self(Secret::new(value))
    }
}

impl<T, const STACK: usize> Deref for SecretKey<T, STACK> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T, const STACK: usize> DerefMut for SecretKey<T, STACK> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T, const STACK: usize> Drop for SecretKey<T, STACK> {
    #[inline]
    fn drop(&mut self) {
        clear_stack::<STACK>();
        clear_vector_registers();
    }
}

/// Zeroes the vector registers that a function need not preserve.
#[inline(never)]
fn clear_vector_registers() {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
    {
        use core::arch::asm;

        // The C library's `memcpy` uses the upper sixteen whatever our back end is.
        cpufeatures::new!(avx512, "avx512f", "avx512vl");
        if avx512::get() {
            // SAFETY: the CPU has AVX-512VL, and every register that is written is declared as clobbered.
            unsafe {
                asm!(
                    ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                    "vpxord xmm\\n, xmm\\n, xmm\\n",
                    ".endr",
                    clobber_abi("sysv64"),
                    options(nomem, nostack, preserves_flags),
                );
            }
        }
        // The upper parts of the lower sixteen are zero already: the compiler clears them after any wide code.
        // SAFETY: the target has SSE2, and every register that is written is declared as clobbered.
        unsafe {
            asm!(
                ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
                "xorps xmm\\n, xmm\\n",
                ".endr",
                clobber_abi("sysv64"),
                options(nomem, nostack, preserves_flags),
            );
        }
    }
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", not(miri)))]
    // SAFETY: the target has NEON, and `clobber_abi` declares all 32 registers, so the compiler saves what it must.
    unsafe {
        core::arch::asm!(
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            "movi v\\n\\().16b, #0",
            ".endr",
            clobber_abi("C"),
            options(nomem, nostack, preserves_flags),
        );
    }
}
