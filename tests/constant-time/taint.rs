//! Secrets, as bytes that the tool takes for uninitialised. It then reports any branch or address that they decide.

#![allow(unsafe_code)]

/// `len` secret bytes.
pub fn secret(len: usize) -> Vec<u8> {
    let mut bytes = testkit::reference::pattern(len, 17);
    tool::mark_secret(&mut bytes);
    bytes
}

/// Whether the tool holds each of the bytes to depend on a secret.
pub fn is_secret(bytes: &[u8]) -> bool {
    bytes.iter().all(tool::is_secret)
}

/// Under `--cfg masked_aead_taint`, a decryption's verdict and the ids of keys pass through here. Nothing else is ever marked public.
// SAFETY: nothing else defines this symbol, and `cpu` declares it with the same signature.
#[unsafe(no_mangle)]
fn masked_aead_declassify(mut verdict: u8) -> u8 {
    tool::mark_public(&mut verdict);
    verdict
}

#[cfg(feature = "msan")]
mod tool {
    unsafe extern "C" {
        fn __msan_poison(start: *mut u8, len: usize);
        fn __msan_unpoison(start: *mut u8, len: usize);
        fn __msan_test_shadow(start: *const u8, len: usize) -> isize;
    }

    pub fn mark_secret(bytes: &mut [u8]) {
        // SAFETY: it changes only the sanitizer's record of these live bytes.
        unsafe { __msan_poison(bytes.as_mut_ptr(), bytes.len()) }
    }

    pub fn mark_public(byte: &mut u8) {
        // SAFETY: it changes only the sanitizer's record of this live byte.
        unsafe { __msan_unpoison(byte, 1) }
    }

    pub fn is_secret(byte: &u8) -> bool {
        // SAFETY: it reads only the sanitizer's record of this live byte.
        unsafe { __msan_test_shadow(byte, 1) == 0 }
    }
}

#[cfg(not(feature = "msan"))]
mod tool {
    use std::ptr;

    // From valgrind's `memcheck.h`.
    const MAKE_MEM_UNDEFINED: usize = 0x4d43_0001;
    const MAKE_MEM_DEFINED: usize = 0x4d43_0002;
    const GET_VBITS: usize = 0x4d43_0008;

    pub fn mark_secret(bytes: &mut [u8]) {
        request([MAKE_MEM_UNDEFINED, bytes.as_mut_ptr() as usize, bytes.len(), 0, 0, 0]);
    }

    pub fn mark_public(byte: &mut u8) {
        request([MAKE_MEM_DEFINED, ptr::from_mut(byte) as usize, 1, 0, 0, 0]);
    }

    pub fn is_secret(byte: &u8) -> bool {
        let mut undefined_bits = 0u8;
        request([GET_VBITS, ptr::from_ref(byte) as usize, &raw mut undefined_bits as usize, 1, 0, 0]);
        undefined_bits != 0
    }

    #[cfg(target_arch = "x86_64")]
    fn request(arguments: [usize; 6]) {
        // SAFETY: the rotations add up to two full turns, so on a real CPU this does nothing. valgrind recognises the
        // sequence, writes its answer to rdx, and touches only the live bytes that the callers above name.
        unsafe {
            std::arch::asm!(
                "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
                in("rax") arguments.as_ptr(),
                inout("rdx") 0usize => _,
                options(nostack),
            );
        }
    }

    /// Elsewhere nothing is tracked, and `main` says so. It must stay whole even so, for `scripts/kernel-calls`.
    #[cfg(not(target_arch = "x86_64"))]
    fn request(arguments: [usize; 6]) {
        std::hint::black_box(arguments);
    }
}
