//! What the CPU can do, as values that prove it.

/// Proof that the CPU has a set of features.
pub trait Token: Copy {
    /// Runs `kernel` in a function of its own that is compiled with those features. The closure, and all that it
    /// calls, must be `#[inline(always)]`: whatever is not inlined is compiled without them, and crawls.
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R;
}

/// The back end that needs nothing.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Token for Portable {
    #[inline(never)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }
}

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
    const CONFIGURED: Self = if cfg!(masked_aead_backend = "portable") {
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
        return Self::CONFIGURED.min(CEILING.get());
        #[cfg(not(feature = "tiers"))]
        Self::CONFIGURED
    }
}

#[cfg(feature = "tiers")]
std::thread_local!(static CEILING: core::cell::Cell<Tier> = const { core::cell::Cell::new(Tier::Avx512) });

#[cfg(feature = "tiers")]
impl Tier {
    /// Every tier, highest first.
    pub const ALL: [Self; 5] = [Self::Avx512, Self::Vaes256, Self::Avx2, Self::AesNi, Self::Portable];

    /// Runs `body` under this ceiling. Keys that it sets up keep their back end afterwards.
    pub fn limit<R>(self, body: impl FnOnce() -> R) -> R {
        let outer = CEILING.replace(self);
        let result = body();
        CEILING.set(outer);
        result
    }

    /// Each back end that a scheme's `backend` function can name on this CPU, best first, with a tier that gives it.
    pub fn distinct(backend: fn() -> &'static str) -> std::vec::Vec<(Self, &'static str)> {
        let mut tiers = Self::ALL.map(|tier| (tier, tier.limit(backend))).to_vec();
        tiers.dedup_by_key(|(_, name)| *name);
        tiers
    }
}

macro_rules! tokens {
    ($(#[$cfg:meta] { $($token:ident = $name:literal, $tier:ident, [$($feature:tt),+];)+ })+) => {
        /// A choice of back end, from [`best!`](crate::best), to be used through [`dispatch!`](crate::dispatch).
        #[derive(Clone, Copy, Debug)]
        pub enum Backend {
            /// See [`Portable`].
            Portable,
            $($(
                #[doc = concat!("See [`", stringify!($token), "`].")]
                #[$cfg]
                $token($token),
            )+)+
        }

        impl Backend {
            /// The name that users see.
            pub fn name(self) -> &'static str {
                match self {
                    Self::Portable => "portable",
                    $($(#[$cfg] Self::$token(_) => $name,)+)+
                }
            }
        }

        $($(
            #[doc = concat!("Proof of", $(" `", $feature, "`",)+ ".")]
            #[$cfg]
            #[derive(Clone, Copy, Debug)]
            pub struct $token(());

            #[$cfg]
            impl $token {
                /// The proof, if the CPU has the features and the ceiling allows them.
                #[inline]
                pub fn detect() -> Option<Self> {
                    cpufeatures::new!(features, $($feature),+);
                    (Tier::ceiling() >= Tier::$tier && features::get()).then_some(Self(()))
                }
            }

            #[$cfg]
            impl Token for $token {
                #[inline(always)]
                fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
                    #[inline(never)]
                    $(#[target_feature(enable = $feature)])+
                    fn enter<R>(kernel: impl FnOnce() -> R) -> R {
                        kernel()
                    }
                    // SAFETY: `self` comes only from `detect`, which found these same features or more.
                    unsafe { enter(kernel) }
                }
            }
        )+)+
    };
}

// Kernels and firmware that turn SSE or NEON off get no back end but the portable one.
tokens! {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))] {
        AesNi = "aesni", AesNi, ["aes", "pclmulqdq", "ssse3", "sse4.1"];
        ShaNi = "sha-ni", AesNi, ["sha", "ssse3", "sse4.1"];
        Avx2 = "avx2", Avx2, ["avx2", "bmi1", "bmi2", "pclmulqdq"];
        Vaes256 = "vaes256", Vaes256, ["aes", "pclmulqdq", "avx2", "bmi2", "vaes", "vpclmulqdq"];
        Avx512 = "avx512", Avx512, ["avx2", "bmi2", "pclmulqdq", "avx512f", "avx512vl", "avx512bw"];
        // It converts to `Avx2`, so it must list all of those features.
        Avx512Clmul = "avx512", Avx512,
            ["avx2", "bmi1", "bmi2", "pclmulqdq", "vpclmulqdq", "avx512f", "avx512vl", "avx512bw"];
        Vaes512 = "vaes512", Avx512,
            ["aes", "pclmulqdq", "avx2", "bmi2", "vaes", "vpclmulqdq", "avx512f", "avx512vl", "avx512bw"];
    }
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))] {
        Neon = "neon", AesNi, ["neon"];
        NeonClmul = "neon", AesNi, ["neon", "aes"];
        ArmAes = "armv8", AesNi, ["aes"];
        ArmSha2 = "armv8-sha2", AesNi, ["sha2"];
        ArmSha512 = "armv8-sha512", AesNi, ["sha2", "sha3"];
    }
}

/// Its features include all of `Avx2`'s.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
impl From<Avx512Clmul> for Avx2 {
    #[inline(always)]
    fn from(_: Avx512Clmul) -> Self {
        Self(())
    }
}

/// Whether this is an x86-64 core other than Zen 5. Those add vectors in one cycle, on at most two 512-bit units, where
/// Zen 5 and Arm cores take two cycles. It only chooses between ways that give the same result.
#[inline]
pub fn has_quick_vectors() -> bool {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    {
        // No earlier core has both of these.
        cpufeatures::new!(zen5, "avx512vp2intersect", "avxvnni");
        !zen5::get()
    }
    #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
    false
}

/// The first of the listed x86 or Arm back ends that this CPU has, or else the portable one.
#[macro_export]
macro_rules! best {
    ([$($x86:ident),*], [$($arm:ident),*]) => {
        'best: {
            $(
                #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
                if let Some(token) = $crate::cpu::$x86::detect() {
                    break 'best $crate::cpu::Backend::$x86(token);
                }
            )*
            $(
                #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
                if let Some(token) = $crate::cpu::$arm::detect() {
                    break 'best $crate::cpu::Backend::$arm(token);
                }
            )*
            break 'best $crate::cpu::Backend::Portable;
        }
    };
}

/// Compiles `body` once for each listed back end and for the portable one, and runs the one that `backend` names.
#[macro_export]
macro_rules! dispatch {
    ($backend:expr, [$($x86:ident),*], [$($arm:ident),*], |$token:ident| $body:expr) => {
        match $backend {
            $(
                #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
                $crate::cpu::Backend::$x86($token) => $crate::enter!($token, $body),
            )*
            $(
                #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
                $crate::cpu::Backend::$arm($token) => $crate::enter!($token, $body),
            )*
            _ => {
                let $token = $crate::cpu::Portable;
                $crate::enter!($token, $body)
            }
        }
    };
}

/// Evaluates `body` in a function of its own, compiled with the features that `token` proves.
#[macro_export]
macro_rules! enter {
    ($token:expr, $body:expr) => {
        $crate::cpu::Token::enter(
            $token,
            #[inline(always)]
            move || $body,
        )
    };
}
