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

/// Whether the CPU has all of these features.
#[cfg(vectors)]
macro_rules! has_features {
    ($($feature:tt),+) => {{
        #[cfg(arm_asks_std)]
        let found = $(std::arch::is_aarch64_feature_detected!($feature))&&+;
        #[cfg(not(arm_asks_std))]
        let found = {
            cpufeatures::new!(features, $($feature),+);
            features::get()
        };
        found
    }};
}

#[cfg(vectors)]
pub(crate) use has_features;

/// Declares each token from one list of features, which drives both its detection and its kernels' `target_feature`.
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
                    (crate::Tier::$tier.allows($name) && has_features!($($feature),+)).then_some(Self(()))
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

tokens! {
    #[cfg(x86_vectors)] {
        AesNi = "aesni", AesNi, ["aes", "pclmulqdq", "ssse3", "sse4.1"];
        ShaNi = "sha-ni", AesNi, ["sha", "ssse3", "sse4.1"];
        Avx2 = "avx2", Avx2, ["avx2", "bmi1", "bmi2", "pclmulqdq"];
        Vaes256 = "vaes256", Vaes256, ["aes", "pclmulqdq", "avx2", "bmi2", "vaes", "vpclmulqdq"];
        Avx512 = "avx512", Avx512, ["avx2", "bmi2", "pclmulqdq", "avx512f", "avx512vl", "avx512bw"];
        Avx512Clmul = "avx512", Avx512,
            ["avx2", "bmi1", "bmi2", "pclmulqdq", "vpclmulqdq", "avx512f", "avx512vl", "avx512bw"];
        Vaes512 = "vaes512", Avx512,
            ["aes", "pclmulqdq", "avx2", "bmi2", "vaes", "vpclmulqdq", "avx512f", "avx512vl", "avx512bw"];
    }
    #[cfg(arm_vectors)] {
        Neon = "neon", AesNi, ["neon"];
        NeonClmul = "neon", AesNi, ["neon", "aes"];
        ArmAes = "armv8", AesNi, ["aes"];
        ArmSha2 = "armv8-sha2", AesNi, ["sha2"];
        ArmSha512 = "armv8-sha512", AesNi, ["sha2", "sha3"];
    }
}

/// A token proves what a narrower one does, if its features are the other's or imply them. AVX2 implies SSE4.1.
macro_rules! implies {
    ($($wide:ident => $narrow:ident,)+) => {$(
        #[cfg(x86_vectors)]
        impl From<$wide> for $narrow {
            #[inline(always)]
            fn from(_: $wide) -> Self {
                Self(())
            }
        }
    )+};
}

implies! {
    Avx512Clmul => Avx2,
    Vaes256 => AesNi,
    Vaes512 => AesNi,
}
