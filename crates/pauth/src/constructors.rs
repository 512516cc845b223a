//! The constructors that every type of `pae` and `dae` has.

/// Implements them for a type with `fn with_parts(Keyed<C>, fstr: Block) -> Self`.
#[macro_export]
macro_rules! constructors {
    (impl[C, F $($generics:tt)*] $type:ty) => {
        impl<C: $crate::aes_kernels::Forward + aead::KeySizeUser, F: masking::Field $($generics)*> aead::KeySizeUser for $type {
            type KeySize = C::KeySize;
        }

        impl<C: $crate::aes_kernels::Forward + aead::KeyInit, F: masking::NamedField $($generics)*> aead::KeyInit for $type {
            mode::key_init!(depth: $crate::aes_kernels::depth_of_setup::<C>(), |key| {
                Self::with_parts($crate::aes_kernels::Keyed::new(key), $crate::aes_kernels::Block::ZERO)
            });
        }

        /// Runs on the cipher's own code, even for AES. `KeyInit::new` is faster.
        impl<C: $crate::aes_kernels::Forward, F: masking::NamedField $($generics)*> From<C> for $type {
            fn from(cipher: C) -> Self {
                mode::without_residue($crate::aes_kernels::depth_of_own_code::<C>(), || {
                    Self::with_parts(cipher.into(), $crate::aes_kernels::Block::ZERO)
                })
            }
        }

        #[cfg(feature = "hazmat")]
        impl<C: $crate::aes_kernels::Forward + aead::KeyInit, F: masking::Field $($generics)*> $type {
            /// With an fStr other than zero. Behind `hazmat`.
            ///
            /// A key must only ever have one fStr, and it must never be derived from data.
            pub fn with_fstr(key: &aead::Key<Self>, fstr: &[u8; 16]) -> Self
            where
                F: masking::NamedField,
            {
                mode::without_residue($crate::aes_kernels::depth_of_setup::<C>(), || {
                    Self::with_parts($crate::aes_kernels::Keyed::new(key), $crate::aes_kernels::Block::new(*fstr))
                })
            }

            /// Over a field of your own, given the proof that it passed the check. Behind `hazmat`.
            ///
            /// A key must only ever have one field and one fStr. The usual fStr is all zeros.
            pub fn with_field(key: &aead::Key<Self>, fstr: &[u8; 16], _field: masking::hazmat::Checked<F>) -> Self {
                mode::without_residue($crate::aes_kernels::depth_of_setup::<C>(), || {
                    Self::with_parts($crate::aes_kernels::Keyed::new(key), $crate::aes_kernels::Block::new(*fstr))
                })
            }
        }
    };
}
