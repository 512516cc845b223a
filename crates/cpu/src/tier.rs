//! What steers the choice of back end, besides the CPU's features.

/// A ceiling on the back ends that detection may choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// No back end of ours but the portable one.
    Portable,
    /// 128-bit vectors: AES-NI, SHA-NI, and everything on Arm.
    AesNi,
    /// AVX2 as well.
    Avx2,
    /// 256-bit VAES as well.
    Vaes256,
    /// Everything.
    Avx512,
}

impl Tier {
    const CONFIGURED: Self = if cfg!(small_device) || cfg!(masked_aead_backend = "portable") {
        Self::Portable
    } else if cfg!(masked_aead_backend = "aesni") {
        Self::AesNi
    } else if cfg!(masked_aead_backend = "avx2") {
        Self::Avx2
    } else if cfg!(masked_aead_backend = "vaes256") {
        Self::Vaes256
    } else {
        Self::Avx512
    };

    /// The ceiling in force on this thread.
    #[inline]
    pub fn ceiling() -> Self {
        #[cfg(feature = "tiers")]
        return Self::CONFIGURED.min(overrides::CEILING.get());
        #[cfg(not(feature = "tiers"))]
        Self::CONFIGURED
    }

    /// Whether detection may choose the back end of this tier that has this `name`.
    #[cfg(vectors)]
    #[inline]
    pub(crate) fn allows(self, _name: &str) -> bool {
        // Haswell to Skylake have AVX2 and no SHA-NI. One tier has to stand for them, or their kernels go untested.
        #[cfg(feature = "tiers")]
        if _name == "sha-ni" && overrides::CEILING.get() == Self::Avx2 {
            return false;
        }
        self <= Self::ceiling()
    }
}

/// How long a vector addition takes. It only chooses between ways that give the same result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VectorLatency {
    /// No longer than an integer's: x86-64 cores other than Zen 5. They have at most two 512-bit units.
    OneCycle,
    /// Zen 5 and Arm cores, on which a single chain of additions is quicker in general registers.
    TwoCycles,
}

impl VectorLatency {
    /// This core's.
    #[inline]
    pub fn detect() -> Self {
        #[cfg(feature = "tiers")]
        if let Some(assumed) = overrides::LATENCY.get() {
            return assumed;
        }
        #[cfg(x86_vectors)]
        {
            // No earlier core has both of these.
            cpufeatures::new!(zen5, "avx512vp2intersect", "avxvnni");
            if !zen5::get() {
                return Self::OneCycle;
            }
        }
        Self::TwoCycles
    }
}

/// For tests and benchmarks. A key keeps the choices that were in force when it was set up.
#[cfg(feature = "tiers")]
mod overrides {
    use super::{Tier, VectorLatency};
    use core::cell::Cell;
    use std::{env, format, vec::Vec};

    std::thread_local! {
        pub static CEILING: Cell<Tier> = const { Cell::new(Tier::Avx512) };
        pub static LATENCY: Cell<Option<VectorLatency>> = const { Cell::new(None) };
    }

    impl Tier {
        /// Every tier, highest first.
        pub const ALL: [Self; 5] = [Self::Avx512, Self::Vaes256, Self::Avx2, Self::AesNi, Self::Portable];

        /// Runs `body` under this ceiling.
        pub fn limit<R>(self, body: impl FnOnce() -> R) -> R {
            let outer = CEILING.replace(self);
            let result = body();
            CEILING.set(outer);
            result
        }

        /// The tier whose variant has this name.
        pub fn named(name: &str) -> Option<Self> {
            Self::ALL.into_iter().find(|tier| format!("{tier:?}") == name)
        }

        /// The tiers that `MASKED_AEAD_TIERS` names, as in `Avx512 Vaes256`, or else all. An emulator's run thus leaves
        /// out what the CPU has run already.
        pub fn tested() -> Vec<Self> {
            let Ok(names) = env::var("MASKED_AEAD_TIERS") else { return Self::ALL.to_vec() };
            names.split(' ').map(|name| Self::named(name).expect("the name of a tier")).collect()
        }

        /// Each back end that a scheme's `backend` function can name on this CPU, best first, with a tier that gives it.
        pub fn distinct(backend: fn() -> &'static str) -> Vec<(Self, &'static str)> {
            let mut found = Vec::new();
            for tier in Self::tested() {
                let name = tier.limit(backend);
                if found.iter().all(|&(_, known)| known != name) {
                    found.push((tier, name));
                }
            }
            found
        }
    }

    impl VectorLatency {
        /// Both.
        pub const ALL: [Self; 2] = [Self::OneCycle, Self::TwoCycles];

        /// Runs `body` as if the core had this latency.
        pub fn assume<R>(self, body: impl FnOnce() -> R) -> R {
            let outer = LATENCY.replace(Some(self));
            let result = body();
            LATENCY.set(outer);
            result
        }
    }
}
