//! Clearing the vector registers.

/// `asm!` of one instruction for each register, whose text the macro `instruction` makes from its number.
#[cfg(all(vectors, not(miri)))]
macro_rules! for_registers {
    ([$($number:literal)+], $instruction:ident, $abi:literal) => {
        core::arch::asm!($($instruction!($number),)+ clobber_abi($abi), options(nomem, nostack, preserves_flags))
    };
}

/// Zeroes the vector registers that a function need not preserve.
#[inline(never)]
pub fn clear_vector_registers() {
    #[cfg(all(x86_vectors, not(miri)))]
    {
        macro_rules! zero_upper {
            ($n:literal) => {
                concat!("vpxord xmm", $n, ", xmm", $n, ", xmm", $n)
            };
        }
        macro_rules! zero_mask {
            ($n:literal) => {
                concat!("kxorw k", $n, ", k", $n, ", k", $n)
            };
        }
        macro_rules! zero_lower {
            ($n:literal) => {
                concat!("xorps xmm", $n, ", xmm", $n)
            };
        }

        // The C library's `memcpy` uses the upper sixteen whatever our back end is.
        if crate::token::has_features!("avx512f", "avx512vl") {
            // SAFETY: the CPU has AVX-512VL, and every register that is written is declared as clobbered.
            unsafe {
                for_registers!([16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31], zero_upper, "sysv64");
                // SPRING keeps secret bits in these.
                for_registers!([0 1 2 3 4 5 6 7], zero_mask, "sysv64");
            }
        }
        // The upper parts of the lower sixteen are zero already: the compiler clears them after any wide code.
        // SAFETY: the target has SSE2, and every register that is written is declared as clobbered.
        unsafe { for_registers!([0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15], zero_lower, "sysv64") };
    }
    #[cfg(all(arm_vectors, not(miri)))]
    {
        macro_rules! zero {
            ($n:literal) => {
                concat!("movi v", $n, ".16b, #0")
            };
        }

        // SAFETY: the target has NEON, and `clobber_abi` declares all 32 registers, so the compiler saves what it must.
        unsafe {
            for_registers!([0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15], zero, "C");
            for_registers!([16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31], zero, "C");
        }
    }
}
