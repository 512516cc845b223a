//! The control of `scripts/kernel-calls`: a kernel with the fault that it looks for.

#[inline(never)]
fn planted_helper(value: usize) {
    std::hint::black_box(value);
}

fn main() {
    #[cfg(target_arch = "x86_64")]
    let token = cpu::AesNi::detect();
    #[cfg(target_arch = "aarch64")]
    let token = cpu::ArmAes::detect();
    let count = std::env::args().count();
    if let Some(token) = token {
        cpu::enter!(token, (0..count).for_each(planted_helper));
    }
}
