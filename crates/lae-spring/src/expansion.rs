//! Where an expanded key's bytes come from: `docs/spec/lae-spring.md`, "Keys".

use blake2::{Blake2b512, Digest};
use mode::Secret;

/// An expanded key, read from its start.
pub enum Source<'a> {
    /// The user's own, whose length has been checked.
    Given(&'a [u8]),
    /// BLAKE2b-512(label ‖ seed ‖ le32(0)), and so on.
    Derived { label: &'static [u8; 4], seed: &'a [u8], block: Secret<[u8; 64]>, position: usize },
}

impl<'a> Source<'a> {
    pub fn derived(label: &'static [u8; 4], seed: &'a [u8]) -> Self {
        Self::Derived { label, seed, block: Secret::new([0; 64]), position: 0 }
    }

    pub fn read(&mut self, mut output: &mut [u8]) {
        match self {
            Self::Given(bytes) => {
                output.copy_from_slice(bytes.split_off(..output.len()).expect("checked at the start"))
            }
            Self::Derived { label, seed, block, position } => {
                while !output.is_empty() {
                    let counter = (*position / 64) as u32;
                    let used = *position % 64;
                    if used == 0 {
                        let hash = Blake2b512::new_with_prefix(*label)
                            .chain_update(*seed)
                            .chain_update(counter.to_le_bytes());
                        hash.finalize_into((&mut **block).into());
                    }
                    let part;
                    (part, output) = output.split_at_mut(output.len().min(64 - used));
                    part.copy_from_slice(&block[used..][..part.len()]);
                    *position += part.len();
                }
            }
        }
    }

    /// Sixteen bytes, as a big-endian integer.
    pub fn block(&mut self) -> u128 {
        let mut bytes = Secret::new([0; 16]);
        self.read(&mut *bytes);
        u128::from_be_bytes(*bytes)
    }
}

/// A key that is too large to be moved about, so it starts blank and is filled where it stands.
pub trait Expanded {
    const LABEL: &[u8; 4];
    /// The bytes that `fill` reads.
    const LEN: usize;
    const BLANK: Self;

    fn fill(&mut self, source: &mut Source<'_>);
}

/// Unoptimised, the derived `clone_from` goes through a copy on the stack. This one is compiled here.
macro_rules! clone_in_place {
    ($($key:ty),+) => {$(
        #[allow(clippy::non_canonical_clone_impl)]
        impl Clone for $key {
            fn clone(&self) -> Self {
                *self
            }

            #[inline(never)]
            fn clone_from(&mut self, source: &Self) {
                *self = *source;
            }
        }
    )+};
}

clone_in_place!(crate::lae1::Lae1, crate::lae2::Lae2, crate::lae3::Lae3, crate::cbc::CbcMac);

/// Builds a key with no copy on the stack, or in a debug build, which makes several, clears them.
#[inline(always)]
pub fn in_place<T>(build: impl FnOnce(&mut core::mem::MaybeUninit<T>) -> &mut T) -> T {
    #[cfg(debug_assertions)]
    return cpu::without_residue(cpu::Depth::Copies, || cpu::in_final_place(build));
    #[cfg(not(debug_assertions))]
    cpu::in_final_place(build)
}

/// A thread of 128 KiB has little room left beside the two copies of `Lae1` that `new_from_slice(..).unwrap()` makes.
#[inline]
pub fn depth() -> cpu::Depth {
    match crate::backend::best() {
        #[cfg(x86_vectors)]
        cpu::Backend::Avx2(_) => cpu::Depth::Spring256,
        #[cfg(x86_vectors)]
        cpu::Backend::Avx512Clmul(_) => cpu::Depth::Spring512,
        _ if cfg!(small_device) => cpu::Depth::Deep,
        _ => cpu::Depth::Medium,
    }
}

/// The constructors of a public type `$type`, which wraps `$key` in its first field. `$blank` is one with a blank key.
macro_rules! constructors {
    (impl[$($generics:tt)*] $type:ty, $key:ty, $blank:expr, |$this:ident| $key_of:expr) => {
        impl mode::HasDepth for $key {
            #[inline]
            fn depth(&self) -> cpu::Depth {
                $crate::expansion::depth()
            }
        }

        /// In place too, since a derived one would leave a copy on the stack.
        impl<$($generics)*> Clone for $type {
            fn clone(&self) -> Self {
                $crate::expansion::in_place(|slot| {
                    let this = slot.write(Self::BLANK);
                    (*this.0).clone_from(&self.0);
                    this
                })
            }
        }

        impl<$($generics)*> aead::KeySizeUser for $type {
            type KeySize = aead::consts::U32;
        }

        impl<$($generics)*> aead::KeyInit for $type {
            fn new(key: &aead::Key<Self>) -> Self {
                Self::build(Source::derived(<$key>::LABEL, key))
            }

            fn new_from_slice(key: &[u8]) -> Result<Self, digest::InvalidLength> {
                let key: &aead::Key<Self> = key.try_into().or(Err(digest::InvalidLength))?;
                Self::build_ok(Source::derived(<$key>::LABEL, key))
            }
        }

        impl<$($generics)*> $type {
            const BLANK: Self = $blank;

            /// The length of an expanded key, in bytes.
            pub const EXPANDED_KEY_LEN: usize = <$key>::LEN;

            fn fill(&mut self, mut source: Source<'_>) {
                let $this = self;
                cpu::without_residue(mode::HasDepth::depth(&*$this.0), || $key_of.fill(&mut source));
            }

            #[inline(always)]
            fn build(source: Source<'_>) -> Self {
                $crate::expansion::in_place(|slot| {
                    let this = slot.write(Self::BLANK);
                    this.fill(source);
                    this
                })
            }

            /// The `Result` is made in place too, since wrapping the key afterwards would copy it.
            #[inline(always)]
            fn build_ok(source: Source<'_>) -> Result<Self, digest::InvalidLength> {
                $crate::expansion::in_place(|slot| {
                    let result = slot.write(const { Ok(Self::BLANK) });
                    result.as_mut().expect("just set").fill(source);
                    result
                })
            }

            /// As `KeyInit::new`, but it builds the object in `slot` and never on the stack.
            pub fn new_in<'a>(slot: &'a mut Option<Self>, key: &aead::Key<Self>) -> &'a mut Self {
                *slot = const { Some(Self::BLANK) };
                let this = slot.as_mut().expect("just set");
                this.fill(Source::derived(<$key>::LABEL, key));
                this
            }

            /// Takes uniformly random bytes as the expanded key, so that nothing depends on BLAKE2b.
            ///
            /// # Errors
            /// There are not exactly [`EXPANDED_KEY_LEN`](Self::EXPANDED_KEY_LEN) of them.
            pub fn from_expanded_key(bytes: &[u8]) -> Result<Self, digest::InvalidLength> {
                if bytes.len() != Self::EXPANDED_KEY_LEN {
                    return Err(digest::InvalidLength);
                }
                Self::build_ok(Source::Given(bytes))
            }
        }
    };
}

pub(crate) use constructors;
