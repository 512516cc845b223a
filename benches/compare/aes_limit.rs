//! What no mode can pass: ten rounds of the widest AES instruction, on independent registers.

#![allow(unsafe_code)]

use masked_aead_bench::{job::Job, subjects::Operation};

/// The time that the rounds of a message take, with no loads or stores.
#[cfg(target_arch = "x86_64")]
pub fn job(operation: Operation) -> Option<Job> {
    const ROUNDS: usize = 10;
    const REGISTERS: usize = 12;

    let Operation::Seal { len, .. } = operation else { return None };
    macro_rules! rounds {
        ($instruction:literal, $vector_len:literal, $leave:literal) => {
            Some(masked_aead_bench::job::job(move || {
                // SAFETY: our own back end has this instruction, and the registers are declared as clobbered.
                unsafe {
                    std::arch::asm!(
                        "2:",
                        ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12",
                        $instruction,
                        ".endr",
                        "dec rcx",
                        "jnz 2b",
                        $leave,
                        inout("rcx") (len * ROUNDS).div_ceil($vector_len * REGISTERS).max(1) => _,
                        clobber_abi("sysv64"),
                    );
                }
            }))
        };
    }
    match aes_kernels::backend() {
        "vaes512" => rounds!("vaesenc zmm\\n, zmm\\n, zmm0", 64, "vzeroupper"),
        "vaes256" => rounds!("vaesenc ymm\\n, ymm\\n, ymm0", 32, "vzeroupper"),
        "aesni" => rounds!("aesenc xmm\\n, xmm0", 16, ""),
        _ => None,
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn job(_: Operation) -> Option<Job> {
    None
}
