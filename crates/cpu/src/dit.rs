//! Arm's data-independent timing. Without the DIT bit, the architecture promises nothing about how long an instruction
//! takes on which operands, and Apple's cores use that freedom.

/// Keeps DIT set until it is dropped, where the CPU has it. Every way into code that sees a secret makes one.
#[must_use = "DIT is restored when this is dropped"]
pub struct Dit {
    /// Whether this guard set the bit, and so must clear it.
    #[cfg(arm_vectors)]
    is_outermost: bool,
}

#[cfg(not(arm_vectors))]
impl Dit {
    /// Other CPUs have no such bit that a program can set.
    #[inline(always)]
    pub fn set() -> Self {
        Self {}
    }
}

#[cfg(arm_vectors)]
mod arm {
    use super::Dit;
    use crate::token::has_features;
    use core::arch::asm;

    /// The bit's place in its register, which the assembly names by number, since the name needs the feature.
    const DIT: u64 = 1 << 24;

    impl Dit {
        /// Sets the bit.
        #[inline]
        pub fn set() -> Self {
            if !has_features!("dit") {
                return Self { is_outermost: false };
            }
            let before: u64;
            // SAFETY: the CPU has the register, and reading it changes nothing.
            unsafe {
                asm!("mrs {}, S3_3_C4_C2_5", out(reg) before, options(nomem, nostack, preserves_flags))
            };
            let is_outermost = before & DIT == 0;
            if is_outermost {
                // SAFETY: the CPU has the register.
                unsafe { write(DIT) };
                // Without a barrier, later instructions may start under the old bit. Not every core with DIT has `sb`.
                // SAFETY: every aarch64 core has these two, and they change no state.
                unsafe { asm!("dsb nsh", "isb", options(nostack, preserves_flags)) };
            }
            Self { is_outermost }
        }
    }

    impl Drop for Dit {
        #[inline]
        fn drop(&mut self) {
            if self.is_outermost {
                // SAFETY: `set` found the register.
                unsafe { write(0) };
            }
        }
    }

    /// # Safety
    /// The CPU has DIT.
    #[inline(always)]
    unsafe fn write(value: u64) {
        // SAFETY: the bit changes only timing. Without `nomem`, no access to a secret moves across this.
        unsafe { asm!("msr S3_3_C4_C2_5, {}", in(reg) value, options(nostack, preserves_flags)) };
    }
}
