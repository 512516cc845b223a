#![doc = include_str!("../README.md")]

/// Sets the names for the crate that is being built, each of which may have its own level of optimisation.
pub fn name_conditions() {
    println!("cargo::rerun-if-changed=build.rs");
    let level = std::env::var("OPT_LEVEL").expect("Cargo sets it");
    let is_optimised = level != "0";

    cfg_aliases::cfg_aliases! {
        // Kernels and firmware that turn SSE or NEON off get no back end but the portable one.
        x86_vectors: { all(target_arch = "x86_64", target_feature = "sse2") },
        arm_vectors: { all(target_arch = "aarch64", target_feature = "neon", target_endian = "little") },
        vectors: { any(x86_vectors, arm_vectors) },
        // On Arm, `cpufeatures` can ask only Linux, Android and Apple's systems. `std` can ask these.
        arm_asks_std: {
            all(target_arch = "aarch64", any(target_os = "windows", target_os = "freebsd", target_os = "openbsd"))
        },
    }

    // Presumed to be short of flash and stack. `compact` takes that path anywhere, so that tools can check it.
    let target = |key: &str| std::env::var(format!("CARGO_CFG_{key}")).unwrap_or_default();
    let has_room = target("TARGET_POINTER_WIDTH") == "64"
        || ["x86_64", "aarch64", "wasm32"].contains(&target("TARGET_ARCH").as_str());
    let is_small_device = !has_room || target("MASKED_AEAD_BACKEND") == "compact";

    name("small_device", is_small_device);
    // On 32-bit x86 the `aes` crate finds AES-NI, which no software matches.
    name("own_software_aes", is_small_device && target("TARGET_ARCH") != "x86");
    name("optimised", is_optimised);
    name("optimised_for_size", level == "s" || level == "z");
    // Code may be repeated for speed. On a small device each copy costs flash. Unoptimised, each has stack slots of
    // its own, and one frame outgrows a small thread.
    name("favours_speed", is_optimised && !is_small_device);
}

fn name(condition: &str, holds: bool) {
    println!("cargo::rustc-check-cfg=cfg({condition})");
    if holds {
        println!("cargo::rustc-cfg={condition}");
    }
}
